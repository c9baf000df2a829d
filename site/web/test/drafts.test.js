// A reader's work outlasts a reload, a second tab and a paste.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { editorText, pasteOver, press, readExample, secondTab, sharedLink, verdict, visit } from "./harness.js";

const program = (name) => `func ${name}(n: int) -> int\nensures { result == n }\n{ n } -- é § 😀`;
const picker = (page) => page.getByLabel("Example or draft");
const picked = (page) => picker(page).locator("option:checked").textContent();
const editor = (scope) => scope.getByRole("textbox", { name: "Program" });

function storedSources(page) {
  return page.evaluate(() =>
    Object.entries(localStorage)
      .flatMap(([key, entry]) => (key.startsWith("proviso.draft.") ? JSON.parse(entry).source : []))
      .sort(),
  );
}

async function append(scope, text) {
  await editor(scope).press("ControlOrMeta+End");
  await editor(scope).pressSequentially(text);
}

async function reload(page) {
  await page.reload();
  await page.locator(".cm-content").first().waitFor();
}

test("no paste overwrites a draft, and nor does editing a copy of one", async (t) => {
  const page = await visit(t, "play/");
  const [first, second] = [program("first"), program("second")];
  for (let times = 0; times < 2; times++) {
    await picker(page).selectOption({ label: "Blank page" });
    await pasteOver(page, first);
  }
  assert.deepEqual(await storedSources(page), [first]);
  await append(page, "!");
  assert.deepEqual(await storedSources(page), [first, `${first}!`]);
  await pasteOver(page, second);
  await editor(page).press("ControlOrMeta+a");
  await editor(page).press("Backspace");
  assert.deepEqual(await storedSources(page), [first, `${first}!`, second]);
  await reload(page);
  assert.equal(await picked(page), "Blank page");

  await page.getByLabel("Plain editor").check();
  await editor(page).fill(program("third"));
  await editor(page).fill(program("trice"));
  assert.deepEqual((await storedSources(page)).slice(3), [program("third"), program("trice")]);
});

test("each tab reloads its own text, a fork is mentioned, and the picker follows other tabs", async (t) => {
  const page = await visit(t, "play/");
  const mine = program("mine");
  await pasteOver(page, mine);
  const tab = await secondTab(page, "play/");
  await append(tab, " theirs");
  await reload(page);
  assert.equal(await editorText(page), mine);
  await append(page, " ours");
  assert.match(await page.getByRole("alert").innerText(), /Another tab changed this draft/);
  assert.deepEqual(await storedSources(page), [`${mine} ours`, `${mine} theirs`]);
  await reload(tab);
  assert.equal(await editorText(tab), `${mine} theirs`);

  await pasteOver(tab, program("other"));
  const other = picker(page).locator("option", { hasText: "Draft: other" });
  await other.waitFor({ state: "attached" });
  await editor(tab).press("ControlOrMeta+Home");
  for (const _ of "func ") await tab.keyboard.press("ArrowRight");
  await tab.keyboard.type("an");
  assert.match(await picked(tab), /^Draft: another /);
  await other.waitFor({ state: "detached" });
  await press(tab, "Delete draft");
  await picker(page).locator("option", { hasText: "another" }).waitFor({ state: "detached" });

  const before = await page.evaluate(() => ({ ...localStorage }));
  await picker(page).selectOption(await picker(page).locator("option").last().getAttribute("value"));
  for (let times = 0; times < 2; times++) await picker(page).press("ArrowUp");
  assert.equal(await picked(page), "Blank page");
  assert.deepEqual(await page.evaluate(() => ({ ...localStorage })), before);

  await pasteOver(page, `${mine} shared`);
  await page.goto(await sharedLink(page));
  await reload(page);
  assert.match(await picked(page), /^Draft: mine/);
});

