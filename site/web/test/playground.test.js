import assert from "node:assert/strict";
import { test } from "node:test";
import { editorText, linkTo, pasteOver, press, readExample, selectLine, verdict, visit } from "./harness.js";

const GUARDED = "if a >= b then a - b else 0";

test("typing changes the verdict, in the panel and in the gutter", async (t) => {
  const page = await visit(t, "play/");
  const proved = await verdict(page, "safeSub", "proved");
  await page.locator('.cm-gutter [data-mark="proved"]').waitFor();
  await proved.getByText("Why?").click();
  await proved.locator(".proof li").first().waitFor();

  await selectLine(page, GUARDED);
  await page.keyboard.type("a - b");
  const refuted = await verdict(page, "safeSub", "refuted");
  assert.match(await refuted.innerText(), /COUNTEREXAMPLE.*safeSub\(0, 1\).*Returns\s+-1.*ensures result >= 0/s);
  assert.equal(await page.locator('.cm-gutter [data-mark="proved"]').count(), 0);
  assert.equal(await page.locator('.cm-gutter [data-mark="refuted"]').count(), 2);
  assert.match(await page.locator('[data-part="announcer"]').textContent(), /1 counterexample.*safeSub\(0, 1\)/);

  const trap = page.getByRole("switch", { name: "Return a bare a - b", checked: true });
  await trap.click();
  await verdict(page, "safeSub", "proved");
  assert.equal(await editorText(page), await readExample("safe_subtract.ail"));
});

test("the picker and a trap switch give payroll's counterexample", async (t) => {
  const page = await visit(t, "play/");
  await page.getByLabel("Example or draft").selectOption({ label: "Payroll" });
  await verdict(page, "deductionsValid", "proved");
  await page.getByRole("switch", { name: "Write 765 / 1000" }).click();
  const refuted = await verdict(page, "deductionsValid", "refuted");
  assert.match(await refuted.innerText(), /deductionsValid\(11277791\)/);
});

