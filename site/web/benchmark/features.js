// Each feature of the playground, on a program and on one ten times its size. It talks to the worker as the page does.

import assert from "node:assert/strict";
import { median, milliseconds } from "./stage.js";

const SMALL = 20;
const MOST_GROWTH = 15;
const ROUNDS = 3;

const numbered = (count, text) => Array.from({ length: count }, (_, i) => text(i)).join("");

/** Each function has a contract, and `main` calls them all. `salt` keeps the cache of verdicts from helping. */
function program(size, salt, claim = "result >= 0") {
  const step = (i) => `fn step${i}(x: int) -> int
    requires x >= 0 && x <= ${1000 + salt}
    ensures ${claim}
{
    if x > ${i} { return x - ${i} }
    return x % 7
}
`;
  const call = (i) => `    for i in 0..50 { t += step${i}(i) }\n    println("{t} {random()}")\n`;
  return `${numbered(size, step)}fn main() {\n    var t = 0\n${numbered(size, call)}}\n`;
}

const all = (status) => (report) => report.files[0].functions.slice(0, -1).every((f) => f.status === status);

const onLastCall = (source) => ({ source, line: source.split("\n").length - 3, column: 29 });

/** For each: the operation, its request for a program, and what its answer must show. */
const FEATURES = {
  verify: ["verify", (n, salt) => ({ source: program(n, salt) }), all("proved")],
  explain: ["verify", (n, salt) => ({ source: program(n, salt, "result <= x"), explain: true }), all("proved")],
  refute: [
    "verify",
    (n, salt) => ({ source: program(n, salt, "result != 900") }),
    (r) => r.files[0].functions[0].status === "refuted",
  ],
  run: ["run", (n, salt) => ({ source: program(n, salt) }), (run) => run.end === "returned"],
  replay: ["replay", (n, salt) => ({ source: program(n, salt) }), (replay) => replay.identical],
  step: [
    "trace",
    (n, salt) => ({ source: program(n, salt), session: salt, from: 100 * n, count: 50 }),
    (w) => w.snapshots.length === 50,
  ],
  hover: ["navigate", (n, salt) => onLastCall(program(n, salt)), (found) => found.hover],
  complete: ["complete", (n, salt) => onLastCall(program(n, salt)), (names) => names.length > 0],
  strength: [
    "strength",
    (n, salt) => ({ source: program(n, salt), session: salt, count: 1e5 }),
    ({ files: [f] }) => f.total > 0 && f.done === f.total,
  ],
  grade: [
    "grade",
    (n, salt) => {
      const solution = program(n, salt);
      const starter = solution.replace("return x % 7", "return x - 7");
      return { source: solution, exercise: JSON.stringify({ kind: "fix", dialect: "ingle", starter, solution }) };
    },
    (grading) => grading.passed,
  ],
};

/** Runs in the page: keeps the worker, and the first request that it is sent, which has every field. */
function watchWorker() {
  window.Worker = class extends Worker {
    postMessage(order) {
      window.worker = this;
      window.usual ??= order.request;
      super.postMessage(order);
    }
  };
}

/** Runs in the page. */
async function order({ operation, request }) {
  await window.ready;
  const began = performance.now();
  const { data } = await new Promise((resolve) => {
    window.worker.onmessage = resolve;
    window.worker.postMessage({ operation, request: { ...window.usual, dialect: "ingle", ...request } });
  });
  if (data.failure) throw new Error(`${operation}: ${data.failure}`);
  return { answer: JSON.parse(data.json), time: performance.now() - began };
}

export async function features(stage) {
  const page = await stage.open("ours.html", watchWorker);
  const rows = [];
  let salt = 0;
  for (const [name, [operation, requestFor, isRight]] of Object.entries(FEATURES)) {
    const times = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      for (const [i, size] of [SMALL, 10 * SMALL].entries()) {
        const { answer, time } = await page.evaluate(order, { operation, request: requestFor(size, ++salt) });
        assert.ok(isRight(answer), `${name} is wrong on ${size} functions: ${JSON.stringify(answer).slice(0, 400)}`);
        times[i].push(time);
      }
    }
    const [small, large] = times.map(median);
    rows.push({
      measure: `${name}, ${10 * SMALL} functions`,
      ours: milliseconds(large),
      peer: `${SMALL}: ${milliseconds(small)}`,
      ratio: `${(large / small).toFixed(1)} times as long`,
      target: `at most ${MOST_GROWTH}`,
      met: large / small <= MOST_GROWTH,
    });
  }
  await page.close();
  return rows;
}
