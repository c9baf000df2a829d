// What the editor knows of a program: names, proofs, and the edits that a report offers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, editorText, linkTo, press, selectLine, verdict, visit } from "./harness.js";

const LIB = `module lib
export func half(n: int) -> int
requires { n >= 0 }
ensures { result <= n }
{ n / 2 }`;
const APP = `import lib (half)
func quarter(amount: int) -> int
ensures { result <= amount }
{ let face = "😀😀"; half(half(amount)) }`;

test("hover, go to definition and completion reach into another file", async (t) => {
  const page = await visit(t, linkTo({ source: APP, dialect: "ailang", modules: { "lib.ail": LIB } }));
  await verdict(page, "half", "proved");
  const editor = page.getByRole("textbox", { name: "Program" });
  const toCall = async () => {
    await editor.press("ControlOrMeta+End");
    for (const _ of "f(amount)) }") await page.keyboard.press("ArrowLeft");
  };
  await toCall();
  await page.keyboard.press("ControlOrMeta+i");
  await page.locator(".meaning", { hasText: /half\(n: int\).*requires.*n >= 0.*PROVED/s }).waitFor();
  await page.locator('[data-part="announcer"]', { hasText: "PROVED" }).waitFor({ state: "attached" });
  await assertAccessible(page);
  await page.keyboard.press("F12");
  await page.getByRole("tab", { name: "lib.ail", selected: true }).waitFor();
  assert.match(await page.locator(".cm-activeLine").textContent(), /^export func half/);

  await page.locator(".tok-definition").hover();
  await page.locator(".meaning", { hasText: "ensures" }).waitFor();
  await page.getByRole("tab").first().click();
  await toCall();
  await page.keyboard.press("Control+Space");
  assert.match(await page.getByRole("listbox").innerText(), /half.*int/s);
});

test("an edit that a report offers applies with one click, from its card or its underline, and can be undone", async (t) => {
  const source = "// 😀\nfn dbl(x: int) -> int\n    ensures result >= 0\n{\n    return x + x\n}";
  const page = await visit(t, linkTo({ source, dialect: "ingle" }));
  await (await verdict(page, "dbl", "refuted")).locator("button.edit", { hasText: "x >= 0" }).first().click();
  await verdict(page, "dbl", "proved");
  const edited = await editorText(page);
  assert.match(edited, /requires x >= 0/);
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await editorText(page), source);
  await page.locator(".cm-lintRange-info").first().hover();
  await page.locator(".cm-diagnosticAction", { hasText: "x >= 0" }).first().click();
  assert.equal(await editorText(page), edited);
});

test("a counterexample is kept as a test, which fails until the code is mended", async (t) => {
  const source = "func less(a: int) -> int\nrequires { a >= 0 }\nensures { result >= 0 }\n{\n  a - 1\n}\n";
  const page = await visit(t, linkTo({ source, dialect: "ailang" }));
  await press(await verdict(page, "less", "refuted"), "keep as a test");
  const tests = (hasText) => page.locator(".run:not([data-stale])", { hasText }).waitFor();
  await tests(/Tests 1 FAILED.*result >= 0/s);
  assert.match((await editorText(page)).slice(source.length), /test .*less\(0\)/s);
  await selectLine(page, "a - 1");
  await page.keyboard.insertText("a");
  await tests("1 PASSED");
});

test("Why? reaches every step of a long proof, and folds the deeper ones", async (t) => {
  const page = await visit(t, "play/#example=payroll_chain.ail", {
    prepare: (fresh) =>
      fresh.addInitScript(() => {
        window.Worker = class extends Worker {
          constructor(url) {
            super(url);
            this.addEventListener("message", ({ data }) => {
              if (data.json?.includes('"why"')) window.explained = JSON.parse(data.json).files[0].functions[0];
            });
          }
        };
      }),
  });
  const card = await verdict(page, "netPay", "proved");
  await card.getByText("Why?").click();
  await card.locator(".proof li").first().waitFor();
  const proofs = (await page.evaluate(() => window.explained)).obligations.flatMap((o) => o.why ?? []);
  assert.deepEqual(
    proofs.filter((why) => why.omitted),
    [],
  );
  const lines = proofs.reduce((sum, why) => sum + why.assumptions.length + why.steps.length, 0);
  assert.ok((await card.locator(".proof li").count()) < lines, `all ${lines} lines are shown at once`);
  const folded = card.locator(".proof details:not([open]) > summary, .proof button");
  await card.evaluate(async (node, selector) => {
    for (let some = [node]; some.length > 0; some = [...node.querySelectorAll(selector)]) {
      for (const control of some) control.click();
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }, ".proof details:not([open]) > summary, .proof button");
  assert.equal(await folded.count(), 0);
  assert.equal(await card.locator(".proof li").count(), lines);
});
