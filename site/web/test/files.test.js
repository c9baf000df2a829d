// Programs of several files.

import assert from "node:assert/strict";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import {
  assertAccessible,
  buildBook,
  editorText,
  fieldsOf,
  linkTo,
  PHONE,
  pasteOver,
  press,
  selectLine,
  serveFile,
  sharedLink,
  startHost,
  urlOf,
  verdict,
  visit,
  visitWithEngine,
} from "./harness.js";
import { scratch } from "./share-hosts.js";

const APP = `import "lib/share" as s
fn each(total: int, people: int) -> int
    requires total >= 0 && people >= 0
    ensures result >= 0
{
    return s.split(total, people)
}
fn main() { println(each(9, 3)) }`;
const LIB = `fn split(total: int, parts: int) -> int {
    return total / parts
}`;
const PROGRAM = { source: APP, dialect: "ingle", path: "app.ig", modules: { "lib/share.ig": LIB } };

const tab = (scope, name) => scope.getByRole("tab", { name, exact: true });
const tabs = (scope) => scope.getByRole("tab").allTextContents();
const openTab = (scope) => scope.getByRole("tab", { selected: true }).textContent();

async function downloaded(page) {
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  const buffer = await readFile(await saved.path());
  const files = Object.entries(unzipSync(buffer)).map(([path, bytes]) => [path, strFromU8(bytes)]);
  return { buffer, name: saved.suggestedFilename(), files: Object.fromEntries(files) };
}

test("files are added, renamed and deleted by keyboard on a phone, and kept in the draft", async (t) => {
  const page = await visit(t, linkTo({ source: APP, dialect: "ingle" }), { viewport: PHONE });
  await verdict(page, "each", "unknown");
  await page.getByRole("button", { name: "New file" }).press("Enter");
  for (const [name, problem] of [
    ["PROGRAM.ig", "already a file called program.ig"],
    ["notes.txt", "must end in .ail"],
    ["../up", "lead out"],
  ]) {
    await page.getByLabel("Name of the new file").fill(name);
    await page.keyboard.press("Enter");
    await page.getByText(problem).waitFor();
  }
  await assertAccessible(page);
  await page.getByLabel("Name of the new file").fill(" .\\lib\\other ");
  await page.keyboard.press("Enter");
  await page.keyboard.insertText(LIB);
  await verdict(page, "split", "uncontracted");
  await tab(page, "lib/other.ig").press("F2");
  await page.keyboard.type("share\n");
  await verdict(page, "each", "refuted");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);

  await page.keyboard.press("ArrowLeft");
  assert.equal(await editorText(page), APP);
  await page.keyboard.press("End");
  await page.getByRole("textbox", { name: "Program" }).press("ControlOrMeta+z");
  assert.equal(await editorText(page), "", "each file has its own history");
  await page.keyboard.insertText(LIB);
  await press(page, "Delete file");
  await verdict(page, "each", "unknown");
  assert.deepEqual(await tabs(page), ["program.ig"]);
  assert.equal(
    await page.locator("option", { hasText: "2 files" }).count(),
    2,
    "the undo and the deletion each left a draft",
  );
  await press(page, "Bring it back");
  await page.reload();
  await verdict(page, "each", "refuted");
  assert.deepEqual(await tabs(page), ["program.ig", "lib/share.ig"]);
});

test("a failure is followed into another file, stepped through, mended there and shared", async (t) => {
  const page = await visit(t, linkTo(PROGRAM));
  const card = await verdict(page, "each", "refuted");
  await card.getByRole("button", { name: "lib/share.ig line 2" }).first().click();
  assert.equal(await openTab(page), "lib/share.ig");
  await page.locator(".cm-lintRange-info").first().waitFor();
  await assertAccessible(page);
  assert.deepEqual(fieldsOf(await sharedLink(page)), {
    ...PROGRAM,
    action: "verify",
    function: "each",
    args: ["0", "0"],
  });

  await press(card, "Step through");
  await page.locator(".step-line", { hasText: "total / parts" }).waitFor();
  await press(page, "First step");
  await page.locator(".step-line", { hasText: "fn each" }).waitFor();

  await tab(page, "lib/share.ig").click();
  await press(page, "Run");
  assert.equal(await page.getByLabel("Output").textContent(), "3\n");
  await selectLine(page, "return total");
  await page.keyboard.insertText("if parts == 0 { return 0 } return total / parts * 2");
  await verdict(page, "each", "proved");
  await page.locator(".run:not([data-stale]) .output", { hasText: "6" }).waitFor();
});

