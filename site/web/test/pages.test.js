import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { test } from "node:test";
import {
  assertAccessible,
  buildBook,
  PHONE,
  pasteOver,
  press,
  proviso,
  serveFile,
  siteFolder,
  startHost,
  verdict,
  visit,
} from "./harness.js";

test("the home page shows the loop in a phone's first screen", async (t) => {
  const page = await visit(t, "", { viewport: PHONE });
  const call = await (await verdict(page, "safeSub", "refuted")).locator(".call").boundingBox();
  assert.ok(call.y + call.height <= PHONE.height, `the counterexample ends at ${call.y + call.height}px`);
  await page.getByRole("switch").click();
  await verdict(page, "safeSub", "proved");
  await press(page, "Open in playground");
  await page.waitForURL(/play\/#v1\./);
  await verdict(page, "safeSub", "proved");
});

test("a chapter's examples are live, and share one engine", async (t) => {
  const page = await visit(t, "first-contract/");
  await verdict(page, "safeSub", "proved");
  const second = page.getByRole("group", { name: "Asking more of the caller" });
  await second.scrollIntoViewIfNeeded();
  await second.getByRole("switch").click();
  await verdict(second, "payFee", "proved");
  await press(second, "Reset");
  await verdict(second, "payFee", "refuted");
  assert.equal(page.workers().length, 1);
});

test("verdicts can be read without JavaScript", async (t) => {
  const page = await visit(t, "first-contract/", { javaScriptEnabled: false });
  const shown = page.locator('[data-function="payFee"][data-status="refuted"][data-stale]');
  assert.match(await shown.innerText(), /COUNTEREXAMPLE.*payFee\(0\)/s);
  assert.equal(await page.getByRole("button").count(), 0);
});

test("an engine that can't be fetched is reported, and tried again", async (t) => {
  const prepare = (fresh) => fresh.route("**/*.wasm.gz", (route) => route.abort(), { times: 1 });
  const page = await visit(t, "play/", { prepare, expectErrors: true });
  await page.locator('[data-part="summary"]', { hasText: "could not be loaded" }).waitFor();
  await press(page, "Verify");
  await verdict(page, "safeSub", "proved");
});

test("the keyboard can leave the editor, and the theme is remembered", async (t) => {
  const page = await visit(t, "play/", { colorScheme: "light" });
  await page.getByRole("textbox", { name: "Program" }).press("Tab");
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Results");
  await page.getByRole("button", { name: "Dark theme", pressed: false }).press("Enter");
  await page.reload();
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
});

test("a page that opens with an example asks for the engine at once, and for no file twice", async (t) => {
  const asked = [];
  let hasScripts = false;
  const root = await startHost(t, (request, response) => {
    asked.push(request.url);
    if (!hasScripts && request.url.endsWith(".js")) return response.writeHead(404).end();
    return serveFile(siteFolder, "/", request, response);
  });
  let engineAsked;
  const prepare = (fresh) => {
    engineAsked = fresh.waitForRequest(/\.wasm\.gz$/);
  };
  await visit(t, root, { prepare, expectErrors: true });
  await engineAsked;
  hasScripts = true;
  for (const address of ["", "play/"]) {
    asked.length = 0;
    await (await visit(t, root + address)).locator("[data-function]:not([data-stale])").first().waitFor();
    const scripts = asked.filter((url) => /\.(js|wasm)$/.test(url));
    assert.deepEqual(scripts, [...new Set(scripts)]);
  }
  asked.length = 0;
  await visit(t, `${root}contents/`);
  assert.deepEqual(
    asked.filter((url) => /\.(wasm|json)$/.test(url)),
    [],
  );
});

test("the policy refuses inline script and style, and the editor has its styles all the same", async (t) => {
  const page = await visit(t, "", { expectErrors: true });
  await verdict(page, "safeSub", "refuted");
  assert.equal(await page.locator(".cm-scroller").evaluate((each) => getComputedStyle(each).display), "flex");
  await assert.rejects(page.addStyleTag({ content: "main { display: none }" }), /Content Security Policy/);
  await page.addScriptTag({ content: "window.hasRun = true" }).catch(() => {});
  assert.equal(await page.evaluate(() => window.hasRun), undefined);
});

test("a listing can be copied", async (t) => {
  const page = await visit(t, "reference/embedding/", { permissions: ["clipboard-read", "clipboard-write"] });
  const listing = page.locator(".listing").first();
  await press(listing, "Copy");
  await listing.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await listing.locator("code").textContent());
});