test("a verdict from the build or about older text is stale, and a late answer is dropped", async (t) => {
  const page = await visit(t, "play/", {
    prepare: (fresh) =>
      fresh.addInitScript(() => {
        // While `held` is a list, calls to the engine wait in it.
        window.held = [];
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (message) {
          if (window.held && message.operation) window.held.push(() => post.call(this, message));
          else post.call(this, message);
        };
        window.release = () => {
          for (const send of window.held) send();
          window.held = undefined;
        };
      }),
  });
  const staleProof = page.locator('[data-function="safeSub"][data-status="proved"][data-stale]');
  await page.waitForFunction(() => window.held.length > 0);
  assert.equal(await staleProof.count(), 1);
  await page.evaluate(() => window.release());
  await verdict(page, "safeSub", "proved");

  await page.evaluate(() => {
    window.held = [];
    new MutationObserver(() => {
      window.sawRefuted ||= document.querySelector('[data-status="refuted"]') !== null;
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  await selectLine(page, GUARDED);
  await page.keyboard.insertText("a - b");
  await page.waitForFunction(() => window.held.length > 0);
  assert.equal(await staleProof.count(), 1);
  // The answer about `a - b` is let through just as the text moves on.
  await page.evaluate(() => {
    document.querySelector(".cm-content").addEventListener("input", () => setTimeout(window.release), { once: true });
  });
  await page.keyboard.insertText(" + b");
  await verdict(page, "safeSub", "proved");
  assert.equal(await page.evaluate(() => window.sawRefuted), false);
});

test("an endless loop leaves the page alive, and can be stopped", async (t) => {
  const source = "fn main() {\n    var n = 0\n    loop { n = 1 - n }\n}\n";
  const page = await visit(t, linkTo({ source, dialect: "ingle" }));
  await verdict(page, "main", "uncontracted");
  await press(page, "Run");
  assert.match(await page.locator(".run").innerText(), /STOPPED.*never ends/s);

  // An engine that really never answers.
  const hang = () =>
    page
      .workers()
      .at(-1)
      .evaluate(() => {
        self.provisoCall = () => {
          for (;;);
        };
      });
  await hang();
  await press(page, "Run");
  await press(page, "Stop");
  await page.getByText("Stopped.").first().waitFor();
  await press(page, "Run");
  await page.locator(".run", { hasText: "STOPPED" }).waitFor();

  await hang();
  await press(page, "Run");
  await page.getByText("Running…").waitFor();
  await pasteOver(page, await readExample("dbl.ig"));
  await verdict(page, "dbl", "refuted");
});

test("a crash is reported, leaves the verdicts stale, and costs only one check", async (t) => {
  const page = await visit(t, "play/");
  await verdict(page, "safeSub", "proved");
  await page.workers()[0].evaluate(() => {
    self.provisoCall = () => {
      throw new RangeError("Maximum call stack size exceeded");
    };
  });
  await press(page, "Verify");
  await page.locator('[data-part="summary"]', { hasText: "the engine crashed" }).waitFor();
  assert.equal(await page.locator("[data-function]:not([data-stale])").count(), 0);
  await press(page, "Verify");
  await verdict(page, "safeSub", "proved");
});

test("pasting another dialect switches to it", async (t) => {
  const page = await visit(t, "play/");
  for (const [file, dialect, name, status, keyword] of [
    ["dbl.ig", "ingle", "dbl", "refuted", "fn"],
    ["safe_divide.calr", "calor", "SafeDivide", "proved", "§M"],
    ["safe_subtract.ail", "ailang", "safeSub", "proved", "module"],
  ]) {
    await pasteOver(page, await readExample(file));
    await verdict(page, name, status);
    assert.equal(await page.getByLabel("Dialect").inputValue(), dialect);
    assert.equal(await page.locator(".tok-keyword").first().textContent(), keyword);
  }
});

test("an error is underlined, with its hint, and costs only its own function", async (t) => {
  const source = `func size(total: int) -> int { let s = "😀😀"; totl }
func one() -> int ensures { result == 1 } { 1 }`;
  const page = await visit(t, linkTo({ source, dialect: "ailang" }));
  await verdict(page, "one", "proved");
  const underlined = page.locator(".cm-lintRange-error");
  assert.equal(await underlined.textContent(), "totl");
  assert.match(await page.locator(".diagnostic").innerText(), /line 1.*did you mean total\?/s);
  await underlined.hover();
  assert.match(await page.locator(".cm-tooltip-lint").innerText(), /did you mean total\?/);
});

test("the panel shows routes, warnings, test rows and invariants", async (t) => {
  const ingle = `fn inner(n: int) -> int
    requires n > 0
{ return n }
fn outer(n: int) -> int
    ensures result == n
{ return inner(n) }
fn leave(n: int) -> int
    ensures result == 0
{ exit(1)  return 1 }
fn count(n: int) -> int
    requires n >= 0
    ensures result == n
{
    var i = 0
    loop { if i >= n { return i }  i += 1 }
}
fn sum(a: int, b: int) -> int { return a + b }`;
  const page = await visit(t, linkTo({ source: ingle, dialect: "ingle" }));
  const textOf = async (name, status) => (await verdict(page, name, status)).innerText();
  assert.match(await textOf("outer", "refuted"), /outer\(0\).*requires n > 0.*Route\s+outer.*→ inner/s);
  assert.match(await textOf("leave", "proved"), /PROVED if it returns.*No return/s);
  assert.match(await textOf("count", "proved"), /Inferred invariant/);
  assert.doesNotMatch(await textOf("sum", "uncontracted"), /Seen with/);
  await page.locator('[data-function="sum"]').getByText("Can overflow", { exact: true }).click();
  assert.match(await textOf("sum", "uncontracted"), /Seen with sum\(/);

  await pasteOver(page, "func twice(n: int) -> int\ntests [(1, 2), (2, 5)]\n{ n * 2 }");
  assert.match(await textOf("twice", "uncontracted"), /passed.*failed: expected 5, got 4/s);
});

test("Run shows output as text, and follows the program as it changes", async (t) => {
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  const page = await visit(
    t,
    linkTo({ source: `fn main() { println("${markup}") }`, dialect: "ingle", action: "run" }),
  );
  assert.equal(await page.getByLabel("Output").textContent(), `${markup}\n`);
  assert.equal(await page.locator(".workspace img, .run b").count(), 0);
  await selectLine(page, "main");
  await page.keyboard.type("fn main() { println(6 * 7)");
  await page.locator(".diagnostic:not([data-stale])").first().waitFor();
  await page.locator(".run[data-stale]").getByText("The program has changed").waitFor();
  await page.keyboard.type(" }");
  assert.equal(await page.locator(".run:not([data-stale]) .output").textContent(), "42\n");
});

test("Replay records and repeats the dice and the pipeline", async (t) => {
  const page = await visit(t, "play/#example=dice.ig");
  assert.match(await page.locator(".run").innerText(), /IDENTICAL.*5 random.*throw 5: [1-6]/s);
  await selectLine(page, "for turn");
  await page.keyboard.insertText("for turn in 1..3 {");
  assert.match(await page.locator(".run:not([data-stale])").innerText(), /IDENTICAL.*2 random/s);
  await page.getByLabel("Example or draft").selectOption({ label: "Blank page" });
  await pasteOver(page, await readExample("pipeline.ig"));
  await press(page, "Replay");
  assert.match(await page.locator(".run:not([data-stale])").innerText(), /IDENTICAL.*4 random.*tank at/s);
});

test("Try harder follows a quantifier further, until the next edit", async (t) => {
  const source = `fn apart(xs: [int], i: int) -> bool
    //@ requires 0 <= i && i + 10 < xs.len() && (forall k: 1..xs.len() => xs[k - 1] <= xs[k])
    //@ ensures xs[i] <= xs[i + 10]
{
    return true
}
`;
  const page = await visit(t, linkTo({ source, dialect: "ingle" }));
  await press(await verdict(page, "apart", "tested"), "Try harder");
  await verdict(page, "apart", "proved");
  await selectLine(page, "return true");
  await page.keyboard.type("return false");
  await verdict(page, "apart", "tested");
});
