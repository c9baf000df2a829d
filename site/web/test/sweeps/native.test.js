import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { proviso, repository, siteFolder, visitWithEngine } from "../harness.js";

/** Every example, trap and conformance case, as [file name, source]. */
async function corpus() {
  const play = await readFile(join(siteFolder, "play", "index.html"), "utf8");
  const examples = JSON.parse(play.match(/data-part="examples">(.*?)<\/script>/s)[1]);
  const programs = examples.flatMap(({ file, source, traps = [] }) => [
    [file, source],
    ...traps.map(({ name, edits }) => [
      `${name}-${file}`,
      edits.reduce((text, { find, replace }) => text.replace(find, () => replace), source),
    ]),
  ]);
  const cases = join(repository, "engine", "testdata", "conformance");
  for (const name of await readdir(cases, { recursive: true })) {
    if (/\.(ail|ig|calr)$/.test(name))
      programs.push([name.replace(/[\\/]/g, "-"), await readFile(join(cases, name), "utf8")]);
  }
  return programs;
}

test("native and wasm reports are the same, byte for byte", async (t) => {
  const page = await visitWithEngine(t, {
    prepare: (fresh) =>
      fresh.addInitScript(() => {
        // proviso.js gives parsed objects, so the text is taken on its way from the worker.
        window.Worker = class extends Worker {
          constructor(url) {
            super(url);
            this.addEventListener("message", ({ data }) => {
              window.lastReply = data.json;
            });
          }
        };
      }),
  });
  const folder = await mkdtemp(join(tmpdir(), "proviso-"));
  t.after(() => rm(folder, { recursive: true }));
  const programs = await corpus();
  assert.ok(programs.length > 70, `only ${programs.length} programs were found`);
  // The browser works through its list while the command line does.
  const inBrowser = page.evaluate(async (list) => {
    const replies = [];
    for (const [path, source] of list) {
      await window.engine.verify({ path, source, explain: true });
      replies.push(window.lastReply);
    }
    return replies;
  }, programs);
  const native = [];
  for (const [name, source] of programs) {
    await writeFile(join(folder, name), source);
    native.push(spawnSync(proviso, ["verify", "--json", "--explain", name], { cwd: folder, encoding: "utf8" }).stdout);
  }
  const differences = (await inBrowser).flatMap((reply, i) => {
    const wasm = `${reply}\n`;
    if (wasm === native[i]) return [];
    const at = wasm.split("").findIndex((unit, k) => unit !== native[i][k]);
    const around = (text) => text.slice(Math.max(at - 100, 0), at + 60);
    return { program: programs[i][0], wasm: around(wasm), native: around(native[i]) };
  });
  assert.deepEqual(differences, []);
});
