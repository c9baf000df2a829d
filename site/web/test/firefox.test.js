// Playwright can drive only its own build of Firefox, so this goes through Puppeteer.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { fieldsOf, linkTo, serveFile, siteFolder, startHost } from "./harness.js";

const TIMEOUT_MS = 90_000;
const onPath = (name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
const executablePath =
  process.env.PROVISO_FIREFOX ||
  [...onPath("firefox-esr"), ...onPath("firefox"), "/Applications/Firefox.app/Contents/MacOS/firefox"].find(existsSync);
const skip = !executablePath && "there is no Firefox on PATH: install one, or set PROVISO_FIREFOX to its path";

function verdict(page, name, status) {
  return page.waitForSelector(`[data-function="${name}"][data-status="${status}"]:not([data-stale])`);
}

test("in Firefox, typing changes the verdict and is kept, and the site works offline, with several files", {
  skip,
}, async (t) => {
  let isOnline = true;
  const root = await startHost(t, (request, response) =>
    isOnline ? serveFile(siteFolder, "/book/", request, response) : request.socket.destroy(),
  );
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: TIMEOUT_MS });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(TIMEOUT_MS);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));

  await page.goto(`${root}book/`);
  await verdict(page, "safeSub", "refuted");
  await page.click(".cm-line:nth-last-child(2)");
  await page.keyboard.press("End");
  await page.keyboard.type(" + b");
  await verdict(page, "safeSub", "proved");

  await page.reload();
  await verdict(page, "safeSub", "proved");

  await page.waitForSelector('[data-part="offline"]:not([hidden])');
  isOnline = false;
  await page.goto(`${root}book/play/#example=dbl.ig`);
  await verdict(page, "dbl", "refuted");
  const source = "import lib (half)\nfunc each(n: int) -> int ensures { result >= 0 } { half(n) }";
  const modules = { "lib.ail": "module lib\nexport func half(n: int) -> int { n / 2 }" };
  await page.goto(`${root}book/${linkTo({ source, dialect: "ailang", modules })}`);
  await verdict(page, "each", "refuted");
  await page.click('[role="tab"]:last-child');
  await page.click('[data-action="delete-file"]');
  await verdict(page, "each", "unknown");
  await page.click('[data-action="share"]');
  await page.waitForSelector("dialog[open]");
  assert.equal(fieldsOf(await page.$eval("#share-long", (field) => field.value)).source, source);
  assert.deepEqual(errors, []);
});