test("an edit to a chapter's example outlasts a reload, a paste, a second tab and Reset", async (t) => {
  const page = await visit(t, "first-contract/");
  const exampleIn = async (tab) => {
    const root = tab.locator(".workspace").first();
    await root.scrollIntoViewIfNeeded();
    await root.locator(".cm-content").waitFor();
    return root;
  };
  const root = await exampleIn(page);
  const original = await editorText(root);
  for (let times = 0; times < 2; times++) await root.getByRole("switch").first().click();
  assert.deepEqual(await storedSources(page), []);
  await append(root, "-- mine");
  await page.reload();
  assert.equal(await editorText(await exampleIn(page)), `${original}-- mine`);
  await root.getByText("edited", { exact: true }).waitFor();

  const tab = await secondTab(page, "first-contract/");
  assert.equal(await editorText(await exampleIn(tab)), `${original}-- mine`);
  await pasteOver(await exampleIn(tab), program("pasted"));
  await verdict(await exampleIn(tab), "pasted", "proved");
  assert.equal(await tab.locator(".workspace-label").first().textContent(), "Your program");
  await page.reload();
  assert.equal(await editorText(await exampleIn(page)), `${original}-- mine`);

  await press(root, "Reset");
  await page.reload();
  assert.equal(await editorText(await exampleIn(page)), original);
  assert.deepEqual(await storedSources(page), [`${original}-- mine`, program("pasted")].sort());
  const playground = await secondTab(page, "play/");
  await picker(playground).locator("option", { hasText: "pasted, from “" }).waitFor({ state: "attached" });
});

test("a pasted-over example loses its switches, caption and name, until the paste is undone", async (t) => {
  const page = await visit(t, "play/#example=safe_subtract.ail");
  const fileName = () => page.getByRole("tab").textContent();
  await pasteOver(page, program("mine"));
  assert.ok(await page.locator('[data-part="traps"]').isHidden());
  assert.equal(await fileName(), "program.ail");
  await editor(page).press("ControlOrMeta+z");
  assert.ok(await page.getByRole("switch").isEnabled());
  assert.equal(await fileName(), "safe_subtract.ail");
  assert.equal(await editorText(page), await readExample("safe_subtract.ail"));
});

// The fixture is what release 4547ed0 left in a browser's storage, so it is never made again.
test("drafts in the first layout open whole, and are not rewritten by being opened", async (t) => {
  const entries = JSON.parse(await readFile(new URL("fixtures/drafts-v1.json", import.meta.url), "utf8"));
  const prepare = (fresh) => fresh.addInitScript((given) => Object.assign(localStorage, given), entries);
  const page = await visit(t, "play/", { prepare });
  await verdict(page, "main", "uncontracted");
  assert.match(await editorText(page), /é § 😀/);
  assert.equal(await page.getByLabel("Seed").inputValue(), "18446744073709551615");
  assert.equal(await page.getByLabel("Cases").inputValue(), "17");
  await press(page, "Run");
  assert.equal(await page.getByLabel("Output").textContent(), "Ada Lovelace\n");
  await picker(page).selectOption(await page.locator("option", { hasText: "Draft: safeSub" }).getAttribute("value"));
  await verdict(page, "safeSub", "refuted");
  assert.equal(await page.getByRole("switch", { checked: true }).count(), 1);
  assert.deepEqual(await page.evaluate(() => ({ ...localStorage })), entries);
});

test("stored drafts of another version are left alone, and one that storage refuses stays in the picker", async (t) => {
  const later = JSON.stringify({ version: 2, savedAt: 1, source: program("later"), dialect: "ailang" });
  const page = await visit(t, "play/", {
    prepare: (fresh) =>
      fresh.addInitScript((stored) => {
        localStorage.setItem("proviso.draft.later", stored);
        localStorage.setItem("proviso.draft.damaged", "{");
        Storage.prototype.setItem = () => {
          throw new DOMException("full", "QuotaExceededError");
        };
      }, later),
  });
  await verdict(page, "safeSub", "proved");
  await pasteOver(page, program("mine"));
  assert.match(await page.getByRole("alert").innerText(), /storage is blocked or full/);
  await press(page, "Reset");
  await picker(page).selectOption(await page.locator("option", { hasText: "Draft: mine" }).getAttribute("value"));
  assert.equal(await editorText(page), program("mine"));
  assert.equal(await page.evaluate(() => localStorage.getItem("proviso.draft.later")), later);
});
