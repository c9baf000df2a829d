import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { assertAccessible, editorText, pasteOver, press, readExample, verdict, visit } from "./harness.js";

test("the plain editor verifies, steps and undoes, by keyboard, and is remembered", async (t) => {
  const page = await visit(t, "play/");
  const source = await readExample("safe_subtract.ail");
  await page.getByText("leaves the editor").waitFor();
  await page.getByLabel("Plain editor").check();
  const area = page.locator("textarea[aria-label=Program]");
  assert.equal(await area.inputValue(), source);
  await page.getByRole("switch").press("Space");
  const refuted = await verdict(page, "safeSub", "refuted");
  assert.match(await page.getByRole("status").first().textContent(), /1 counterexample.*safeSub\(0, 1\)/);
  await refuted.getByRole("button", { name: "Step through" }).press("Enter");
  await page.locator(".plain-only .note", { hasText: "result = -1" }).waitFor();
  await assertAccessible(page);
  await area.press("ControlOrMeta+z");
  assert.equal(await area.inputValue(), source);
  await area.press("Tab");
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Results");

  await area.fill(await readExample("dbl.ig"));
  await verdict(page, "dbl", "refuted");
  assert.match(await page.locator('[data-part="announcer"]').textContent(), /^Switched to Ingle/);
  await page.reload();
  await verdict(page, "dbl", "refuted");
  await page.getByLabel("Plain editor").uncheck();
  assert.equal(await editorText(page), await readExample("dbl.ig"));
});

test("typing another dialect offers a switch, and a chosen dialect holds", async (t) => {
  const page = await visit(t, "play/");
  await page.getByLabel("Example or draft").selectOption({ label: "Blank page" });
  await page.getByRole("textbox", { name: "Program" }).pressSequentially("fn one() -> int { return 1 }");
  await press(page, "Read it as Ingle");
  await verdict(page, "one", "uncontracted");
  assert.equal(await page.locator(".diagnostic").count(), 0);
  await page.getByLabel("Dialect").selectOption("calor");
  await page.getByRole("button", { name: "Read it as Ingle" }).waitFor();
  assert.equal(await page.getByLabel("Dialect").inputValue(), "calor");
});

test("files open as UTF-8 or marked UTF-16, and download", async (t) => {
  const page = await visit(t, "play/");
  const choose = (name, buffer) =>
    page.locator('[data-part="program-file"]').setInputFiles({ name, mimeType: "", buffer });
  const calor = await readExample("safe_divide.calr");
  for (const [i, encode] of [
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  ].entries()) {
    await choose(i % 2 ? "divide.CALR" : "divide.txt", encode(calor.replaceAll("SafeDivide", `Divide${i}`)));
    await verdict(page, `Divide${i}`, "proved");
  }
  await choose("latin.ig", Buffer.from("// café\nfn latin() {}", "latin1"));
  await verdict(page, "latin", "uncontracted");
  assert.match(await page.getByRole("alert").innerText(), /aren't UTF-8.*latin\.ig/);
  const shown = await editorText(page);
  for (const [buffer, problem] of [
    [Buffer.alloc((1 << 20) + 1, "a"), "limit of 1 MiB"],
    [Buffer.from([137, 80, 78, 71, 0, 0]), "not text"],
  ]) {
    await choose("other", buffer);
    await page.getByRole("alert").filter({ hasText: problem }).waitFor();
    assert.equal(await editorText(page), shown);
  }

  const ingle = await readExample("dbl.ig");
  await page.locator(".cm-content").evaluate((editor, text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "mine.ig"));
    editor.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, ingle);
  await verdict(page, "dbl", "refuted");
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  assert.equal(saved.suggestedFilename(), "mine.ig");
  assert.equal(await readFile(await saved.path(), "utf8"), ingle);
});

test("a draft goes only when the reader deletes it, and equal ones don't pile up", async (t) => {
  const page = await visit(t, "play/#example=safe_subtract.ail");
  await page.evaluate(() => {
    for (let i = 1; i <= 100; i++) {
      const draft = { version: 1, savedAt: i, source: `fn old${i}() {}`, dialect: "ingle" };
      localStorage.setItem(`proviso.draft.${i}`, JSON.stringify(draft));
    }
  });
  const drafts = page.locator('option[value^="draft="]');
  for (let visits = 0; visits < 2; visits++) {
    await page.getByRole("switch").click();
    assert.equal(await drafts.count(), 101);
    await press(page, "Reset");
  }
  await pasteOver(page, "fn mine() {}");
  await verdict(page, "mine", "uncontracted");
  assert.equal(await drafts.count(), 102);
  await press(page, "Delete draft");
  assert.equal(await drafts.count(), 101);
  assert.equal(await editorText(page), "fn mine() {}");
});

test("specification comments are coloured and completed in each dialect, and Enter in code is a new line", async (t) => {
  const page = await visit(t, "play/");
  const editor = page.getByRole("textbox", { name: "Program" });
  const choose = async (typed, label) => {
    await page.keyboard.type(typed);
    await page.getByRole("listbox").getByText(label, { exact: true }).click();
  };
  for (const [dialect, marker, clause, lead, line] of [
    ["ailang", "--@", "ensures", "", "ensures { permutation(xs, old(xs)) }"],
    ["ingle", "//@", "ensures", "", "ensures permutation(xs, old(xs))"],
    ["calor", "//@", "§S", "(", "§S (permutation xs (old xs))"],
  ]) {
    await page.getByLabel("Example or draft").selectOption({ label: "Blank page" });
    await page.getByLabel("Dialect").selectOption(dialect);
    await editor.focus();
    await choose(`${marker} ens`, clause);
    await choose(`${lead}perm`, "permutation");
    await choose(lead ? "xs (ol" : "xs, ol", "old");
    await page.keyboard.type(lead ? "xs))" : "xs");
    assert.equal(await editorText(page), `${marker} ${line}`);
    assert.deepEqual(await page.locator(".tok-marker, .tok-contract").allTextContents(), [
      marker,
      clause,
      "permutation",
      "old",
    ]);
  }
  await page.keyboard.type("\n//@ inv");
  await page.getByRole("listbox").waitFor();
  await assertAccessible(page);
  await page.keyboard.press("Enter");
  await page.keyboard.type("xs\n// ensures old\nperm\n");
  assert.match(await editorText(page), /\n\/\/@ invariant xs\n\/\/ ensures old\nperm\n$/);
  assert.equal(await page.locator(".tok-comment").textContent(), "// ensures old");
});

test("a chapter's example is announced only once the reader turns to it, and takes a call", async (t) => {
  const page = await visit(t, "first-contract/");
  const workspace = page.locator(".workspace").first();
  await verdict(workspace, "safeSub", "proved");
  const announcer = workspace.locator('[data-part="announcer"]');
  assert.equal(await announcer.getAttribute("aria-live"), "off");
  await press(workspace, "Try a call");
  await page.keyboard.type("safeSub(100, 2)\n");
  await announcer.filter({ hasText: "finished. 98" }).waitFor({ state: "attached" });
  assert.equal(await announcer.getAttribute("aria-live"), null);
});
