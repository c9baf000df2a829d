import assert from "node:assert/strict";
import { test } from "node:test";
import { editorText, fieldsOf, linkTo, pasteOver, readExample, sharedLink, urlOf, verdict, visit } from "./harness.js";

const DRAFT = "func mine(n: int) -> int\nensures { result == n }\n{ n } -- é § 😀";

test("a shared link reopens the same source and counterexample", async (t) => {
  const page = await visit(t, "play/");
  await page.getByRole("switch").click();
  const shown = await (await verdict(page, "safeSub", "refuted")).innerText();
  const source = await editorText(page);
  const url = await sharedLink(page);

  assert.deepEqual(fieldsOf(url), {
    source,
    dialect: "ailang",
    action: "verify",
    function: "safeSub",
    args: ["0", "1"],
  });

  const other = await visit(t, url);
  assert.equal(await (await verdict(other, "safeSub", "refuted")).innerText(), shown);
  assert.equal(await editorText(other), source);
});

test("a shared replay throws the same dice", async (t) => {
  const page = await visit(t, "play/#example=dice.ig");
  const shown = await page.locator(".run").innerText();
  const other = await visit(t, await sharedLink(page));
  assert.equal(await other.locator(".run").innerText(), shown.replace("Replay", "Replay from a tape"));
});

test("a link's own arguments are run", async (t) => {
  const source = (await readExample("safe_subtract.ail")).replace("if a >= b then a - b else 0", "a - b");
  const page = await visit(t, linkTo({ source, dialect: "ailang", function: "safeSub", args: ["2", "100"] }));
  assert.match(await page.locator(".run").innerText(), /safeSub\(2, 100\).*STOPPED.*result >= 0.*-98/s);
});

test("a link's trap is switched in, and editing a link leaves the earlier draft alone", async (t) => {
  const page = await visit(t, "play/");
  await pasteOver(page, DRAFT);
  await page.goto(urlOf("play/#example=dbl.ig&trap=positive-only"));
  await verdict(page, "dbl", "proved");
  await page.getByRole("textbox", { name: "Program" }).press("Enter");
  await page.reload();
  await verdict(page, "dbl", "proved");
  const picker = page.getByLabel("Example or draft");
  await picker.selectOption(await picker.locator("option", { hasText: "mine" }).getAttribute("value"));
  assert.equal(await editorText(page), DRAFT);
});

test("a bad link gets a clear message and leaves the draft alone", async (t) => {
  const page = await visit(t, "play/");
  await pasteOver(page, DRAFT);
  const good = { source: await readExample("dbl.ig"), dialect: "ingle" };
  for (const [link, message] of [
    [linkTo(good).slice(0, -20), /damaged.*cut off/],
    [linkTo({ ...good, source: "x".repeat(50 << 20) }), /too large.*1 MiB/],
    ["play/#v1.!!!", /damaged/],
    [linkTo(`{"source":"","dialect":"ingle","tape":${"[".repeat(9999)}${"]".repeat(9999)}}`), /nesting.*200/],
    [linkTo("null"), /damaged.*source/],
    [linkTo({ ...good, dialect: "cobol" }), /damaged.*dialect/],
    [linkTo({ ...good, seed: -1 }), /damaged.*seed/],
    [linkTo({ ...good, args: [1] }), /damaged.*args/],
    [linkTo({ ...good, modules: { "a.ig": 1 } }), /damaged.*modules/],
    [linkTo({ ...good, modules: { ...Array(1000).fill("") } }), /limit of 1000 files/],
    ["play/#v", /damaged.*cut off/],
    ["play/#example=dbl.ig&trap=none", /no trap/],
    [`${linkTo(good)}AAAA`, /damaged/],
    ["play/#v2.abc", /newer version/],
    ["play/#example=none.ig", /no example/],
  ]) {
    await page.goto(urlOf(link));
    await page.getByRole("alert").filter({ hasText: message }).waitFor();
    assert.equal(await editorText(page), DRAFT);
  }
  await page.reload();
  await verdict(page, "mine", "proved");
});
