// A run shows what it did, from the inputs that the page shows, and holds up nothing else.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fieldsOf, linkTo, PHONE, pasteOver, press, sharedLink, verdict, visit } from "./harness.js";

const SETTINGS = "Seed, input, files and tape";
const GREETER = 'fn main() {\n    println("hello {read_line()}")\n}';
const BROKEN = `fn dbl(x: int) -> int
    ensures result > x
    ensures result != 4
{ return x + x }
fn same(x: int) -> int
    ensures result == x
{ return x }
fn main() { println(dbl(0)) }`;

const current = (page, hasText) => page.locator(".run:not([data-stale])", { hasText });

test("a played tape gives way to the input, is compared with its recording, and outlasts a reload", async (t) => {
  const page = await visit(t, linkTo({ source: GREETER, dialect: "ingle", input: "Ada", action: "replay" }));
  const [input, box] = ["Input", "Tape"].map((name) => page.getByLabel(name, { exact: true }));
  await press(page, "Show tape");
  const edited = `\n${(await box.inputValue()).replace('"Ada"', '"Grace" ')}`;
  await box.fill(edited);
  await page.reload();
  await page.getByText(SETTINGS).click();
  assert.equal(await box.inputValue(), edited);
  const play = async () => {
    await press(page, "Play tape");
    await current(page, "from a tape").waitFor();
  };
  await play();
  assert.deepEqual(await page.locator(".tape-effect .diff code").allTextContents(), ["hello Ada", "hello Grace"]);

  await input.fill("Edsger");
  assert.doesNotMatch(await current(page, "hello Edsger").innerText(), /tape/);
  await play();
  await box.fill(edited.replace("Grace", "Tony"));
  await page.locator(".run[data-stale]").getByText("The tape has changed").waitFor();
  await play();
  await box.fill("");
  await current(page, "hello Edsger").waitFor();
  await box.fill(edited);
  await play();
  await pasteOver(page, 'fn main() { println("no input") }');
  assert.match(await current(page, "no input").innerText(), /FINISHED/);
});

test("a supplied file is found by any spelling, and a warning says what its witness read", async (t) => {
  const source = `module m
import std/fs (readFile)
import std/io (println)
export func main() -> () ! {IO, FS} { println(readFile("notes.txt")) }`;
  const page = await visit(t, linkTo({ source, dialect: "ailang", action: "run", files: { "./notes.txt": "found" } }));
  assert.equal(await page.getByLabel("Output").textContent(), "found\n");
  const card = await verdict(page, "main", "uncontracted");
  assert.match(await card.innerText(), /Seen with main\(\), in a run where read_file\("notes\.txt"\) gives none/i);
  await press(card, "run it");
  await current(page, "STOPPED").waitFor();
});

test("a failure stays red when it is replayed, is counted, and is what Share sends after a run", async (t) => {
  const page = await visit(t, linkTo({ source: BROKEN, dialect: "ingle" }));
  await verdict(page, "dbl", "refuted");
  await page.locator('[data-part="summary"]', { hasText: "2 counterexamples, 1 proved" }).waitFor();
  assert.equal(fieldsOf(await sharedLink(page)).function, "dbl");
  await press(page, "Run");
  await current(page).waitFor();
  const { action, function: name, seed } = fieldsOf(await sharedLink(page));
  assert.deepEqual([action, name, typeof seed], ["run", undefined, "number"]);
  await press(page, "Replay");
  assert.equal(await current(page, "STOPPED, IDENTICAL").getAttribute("data-mark"), "refuted");
});

test("verdicts and proofs don't wait for a run that never ends", async (t) => {
  const page = await visit(t, linkTo({ source: BROKEN, dialect: "ingle" }), {
    prepare: (fresh) =>
      fresh.addInitScript(() => {
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (message) {
          if (message.operation !== "run") post.call(this, message);
        };
      }),
  });
  await press(page, "Run");
  await press(page, "Verify");
  const proved = await verdict(page, "same", "proved");
  await proved.getByText("Why?").click();
  await proved
    .getByText(/is proved|Proved at once/)
    .first()
    .waitFor();
  assert.ok(await page.getByText("Running…").isVisible());
  await press(page, "Stop");
  assert.match(await page.locator('[data-part="summary"]').textContent(), /^Stopped\. 2 counterexamples/);
});

test("on a phone, Strength shows its findings, and says why it has none or they are old", async (t) => {
  const page = await visit(t, "play/#example=safe_subtract.ail", { viewport: PHONE });
  for (const name of ["Search", "Dark theme"]) {
    const { width, height } = await page.getByRole("button", { name }).boundingBox();
    assert.ok(width >= 44 && height >= 44, `${name} is ${width} by ${height}`);
  }
  await press(page, "Strength");
  const panel = page.getByRole("group", { name: "Contract strength" });
  await panel.getByText("The contracts let through").waitFor();
  const { y, height } = await panel.locator(".diff").first().boundingBox();
  assert.ok(y >= 0 && y + height <= PHONE.height, `the first finding is at ${y}`);

  await page.getByText(SETTINGS).click();
  await page.getByLabel("Seed").fill("7");
  await panel.getByText("The settings have changed since this was measured.").waitFor();
  await page.getByRole("switch").click();
  await press(page, "Strength");
  await panel.getByText("Mend safeSub first.").waitFor();
});