test("no line of an example is cut off on a phone", async (t) => {
  const page = await visit(t, "deep-dives/escalation-guard/", { viewport: PHONE });
  const scroller = page.locator(".cm-scroller").first();
  assert.equal(await scroller.evaluate((each) => each.scrollWidth - each.clientWidth), 0);
});

test("the contents lead to a page and its headings, on a phone and beside the text", async (t) => {
  const page = await visit(t, "contents/", { viewport: PHONE });
  await page.getByRole("link", { name: "Writing a book" }).click();
  await page.getByText("On this page").click();
  await page.getByRole("main").getByRole("list").getByRole("link", { name: "Publishing" }).click();
  assert.equal(await page.locator(":target").innerText(), "Publishing");
  await page.setViewportSize({ width: 1280, height: 500 });
  await page.getByRole("heading", { name: "Live examples", exact: true }).getByRole("link").click();
  await page.waitForURL(/#live-examples$/);
  await page.getByRole("navigation", { name: "Contents" }).locator(".reading", { hasText: "Live examples" }).waitFor();
});

test("the playground passes axe with every kind of result showing", async (t) => {
  const page = await visit(t, "play/#example=dice.ig");
  await page.locator(".run").waitFor();
  await pasteOver(
    page,
    `fn good(x: int) -> int\nrequires x > 0\nensures result > x\n{ return x + x }
fn bad(x: int) -> int\nensures result > 0\n{ return x }
fn empty(x: int) -> int\nrequires x < x\n{ return x }
fn broken(x: int) -> int\nensures result > 0\n{ return y }
fn risky(x: int) -> int { return 1 / x }`,
  );
  await (await verdict(page, "good", "proved")).getByText("Why?").click();
  await page.locator(".proof").first().waitFor();
  await assertAccessible(page);
  await press(page, "Share");
  await page.getByRole("dialog").waitFor();
  await assertAccessible(page);
});

test("another author's book is live, fits a phone and passes axe", async (t) => {
  const callouts = ["NOTE", "TIP", "IMPORTANT", "WARNING"].map((kind) => `> [!${kind}]\n> With \`code\`.\n\n`).join("");
  const site = await buildBook(t, {
    "README.md": "# Contracts for people who would rather be doing something else\n\n[Begin](1-start.md)",
    "1-start.md": `# Start\n\nNoted[^1].\n\n~~~example\nfile: dbl.ig\n~~~\n\n${callouts}[^1]: The note.`,
  });
  const root = await startHost(t, (request, response) => serveFile(site, "/theirs/", request, response));
  const page = await visit(t, `${root}theirs/`, { viewport: PHONE });
  await page.getByRole("link", { name: "Begin" }).click();
  await verdict(page, "dbl", "refuted");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  assert.ok((await page.getByRole("banner").boundingBox()).height < 64);
  await assertAccessible(page);
});

test("proviso build gives each fault a line of its own", async (t) => {
  const stderr = /^proviso: book.a\.md:2: broken link.*\nproviso: book.a\.md:3: .*declared "proved".*\n$/;
  const fence = "~~~ingle live\nexpect: {f: proved}\n---\nfn f(x: int) -> int\nensures result > x\n{ return x }\n~~~\n";
  await assert.rejects(buildBook(t, { "a.md": `# A\n[b](b.md)\n${fence}` }), { code: 2, stderr });
});

test("proviso serve gives a working site, and its 404 page at any depth", async (t) => {
  const server = spawn(proviso, ["serve", "--addr", "127.0.0.1:0"], { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  let root;
  for await (const line of createInterface(server.stdout)) {
    root = line.match(/http:\/\/127\.0\.0\.1:\d+\//)?.[0];
    if (root) break;
  }
  const page = await visit(t, `${root}no/such/page`, { expectErrors: true });
  await page.getByRole("heading", { name: "Page not found" }).waitFor();
  await assertAccessible(page);
  await page.getByRole("main").getByRole("link", { name: "playground" }).click();
  await verdict(page, "safeSub", "proved");
  await page.goto(`${root}first-contract/`);
  await verdict(page, "safeSub", "proved");
  await assertAccessible(page);
});
