import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { assertAccessible, linkTo, press, sharedLink, verdict, visit } from "./harness.js";

const SETTINGS = "Seed, input, files and tape";
const GREETER = `fn main() {
    println("hello {read_line()}")
    println(read_file("notes.txt"))
    println(random())
}`;

function output(page, hasText) {
  return page.locator(".run:not([data-stale]) .output", { hasText }).textContent();
}

test("cases and seed reach the engine, are checked, and are kept with the draft", async (t) => {
  const source = `fn f(s: string) -> int\nensures result != 12345\n{ return hash(s) }\n${GREETER}`;
  const page = await visit(t, linkTo({ source, dialect: "ingle" }));
  assert.match(await (await verdict(page, "f", "tested")).innerText(), /300 cases/);
  await page.getByText(SETTINGS).click();
  await page.getByLabel("Cases").fill("17");
  assert.match(await (await verdict(page, "f", "tested")).innerText(), /17 cases/);
  await page.getByLabel("Seed").fill("-3");
  await page.getByText("A seed is a whole number").waitFor();

  const drawWith = async (seed) => {
    await page.getByLabel("Seed").fill(seed);
    await press(page, "Run");
    return output(page);
  };
  const drawn = await drawWith("18446744073709551615");
  assert.notEqual(await drawWith("18446744073709551614"), drawn);
  await drawWith("18446744073709551615");
  await page.reload();
  assert.match(await (await verdict(page, "f", "tested")).innerText(), /17 cases/);
  await press(page, "Run");
  assert.equal(await output(page), drawn);
});

test("a run reads the input box and the file table, and its tape travels by link and by file", async (t) => {
  const page = await visit(t, linkTo({ source: GREETER, dialect: "ingle" }));
  await page.getByText(SETTINGS).click();
  await page.getByLabel("Input", { exact: true }).fill("Ada");
  await press(page, "Add a file");
  await page.keyboard.type("notes.txt");
  await page.getByLabel("File contents").fill("<b>é</b>");
  await press(page, "Replay");
  const recorded = await output(page);
  assert.match(recorded, /^hello Ada\n<b>é<\/b>\n0\.\d+\n$/);
  await assertAccessible(page);

  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Save tape")]);
  const tape = await readFile(await saved.path(), "utf8");
  await press(page, "Show tape");
  const box = page.getByLabel("Tape", { exact: true });
  assert.equal(await box.inputValue(), tape);
  await box.fill(tape.replace('"Ada"', '"Grace"'));
  await press(page, "Play tape");
  const edited = recorded.replace("Ada", "Grace");
  assert.equal(await output(page, "Grace"), edited);

  const other = await visit(t, await sharedLink(page));
  assert.equal(await output(other), edited);
  const load = (text) =>
    other.locator('[data-part="tape-file"]').setInputFiles({ name: "a.tape", mimeType: "", buffer: Buffer.from(text) });
  await load(tape);
  assert.equal(await output(other, "Ada"), recorded);
  await load(tape.replace("notes.txt", "other.txt"));
  assert.match(await other.locator(".run", { hasText: "DIVERGED" }).innerText(), /event 2.*line 3 asks for/s);
  await load(tape.replace("end", ""));
  await other.locator(".run", { hasText: "NOT RUN" }).waitFor();
});
