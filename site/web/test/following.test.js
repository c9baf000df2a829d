// How verdicts follow the text: quick ones first, old work dropped, and the cache unseen.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  linkTo,
  pasteOver,
  press,
  readExample,
  selectLine,
  urlOf,
  verdict,
  visit,
  visitWithEngine,
} from "./harness.js";

/** Only the fuzzer can judge `costly`, so with ENDLESS cases it gets no verdict while a test lasts. */
const SLOW = `func spin(n: int) -> int = if n <= 0 then 1 else { let s = spin(n - 1); (s * s + 1) % 1000003 }
func costly(n: int, m: int) -> int requires { n >= 500, n <= 2000 } ensures { result != 0 } =
  spin(n) + (m - m)
`;
const QUICK = `func quick(n: int) -> int requires { n >= 0, n < 10 } ensures { result > 0 } =
  n + 1
`;
const ENDLESS = 2_000_000_000;

/** Counts the workers that the page ends, and the news that they send, and keeps their last reply. */
function watchWorkers(page) {
  return page.addInitScript(() => {
    window.seen = { ended: 0, news: 0 };
    window.Worker = class extends Worker {
      constructor(url) {
        super(url);
        this.addEventListener("message", ({ data }) => {
          window.seen.news += "news" in data;
          window.lastReply = data.json;
        });
      }
      terminate() {
        window.seen.ended++;
        super.terminate();
      }
    };
  });
}

test("a quick verdict shows while a slow one is being checked, and an edit drops that work", async (t) => {
  const source = SLOW + QUICK;
  const page = await visit(t, linkTo({ source, dialect: "ailang", cases: ENDLESS }), { prepare: watchWorkers });
  const waiting = page.locator('[data-function="costly"][data-stale]');
  await verdict(page, "quick", "proved");
  assert.match(await waiting.locator(".under-way").innerText(), /\w…$/);
  assert.equal(await waiting.getAttribute("data-status"), null);
  await assertAccessible(page);

  await selectLine(page, "n + 1");
  await page.keyboard.insertText("n");
  assert.match(await (await verdict(page, "quick", "refuted")).innerText(), /quick\(0\)/);
  assert.match(await waiting.locator(".under-way").innerText(), /\w…$/);

  await press(page, "Stop");
  await waiting.getByText("not checked").waitFor();
  await pasteOver(page, QUICK);
  await verdict(page, "quick", "proved");
  assert.equal(await page.locator("[data-function]").count(), 1);
  assert.equal(await page.evaluate(() => window.seen.ended), 0);
});

test("a proof of older text stays stale while its function is being checked", async (t) => {
  const source = SLOW.replace("spin(n) + (m - m)", "n + 7") + QUICK;
  const page = await visit(t, linkTo({ source, dialect: "ailang", cases: ENDLESS }));
  await verdict(page, "costly", "proved");
  await selectLine(page, "n + 7");
  await page.keyboard.insertText("spin(n) + (m - m)");
  await page.locator('[data-function="costly"][data-status="proved"][data-stale]').locator(".under-way").waitFor();
  await verdict(page, "quick", "proved");
  assert.equal(await page.locator('.cm-gutter [data-mark="proved"]').count(), 1);
});

test("a verdict needs no pause in typing, but an error does", async (t) => {
  const page = await visit(t, linkTo({ source: QUICK, dialect: "ailang" }), { prepare: watchWorkers });
  await verdict(page, "quick", "proved");
  await selectLine(page, "n + 1");
  // From here on the page's short timers wait, so typing never seems to pause.
  await page.evaluate(() => {
    window.timers = [];
    window.setTimeout = (act, delay) => delay < 1000 && window.timers.push(act);
  });
  await page.keyboard.insertText("n");
  await verdict(page, "quick", "refuted");
  await page.keyboard.insertText(" +");
  await page.waitForFunction(() => window.lastReply.includes('"severity":"error"'));
  assert.equal(await page.locator('[data-function="quick"][data-stale]').count(), 1);
  assert.equal(await page.locator(".diagnostic").count(), 0);
  await page.evaluate(() => window.timers.map((act) => act()));
  await page.locator(".diagnostic:not([data-stale])").waitFor();
});

test("proviso.js cancels a verification without losing its worker", async (t) => {
  const page = await visitWithEngine(t, { prepare: watchWorkers });
  const outcome = await page.evaluate(
    async ([source, cases]) => {
      const signal = AbortSignal.timeout(100);
      const error = await window.engine.verify({ source, cases }, { signal }).catch(({ name }) => name);
      const [{ functions }] = (await window.engine.verify({ source, cases: 5 })).files;
      return [error, functions.map((f) => f.status), window.seen];
    },
    [SLOW + QUICK, ENDLESS],
  );
  assert.deepEqual(outcome, ["TimeoutError", ["uncontracted", "tested", "proved"], { ended: 0, news: 0 }]);
});

test("cached reports are the same as fresh ones, even after cancelled work", async (t) => {
  const page = await visitWithEngine(t);
  const versions = [(await readExample("payroll_chain.ail")) + SLOW.replace("result != 0", "result == 0")];
  for (const [before, after] of [
    ["765 / 10000", "765 / 1000"],
    ["module", "-- moved\n\nmodule"],
    ["income * 5 / 100", "income * 5 /"],
    ["income * 5 /", "income * 6 / 100"],
    ["765 / 1000", "765 / 10000"],
    ["% 1000003", "% 1"],
    ["hourlyRate * hours", "\n  hourlyRate - hours"],
  ]) {
    assert.ok(versions.at(-1).includes(before), before);
    versions.push(versions.at(-1).replace(before, after));
  }
  const pairs = await page.evaluate(
    async ([url, sources]) => {
      const fresh = await (await import(url)).load();
      const reports = [];
      for (const source of sources) {
        const request = { source, cases: 50, explain: true };
        await window.engine.verify(request, { signal: AbortSignal.timeout(5) }).catch(() => {});
        fresh.close();
        reports.push(await Promise.all([window.engine.verify(request), fresh.verify(request)]));
      }
      return reports;
    },
    [urlOf("proviso.js"), versions],
  );
  for (const [cached, fresh] of pairs) assert.deepEqual(cached, fresh);
  assert.equal(new Set(pairs.map(([cached]) => JSON.stringify(cached))).size, versions.length);
});
