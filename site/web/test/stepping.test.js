import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, linkTo, PHONE, pasteOver, press, verdict, visit } from "./harness.js";

const GAP = `fn half(n: int) -> int { return n / 2 }
fn gap(a: int, b: int) -> int
    requires a >= 0
    ensures result >= half(a)
{
    let d = a - b
    if d > 3 { return d }
    return 10 / (b + 1) - 10
}
fn count(n: int) -> int {
    var total = 0
    for i in 0..n { total += 2 }
    return total
}`;

/** Waits until the stepper tells of a step. */
function step(page, text) {
  return page.locator(".snapshot:not([aria-busy]) .step", { hasText: text }).waitFor();
}

function notesBeside(page, text) {
  return page.locator(".cm-line", { hasText: text }).locator(".note").allTextContents();
}

async function call(page, text) {
  await page.getByLabel("Call to run").fill(text);
  await page.keyboard.press("Enter");
  return page.locator(".run", { hasText: text });
}

test("a link opens on a function with its input run, which can be stepped through both ways", async (t) => {
  const page = await visit(t, linkTo({ source: GAP, dialect: "ingle", function: "gap", args: ["4", "1"] }));
  const run = page.locator(".run");
  assert.match(await run.innerText(), /gap\(4, 1\).*STOPPED.*result = -5/s);
  await page.locator('.linked[data-function="gap"]').waitFor();
  await press(run, "Step through");
  await step(page, "ensures result >= half(a) is false");
  assert.match(await page.locator(".comparison").textContent(), /result is -5 >= half\(a\) is 2 is false/);
  assert.deepEqual(await notesBeside(page, "let d"), ["d = 3"]);
  assert.deepEqual(await notesBeside(page, "if d > 3"), ["d > 3 → false"]);
  assert.match(await page.locator(".step-line").textContent(), /ensures/);
  await assertAccessible(page);

  await page.keyboard.press("ArrowLeft");
  await step(page, "half(4) returns 2");
  assert.deepEqual(await page.locator(".stack code").allTextContents(), ["half(4)", "gap(4, 1)"]);
  assert.match(await page.locator('[data-part="announcer"]').textContent(), /Step 8 of 9: half\(4\) returns 2/);
  await press(page, "First step");
  await step(page, "Calls gap(4, 1)");
  assert.deepEqual(await notesBeside(page, "let d"), []);
  await press(page, "Step forward");
  await step(page, "requires a >= 0 holds");
  // The clause's call of half is passed over, unless it is asked for.
  for (let i = 0; i < 4; i++) await page.keyboard.press("ArrowRight");
  await step(page, "ensures result >= half(a) is false");
  await press(page, "Step through the clause's call");
  await step(page, "Calls half(4)");

  await page.keyboard.press("Escape");
  assert.equal(await page.locator(".stepper, .note").count(), 0);
  assert.equal(await page.locator(":focus").textContent(), "Step through");
});

test("a typed call is run, refused or explained, and any step of a long one is in reach", async (t) => {
  const page = await visit(t, linkTo({ source: GAP, dialect: "ingle" }));
  const suggested = await (await verdict(page, "gap", "refuted")).locator(".call").first().textContent();
  // The call is offered once every function has its verdict.
  await page.getByPlaceholder(suggested).waitFor({ state: "attached" });
  await press(page, "Call");
  await page.locator(".run", { hasText: suggested }).waitFor();
  assert.match(await (await call(page, "gap(9, 0)")).innerText(), /FINISHED.*Returned 9/s);
  assert.match(await (await call(page, "gap(-1, 0)")).innerText(), /INVALID INPUT/);
  assert.match(await (await call(page, "gap(true)")).innerText(), /NOT RUN/);
  assert.equal(await page.getByLabel("Call to run").getAttribute("aria-invalid"), "true");
  await press(await call(page, "gap(0, -1)"), "Step through");
  await step(page, "division by zero");
  assert.match(await page.locator(".comparison").textContent(), /b \+ 1\)? is 0/);

  await press(await call(page, "count(20000)"), "Step through");
  await step(page, "Calls count(20000)");
  // Three steps come before the loop, and four in each turn.
  await page.getByRole("slider").fill(String(3 + 4 * 12_345 + 2));
  await step(page, "Sets total to 24692");
  await press(page, "Step back");
  await step(page, "Branches");
  assert.deepEqual(await page.locator(".variables li").allTextContents(), ["n = 20000", "total = 24690", "i = 12345"]);
  await press(page, "to its return");
  await step(page, "count(20000) returns 40000");

  await pasteOver(page, GAP.replace("+= 2", "+= 3"));
  assert.equal(await page.locator(".stepper, .note").count(), 0);
  await page.locator(".run:not([data-stale])", { hasText: "Returned 60000" }).waitFor();
});

test("on a phone, one press shows a counterexample's failing line and its step, and a link leads back to it", async (t) => {
  const page = await visit(t, "play/#example=payroll_chain.ail", { viewport: PHONE });
  await page.getByRole("switch", { name: "Write 765 / 1000" }).click();
  await (await verdict(page, "deductionsValid", "refuted")).locator(".call").click();
  await step(page, "is false");
  await page.waitForFunction(() =>
    [".step-line", ".step"].every((selector) => {
      const shown = document.querySelector(selector);
      const { left, top } = shown?.getBoundingClientRect() ?? { left: 0, top: 0 };
      return shown?.contains(document.elementFromPoint(left + 20, top + 8));
    }),
  );
  await press(page, "Share");
  await page.getByRole("dialog").waitFor();
  const other = await visit(t, await page.getByLabel("Permalink").inputValue());
  assert.match(await other.locator(".run").innerText(), /deductionsValid\(11277791\)/);
});

test("a counterexample that depends on chance is stepped through from its tape", async (t) => {
  const source = "fn roll() -> float\nensures result < 0.999\n{\nlet r = random()\nreturn r }";
  const page = await visit(t, linkTo({ source, dialect: "ingle" }));
  const refuted = await verdict(page, "roll", "refuted");
  const drawn = await refuted.locator(".events code").textContent();
  await press(refuted, "Step through");
  await step(page, "is false");
  assert.deepEqual(await notesBeside(page, "let r"), [`random() → ${drawn}`, `r = ${drawn}`]);
});

test("a loop of a thousand statements can be stepped through", async (t) => {
  const source = `fn long(xs: [int]) -> int {\n var t = 0\n for i in 0..1 {\n${"t += xs[i]\n".repeat(600)}}\n return t\n}`;
  const page = await visit(t, linkTo({ source, dialect: "ingle", function: "long", args: ["[2]"] }));
  await press(page.locator(".run"), "Step through");
  await step(page, "Calls long([2])");
  await press(page, "Last step");
  await step(page, "returns 1200");
});
