// What a learner waits for: each of the course's programs, once, from a fresh page on.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { askEach, median, milliseconds, repository } from "./stage.js";

const LIMIT_MS = 5000;
const COURSE = join(repository, "engine", "testdata", "course");

const verdicts = (report) => report.functions.map((f) => `${f.name} ${f.status}`);

/** The verdicts must be the command line's, which scripts/perf holds to the files' `expect` comments. */
export async function course(stage) {
  const names = (await readdir(COURSE)).filter((name) => /\.(ail|ig|calr)$/.test(name));
  const read = async (path) => ({ path, source: await readFile(join(COURSE, path), "utf8") });
  const options = { cwd: COURSE, encoding: "utf8", maxBuffer: 1 << 28 };
  const { stdout } = spawnSync(join(repository, "bin", "proviso"), ["verify", "--json", ...names], options);
  const wanted = new Map(JSON.parse(stdout).files.map((file) => [file.path, verdicts(file)]));
  const page = await stage.open("ours.html");
  const { answers, times } = await page.evaluate(askEach, await Promise.all(names.map(read)));
  await page.close();
  for (const [i, name] of names.entries()) {
    assert.deepEqual(verdicts(answers[i]), wanted.get(name), `the browser and the command line differ on ${name}`);
  }
  const worst = Math.max(...times);
  return [
    { measure: `median of ${names.length} course files`, ours: milliseconds(median(times)), target: "", met: true },
    {
      measure: `the slowest, ${names[times.indexOf(worst)]}`,
      ours: milliseconds(worst),
      target: `at most ${LIMIT_MS} ms`,
      met: worst <= LIMIT_MS,
    },
  ];
}