test("a folder is dropped or chosen, gives only its program's files, and is downloaded as it came", async (t) => {
  const folder = join(await scratch(t), "fair");
  const program = { "app.ig": APP.replaceAll("\n", "\r\n"), "lib/share.ig": LIB, "lib/empty.ig": "" };
  const others = { ".env": "SECRET=1", "README.md": "# Fair", ".git/x.ig": "", "node_modules/y/z.ig": "" };
  for (const [path, text] of Object.entries({ ...program, ...others })) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
  const page = await visit(t, "play/");
  const opens = async (give) => {
    await page.getByLabel("Example or draft").selectOption({ label: "Blank page" });
    await give();
    await verdict(page, "each", "refuted");
    assert.deepEqual(await tabs(page), ["app.ig", "lib/empty.ig", "lib/share.ig"]);
  };
  const browser = await page.context().newCDPSession(page);
  await opens(async () => {
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await browser.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data });
    }
  });
  const { buffer, name, files } = await downloaded(page);
  assert.deepEqual(files, program);
  await opens(() => page.locator('[data-part="program-folder"]').setInputFiles(folder));
  const choose = (chosen) => page.locator('[data-part="program-file"]').setInputFiles(chosen);
  await opens(() => choose({ name, mimeType: "", buffer }));
  assert.equal(await page.locator('option[value^="draft="]').count(), 1);

  await choose(Array.from({ length: 1001 }, (_, i) => ({ name: `${i}.ig`, mimeType: "", buffer: Buffer.from("") })));
  await page.getByRole("alert").filter({ hasText: "limit of 1000 source files" }).waitFor();
  await page.goto(urlOf(linkTo({ ...PROGRAM, modules: { "../../up.ig": "a", "/root.ig": "b", "<b>.ig": "c" } })));
  await tab(page, "<b>.ig").waitFor();
  assert.deepEqual(Object.keys((await downloaded(page)).files), ["app.ig", "_/_/up.ig", "root.ig", "<b>.ig"]);
});

test("every file of a large program gets its own verdicts", async (t) => {
  const module = (i) => `fn same${i}(n: int) -> int\nensures result == n\n{ return n + ${i === 57 ? 1 : 0} }`;
  const modules = Object.fromEntries(Array.from({ length: 60 }, (_, i) => [`m${i}.ig`, module(i)]));
  const page = await visit(t, linkTo({ ...PROGRAM, modules: { ...modules, ...PROGRAM.modules } }));
  const summary = page.locator('[data-part="summary"]', { hasText: "in 62 files" });
  assert.match(await summary.textContent(), /^2 counterexamples, 59 proved/);
  await page
    .getByRole("tab")
    .filter({ has: page.locator('[data-mark="refuted"]') })
    .last()
    .click();
  await verdict(page.locator('[data-file="m57.ig"]'), "same57", "refuted");
});

test("proviso.js reads the modules that it is given, and no others", async (t) => {
  const page = await visitWithEngine(t);
  const call = (method, request) =>
    page.evaluate(([name, fields]) => window.engine[name](fields).catch(String), [method, request]);
  const status = async (request) => (await call("verify", request)).files[0].functions[0].status;
  assert.equal(await status(PROGRAM), "refuted");
  assert.equal(await status({ ...PROGRAM, path: undefined }), "refuted");
  assert.equal(await status({ ...PROGRAM, modules: undefined, files: PROGRAM.modules }), "unknown");
  const calor = "§M{m1:App}\n§F{f1:Twice:pub} (i32:x) -> i32\n  §S (== result 2)\n  §R (* 2 §C{One} §/C)\n";
  const modules = { "lib.calr": "§M{m2:Lib}\n§F{f2:One:pub} () -> i32\n  §R 1\n" };
  assert.equal(await status({ source: calor, dialect: "calor", modules }), "proved");
  assert.equal((await call("run", PROGRAM)).output, "3\n");
  assert.equal(await call("verify", { ...PROGRAM, modules: [LIB] }), "TypeError: modules must be an object");
});

test("a book's fence and an embed each show several files, and keep an edit to any", async (t) => {
  const fence = `~~~ingle live\nexpect: {each: refuted}\n--- app.ig\n${APP}\n--- lib/share.ig\n${LIB}\n~~~`;
  const site = await buildBook(t, { "index.md": `# Fair\n\n${fence}\n` });
  const embed = `<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="data:,">
    <script src="embed.js"></script><proviso-example><script type="text/plain" data-path="app.ig">${APP}</script>
    <script type="text/plain" data-path="lib/share.ig">${LIB}</script></proviso-example>`;
  await writeFile(join(site, "host.html"), embed);
  const root = await startHost(t, (request, response) => serveFile(site, "/", request, response));
  const page = await visit(t, root);
  for (const [path, scope] of [
    ["", page],
    ["host.html", page.locator("iframe").contentFrame()],
  ]) {
    await page.goto(root + path);
    await verdict(scope, "each", "refuted");
    await tab(scope, "lib/share.ig").click();
    await pasteOver(scope, LIB.replace("total / parts", "total"));
    await page.reload();
    await verdict(scope, "each", "proved");
    await press(scope, "Reset");
    await verdict(scope, "each", "refuted");
  }
});
