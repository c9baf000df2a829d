// Serves dist/site from a sub-path, as the plainest of static hosts would, and opens it in Chromium.
// `make test-browser` builds the site and finds the browser.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { chromium } from "playwright-core";

export const repository = fileURLToPath(new URL("../../../", import.meta.url));
export const siteFolder = join(repository, "dist", "site");
export const proviso = join(repository, "bin", "proviso");

export const PHONE = { width: 375, height: 667 };

const axeSource = await readFile(new URL("../node_modules/axe-core/axe.min.js", import.meta.url), "utf8");

const SUB_PATH = "/some/sub-path/";
// The wasm's type is left out, as many hosts leave it.
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Answers from a folder that stands at a path. */
export async function serveFile(folder, subPath, request, response) {
  const path = decodeURIComponent(new URL(request.url, "http://host").pathname).replace(/\/$/, "/index.html");
  const body =
    path.startsWith(subPath) && (await readFile(join(folder, path.slice(subPath.length))).catch(() => false));
  response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" });
  response.end(body || "");
}

/** The browser contexts that each test has opened. */
const contexts = new WeakMap();

/** Starts another origin for the length of a test, and gives its URL. */
export async function startHost(t, answer) {
  const server = createServer(answer);
  await once(server.listen(0, "127.0.0.1"), "listening");
  // A page that outlives its host logs the requests that fail, so the pages go first.
  t.after(async () => {
    await Promise.all((contexts.get(t) ?? []).map((context) => context.close()));
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}/`;
}

const host = createServer((request, response) => serveFile(siteFolder, SUB_PATH, request, response));
let browser;

before(async () => {
  assert.ok(process.env.PROVISO_BROWSER, "run these tests with `make test-browser`, or set PROVISO_BROWSER");
  await once(host.listen(0, "127.0.0.1"), "listening");
  browser = await chromium.launch({ executablePath: process.env.PROVISO_BROWSER, args: BROWSER_FLAGS });
});

after(async () => {
  await browser?.close();
  host.close();
});

export function urlOf(path) {
  return new URL(path, `http://127.0.0.1:${host.address().port}${SUB_PATH}`).href;
}

/**
 * Opens a page with storage of its own. The test fails if the page throws, logs an error (a breach of
 * its security policy is one), or asks for anything outside the site. `prepare` runs before it loads.
 * The site is not kept for offline use unless `serviceWorkers` is "allow".
 */
export async function visit(t, path, { prepare, expectErrors = false, ...options } = {}) {
  const context = await browser.newContext({ serviceWorkers: "block", ...options });
  contexts.set(t, [...(contexts.get(t) ?? []), context]);
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const url = urlOf(path);
  const inside = url.startsWith(urlOf("")) ? [urlOf("")] : [urlOf(""), `${new URL(url).origin}/`];
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && !expectErrors && faults.push(message.text()));
  page.on(
    "request",
    (request) => inside.some((root) => request.url().startsWith(root)) || faults.push(`asked for ${request.url()}`),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await prepare?.(page);
  await page.goto(url);
  return page;
}

/** Opens a page that has no example, with an engine from proviso.js as `window.engine`. */
export async function visitWithEngine(t, options) {
  const page = await visit(t, "contents/", options);
  await page.evaluate(async (url) => {
    window.engine = await (await import(url)).load();
  }, urlOf("proviso.js"));
  return page;
}

/** Waits for a function's verdict on the present text. */
export async function verdict(scope, name, status) {
  const found = scope.locator(`[data-function="${name}"]:not([data-stale])`).first();
  await found.waitFor();
  assert.equal(await found.getAttribute("data-status"), status, await found.innerText());
  return found;
}

export function press(scope, name) {
  return scope.getByRole("button", { name, exact: true }).click();
}

export async function editorText(page) {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

/** Selects, by keyboard, the line that holds some text, up to its indentation. */
export async function selectLine(page, text) {
  await page.locator(".cm-line", { hasText: text }).first().click();
  await page.keyboard.press("End");
  await page.keyboard.press("Shift+Home");
}

export async function pasteOver(page, text) {
  const editor = page.getByRole("textbox", { name: "Program" });
  await editor.press("ControlOrMeta+a");
  await editor.evaluate((element, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** A permalink, made without the site's own code. */
export function linkTo(fields) {
  const json = typeof fields === "string" ? fields : JSON.stringify(fields);
  return `play/#v1.${deflateRawSync(json).toString("base64url")}`;
}

export function readExample(file) {
  return readFile(join(repository, "examples", file), "utf8");
}

/** Runs axe in both themes. Only contrast can differ between them. */
export async function assertAccessible(page) {
  await page.evaluate(axeSource);
  for (const [colorScheme, options] of [
    ["light", {}],
    ["dark", { runOnly: ["color-contrast"] }],
  ]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate((given) => axe.run({ ...given, resultTypes: ["violations"] }), options);
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)}`));
    assert.deepEqual(found, [], `${page.url()} in ${colorScheme}`);
  }
}

/** Builds a book from its files' names and contents, and gives the folder of its site. */
export async function buildBook(t, files) {
  const folder = await mkdtemp(join(tmpdir(), "proviso-book-"));
  t.after(() => rm(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, "book", name)), { recursive: true });
    await writeFile(join(folder, "book", name), text);
  }
  await promisify(execFile)(proviso, ["build", "--out", "site", "book"], { cwd: folder });
  return join(folder, "site");
}

/** The address of every page of the built site. */
export async function allPages() {
  const names = await readdir(siteFolder, { recursive: true });
  return names.filter((name) => name.endsWith("index.html")).map((name) => name.slice(0, -"index.html".length));
}

/** Opens Share, and gives the permalink. */
export async function sharedLink(page) {
  await press(page, "Share");
  await page.getByRole("dialog").waitFor();
  const url = await page.getByLabel("Permalink").inputValue();
  await press(page, "Close");
  return url;
}

/** What a permalink holds, read without the site's own code. */
export function fieldsOf(url) {
  return JSON.parse(inflateRawSync(Buffer.from(url.match(/\/play\/#v1\.([\w-]+)$/)[1], "base64url")));
}

/** Opens an address in another tab of the same browser. */
export async function secondTab(page, path) {
  const tab = await page.context().newPage();
  await tab.goto(urlOf(path));
  return tab;
}
