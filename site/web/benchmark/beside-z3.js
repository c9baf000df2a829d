// The measures that have z3-solver as their peer. The two sides take turns, so a busy moment costs them alike.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { brotliCompressSync, constants, gunzipSync } from "node:zlib";
import { askEach, median, megabytes, milliseconds, repository } from "./stage.js";

const WARM_ROUNDS = 3;
const FRESH_PROGRAMS = 30;
const VISITS = 9;

/** As `proviso serve` sends the engine. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 7, [constants.BROTLI_PARAM_LGWIN]: 24 } };

const BENCH = join(repository, "dist", "bench");

function faster(measure, ours, theirs, target) {
  return {
    measure,
    ours: milliseconds(ours),
    peer: `z3-solver: ${milliseconds(theirs)}`,
    ratio: `${(theirs / ours).toFixed(1)} times as fast`,
    target: `at least ${target}`,
    met: theirs / ours >= target,
  };
}

async function readPrograms() {
  const folder = join(BENCH, "programs");
  const names = (await readdir(folder)).filter((name) => /\.(ail|ig|calr)$/.test(name));
  assert.ok(names.length > 0, `there are no programs in ${folder}`);
  const read = (name) => readFile(join(folder, name), "utf8");
  const twinOf = (name) => read(`${name.slice(0, -extname(name).length)}.smt2`);
  return Promise.all(names.map(async (path) => ({ path, source: await read(path), twin: await twinOf(path) })));
}

/** Each program has a function that is true and one that is false. The first round is on fresh pages, and the rest are warm. */
export async function warm(stage) {
  const programs = await readPrograms();
  const pages = [await stage.open("ours.html"), await stage.open("z3/peer.html")];
  const mean = (times) => times.reduce((sum, time) => sum + time) / times.length;
  const [ours, theirs] = [[], []];
  for (let round = 0; round <= WARM_ROUNDS; round++) {
    // With a new path and new names, nothing that the engine has cached can be used.
    const requests = programs.map(({ path, source }) => ({
      path: `${round}/${path}`,
      source: source.replace(/\b(tight|needle)\b/g, `$1${round}`),
    }));
    const reports = await pages[0].evaluate(askEach, requests);
    const twins = programs.map(({ twin }) => twin);
    const replies = await pages[1].evaluate(askEach, twins);
    programs.forEach(({ path }, i) => {
      const verdicts = reports.answers[i].functions.filter((f) => f.status !== "uncontracted");
      const said = verdicts.map((f) => `${f.name} ${f.status}`);
      assert.deepEqual(said, [`tight${round} proved`, `needle${round} refuted`], `proviso is wrong about ${path}`);
      assert.equal(replies.answers[i], "unsat\nsat\n", `z3-solver is wrong about ${path}`);
    });
    ours.push(reports.times);
    theirs.push(replies.times);
  }
  await Promise.all(pages.map((page) => page.close()));
  const first = Math.min(FRESH_PROGRAMS, programs.length);
  const fresh = (rounds) => mean(rounds[0].slice(0, first));
  const warmed = (rounds) => median(rounds.slice(1).map(mean));
  return [
    faster(`each of the first ${first} programs, fresh page`, fresh(ours), fresh(theirs), 4),
    faster(`each of ${programs.length} programs, warm`, warmed(ours), warmed(theirs), 4),
  ];
}

/** Runs in a bare page: asks as soon as it can. */
function askAtOnce(question) {
  window.first = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve)).then(async () => {
    await window.ready;
    const answer = await window.ask(question);
    return { answer: answer.functions?.[0].status ?? answer, time: performance.now() };
  });
}

/** Runs in the playground, whose markup has a stale verdict from the build. */
function watchPanel() {
  window.first = new Promise((resolve) => {
    new MutationObserver(() => {
      const card = document.querySelector('[data-function="safeSub"]:not([data-stale])');
      if (card) resolve({ answer: card.dataset.status, time: performance.now() });
    }).observe(document, { subtree: true, childList: true });
  });
}

/** Three ways to a verdict on safe_subtract.ail. Each gives the time from navigation. */
async function visitors(stage) {
  const source = await readFile(join(repository, "examples", "safe_subtract.ail"), "utf8");
  const twin = await readFile(join(BENCH, "safe_subtract.smt2"), "utf8");
  const visitor = (want, path, early, question) => async () => {
    const page = await stage.open(path, early, question);
    const { answer, time } = await page.evaluate(() => window.first);
    await page.close();
    assert.equal(answer, want, path);
    return time;
  };
  return {
    bare: visitor("proved", "ours.html", askAtOnce, { source }),
    playground: visitor("proved", "play/", watchPanel),
    peer: visitor("unsat\n", "z3/peer.html", askAtOnce, twin),
  };
}

export async function firstVerdict(stage) {
  const ways = Object.values(await visitors(stage));
  const times = ways.map(() => []);
  for (let visit = 0; visit < VISITS; visit++) {
    for (const [i, way] of ways.entries()) times[i].push(await way());
  }
  const [bare, playground, peer] = times.map(median);
  return [
    faster("navigation to first verdict, bare page", bare, peer, 1.5),
    faster("navigation to first verdict, playground", playground, peer, 1),
  ];
}

/** Counts the scripts and the wasm that a bare page really fetches. */
export async function download(stage) {
  const { bare, peer } = await visitors(stage);
  const sizes = [];
  for (const visit of [bare, peer]) {
    stage.fetched.clear();
    await visit();
    const files = [...stage.fetched].filter(([path]) => /\.(js|wasm|gz)$/.test(path));
    const zipped = files.map(([path, body]) =>
      brotliCompressSync(path.endsWith(".gz") ? gunzipSync(body) : body, BROTLI),
    );
    sizes.push(zipped.reduce((sum, { length }) => sum + length, 0));
  }
  const [ours, theirs] = sizes;
  return [
    {
      measure: "download, brotli level 7",
      ours: megabytes(ours),
      peer: `z3-solver: ${megabytes(theirs)}`,
      ratio: `${(theirs / ours).toFixed(1)} times as small`,
      target: "at least 1.5",
      met: theirs / ours >= 1.5,
    },
  ];
}
