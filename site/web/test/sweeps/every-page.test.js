import assert from "node:assert/strict";
import { test } from "node:test";
import { allPages, assertAccessible, PHONE, serveFile, siteFolder, startHost, visit } from "../harness.js";

/** Starting the engine is the slow part, so each page is checked with the verdicts from the build. */
function holdEngine(page) {
  return page.addInitScript(() => {
    WebAssembly.compile = WebAssembly.compileStreaming = () => new Promise(() => {});
  });
}

test("every page fits a phone and passes axe in both themes", async (t) => {
  const addresses = await allPages();
  assert.ok(addresses.length >= 15);
  const root = await startHost(t, (request, response) => {
    if (request.url.includes("/assets/")) response.setHeader("Cache-Control", "max-age=3600");
    return request.url.endsWith(".wasm.gz") ? response.end() : serveFile(siteFolder, "/", request, response);
  });
  const page = await visit(t, `${root}contents/`, { viewport: PHONE, prepare: holdEngine });
  for (const address of addresses) {
    await t.test(`/${address}`, async () => {
      await page.goto(root + address);
      await page.evaluate(() => document.fonts.ready);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
      await assertAccessible(page);
    });
  }
});
