import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  editorText,
  linkTo,
  PHONE,
  pasteOver,
  press,
  startHost,
  urlOf,
  verdict,
  visit,
} from "./harness.js";

const BELOW = "fn below(x: int) -> int\nrequires x > 0\nensures result <x\n{\n    return x - 1\n}";
const indented = (text) => `\n${text.replace(/^/gm, "      ")}\n    `;

/** Opens a page of another origin that has the script and this markup. */
async function hostPage(t, markup, options) {
  const url = await startHost(t, (_, response) => {
    response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" });
    response.end(`<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="data:,">
      <script src="${urlOf("embed.js")}"></script><body>${markup}`);
  });
  return visit(t, url, { viewport: { width: 900, height: 2400 }, ...options });
}

function embedded(page, index = 0) {
  return page.locator("proviso-example iframe").nth(index).contentFrame();
}

async function fits(page, index = 0) {
  const frame = await (await page.locator("proviso-example iframe").nth(index).elementHandle()).contentFrame();
  await frame.waitForFunction(() => innerHeight === Math.ceil(document.body.getBoundingClientRect().height));
  return frame.evaluate(() => innerHeight);
}

function blockStorage(page) {
  return page.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches"])
      Object.defineProperty(window, name, { get });
  });
}

test("one script puts several examples on a page of another origin, with storage blocked", async (t) => {
  const link = urlOf(linkTo({ source: BELOW.replace("- 1", "+ 0"), dialect: "ingle" }));
  const page = await hostPage(
    t,
    `<proviso-example><script type="text/plain">${indented(BELOW)}</script></proviso-example>
     <proviso-example dialect="ingle">${indented(BELOW.replace("<", "&lt;"))}</proviso-example>
     <proviso-example example="dbl.ig" trap="positive-only"></proviso-example>
     <proviso-example link="${link}">For readers without <b>JavaScript</b></proviso-example>`,
    { prepare: blockStorage },
  );
  for (const index of [0, 1]) {
    await verdict(embedded(page, index), "below", "proved");
    assert.equal(await editorText(embedded(page, index)), BELOW);
  }
  await verdict(embedded(page, 2), "dbl", "proved");
  await embedded(page, 2).getByRole("switch", { checked: true }).click();
  await verdict(embedded(page, 2), "dbl", "refuted");
  await verdict(embedded(page, 3), "below", "refuted");
  for (const index of [0, 1, 2, 3]) await fits(page, index);
});

test("an example follows its contents, its attributes and its host's theme", async (t) => {
  const markup = `<proviso-example link="${linkTo({ source: BELOW, dialect: "ingle" }).split("#")[1]}"></proviso-example>`;
  const page = await hostPage(t, markup, { viewport: PHONE });
  const frame = embedded(page);
  await verdict(frame, "below", "proved");
  const height = await fits(page);
  await pasteOver(frame, BELOW.replace("- 1", "+ 0\n\n\n"));
  await verdict(frame, "below", "refuted");
  assert.ok((await fits(page)) > height);

  await page.evaluate(() => Object.assign(document.body.style, { color: "oklch(0.95 0 0)", background: "black" }));
  await frame.locator('html[data-theme="dark"]').waitFor();
  const [playground] = await Promise.all([page.context().waitForEvent("page"), press(frame, "Open in playground")]);
  await verdict(playground, "below", "refuted");
  await playground.close();
  await press(frame, "Reset");
  await verdict(frame, "below", "proved");
  assert.equal(await fits(page), height);

  await page.locator("proviso-example").evaluate((element) => element.setAttribute("example", "dbl.ig"));
  await verdict(frame, "dbl", "refuted");
  await page.locator("proviso-example").evaluate((element) => document.body.prepend(element));
  await verdict(frame, "dbl", "refuted");
});

test("Share's HTML plays a counterexample's tape against its call, at the full width of a flex column", async (t) => {
  const source = `import std/clock (now)
func elapsed(started: int) -> int ! {Clock} requires { started >= 0 } ensures { result >= 0 } { now() - started }`;
  const playground = await visit(t, linkTo({ source, dialect: "ailang" }));
  await verdict(playground, "elapsed", "refuted");
  await press(playground, "Share");
  await playground.getByRole("dialog").waitFor();
  const html = await playground.getByLabel("Embed", { exact: true }).inputValue();
  const column = "display: flex; flex-direction: column; align-items: center; width: 700px";
  const page = await hostPage(t, `<div style="${column}">${html}</div>`);
  assert.match(await embedded(page).locator(".run").innerText(), /elapsed\(\d+\) from a tape.*STOPPED.*result >= 0/s);
  assert.equal((await page.locator("iframe").boundingBox()).width, 700);
});

test("an author's mistakes are named, and a mangled program is never verified", async (t) => {
  const mistakes = [
    ['example="none.ig">', /no example called “none.ig”/],
    ['example="dbl.ig" trap="none">', /no trap called “none”/],
    ['link="v1.AAAA">', /damaged/],
    ['dialect="cobol">x', /must be ailang, ingle or calor/],
    [">", /nothing to show/],
  ];
  const markup = mistakes.map(([rest]) => `<proviso-example ${rest}</proviso-example>`).join("");
  const page = await hostPage(t, `${markup}<proviso-example>${BELOW}</proviso-example><p>The rest of the page</p>`);
  for (const [index, [, message]] of mistakes.entries()) {
    assert.match(await embedded(page, index).getByRole("alert").filter({ hasText: /./ }).innerText(), message);
  }
  assert.match(await page.getByRole("alert").innerText(), /HTML took “<x” in this program for a tag/);
  assert.equal(await page.locator("iframe").count(), mistakes.length);
  assert.ok(await page.getByText("The rest of the page").isVisible());
});

test("each side heeds only the other's window", async (t) => {
  const page = await hostPage(t, '<proviso-example example="dbl.ig"></proviso-example>'.repeat(2));
  for (const index of [0, 1]) await verdict(embedded(page, index), "dbl", "refuted");
  const height = await fits(page);
  const [first, second] = await Promise.all(
    (await page.locator("iframe").elementHandles()).map((handle) => handle.contentFrame()),
  );
  await second.evaluate(() => parent.postMessage({ proviso: 1, height: 7 }, "*"));
  await second.waitForFunction(() => innerHeight === 7);
  assert.equal(await first.evaluate(() => innerHeight), height);
  await first.evaluate(async () => {
    postMessage({ proviso: 1, order: {}, theme: "dark" });
    await new Promise((resolve) => addEventListener("message", resolve));
  });
  assert.equal(await first.locator("html").getAttribute("data-theme"), "light");
});

test("the frame's page works from its address alone", async (t) => {
  const page = await visit(t, "embed/#example=dbl.ig&trap=positive-only", { viewport: PHONE });
  await verdict(page, "dbl", "proved");
  await assertAccessible(page);
});
