import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, PHONE, press, urlOf, verdict, visit } from "./harness.js";

async function search(page, words) {
  await page.getByRole("combobox", { name: "Search the book" }).fill(words);
  const status = page.getByRole("dialog").getByRole("status").filter({ hasNotText: "Loading" });
  return status.innerText();
}

test("search works by keyboard alone, and leads to a section", async (t) => {
  const page = await visit(t, "contents/");
  await page.keyboard.press("/");
  assert.match(await search(page, "publishing book"), /^\d+ results?$/);
  const chosen = page.getByRole("option", { selected: true });
  assert.match(await chosen.innerText(), /^Publishing\s+Writing a book/);
  await search(page, "counterexamples");
  assert.match(await chosen.locator("span mark").first().innerText(), /^counterexample/i);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
  const second = page.getByRole("option").nth(1);
  assert.equal(await page.locator(":focus").getAttribute("aria-activedescendant"), await second.getAttribute("id"));
  await assertAccessible(page);
  await search(page, "publishing book");
  await page.keyboard.press("Enter");
  await page.waitForURL(urlOf("reference/books/#publishing"));
});

test("an exercise or a chapter that is asked for by name comes first", async (t) => {
  const page = await visit(t, "contents/");
  await page.keyboard.press("/");
  for (const [words, address] of [
    ["Seats left", "first-contract/#exercise-seats-left"],
    ["don't lose a cent", "the-loop/#exercise-split-the-bill"],
    ["chapter 4", "prove/"],
    ["Sink into place", "sorting/#exercise-sink-into-place"],
    ["lemmas and induction", "lemmas-and-induction/"],
  ]) {
    await search(page, words);
    assert.equal(await page.getByRole("option").first().getAttribute("href"), urlOf(address));
  }
});

test("search finds code, and takes any text as text", async (t) => {
  const page = await visit(t, "reference/books/", { viewport: PHONE });
  await press(page, "Search");
  await search(page, "payFee");
  assert.ok(await page.getByRole("option", { name: /A first contract/ }).count());
  assert.equal(await search(page, "<img src=zzqq>"), "Nothing matches “<img src=zzqq>”.");
  for (const signs of ["(", "\\", "[a-", "*?", "-"]) assert.match(await search(page, signs), /result|Nothing/);
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Search");
  await press(page, "Search");
  await search(page, "publishing book");
  await page.getByRole("option").first().click();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  assert.equal(await page.locator(":target").innerText(), "Publishing");
});

test("a slash in the editor is a slash, and an index that fails to load is tried again", async (t) => {
  const prepare = (fresh) => fresh.route("**/search-*.json", (route) => route.abort(), { times: 1 });
  const page = await visit(t, "play/", { prepare, expectErrors: true });
  await verdict(page, "safeSub", "proved");
  await page.getByRole("textbox", { name: "Program" }).press("/");
  assert.equal(await page.getByRole("dialog").count(), 0);
  await page.keyboard.press("Control+k");
  await page.getByText("The index could not be loaded").waitFor();
  assert.match(await search(page, "contract"), /results/);
});
