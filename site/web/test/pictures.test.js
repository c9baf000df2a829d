import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  buildBook,
  fieldsOf,
  linkTo,
  PHONE,
  press,
  serveFile,
  sharedLink,
  startHost,
  verdict,
  visit,
} from "./harness.js";

const PEAK = `fn peak(xs: [int]) -> int
    requires xs.len() > 0
{
    var at = 0
    for i in 1..xs.len() {
        //@ invariant 0 <= at && at < i
        //@ invariant forall k: 0..i => xs[k] <= xs[at]
        if xs[i] > xs[at] { at = i }
    }
    return at
}`;
const MISTAKE = ["xs[i] > xs[at]", "xs[i] > xs[at] && i != 2"];

const TREES = `type Tree = Leaf | Node(Tree, string, Tree)
func size(t: Tree) -> int = match t { Leaf => 0, Node(l, _, r) => size(l) + 1 + size(r) }
func flip(t: Tree) -> Tree = match t { Leaf => Leaf, Node(l, v, r) => Node(flip(r), v, flip(l)) }
func twice(t: Tree) -> bool ensures { flip(flip(t)) == t } { true }
func full(n: int) -> Tree = if n <= 0 then Leaf else { let t = full(n - 1); Node(t, "x", t) }`;

async function stepThrough(page, call) {
  await page.getByLabel("Call to run").fill(call);
  await page.keyboard.press("Enter");
  await press(page.locator(".run", { hasText: call.slice(0, 20) }), "Step through");
  await page.locator(".step").waitFor();
}

function labelOf(scope) {
  return scope.locator(".picture").getByRole("img").first().getAttribute("aria-label");
}

function cellsWith(page, selector) {
  return page.locator(`.picture .cell${selector}`).evaluateAll((cells) => cells.map((cell) => cell.dataset.at));
}

function fitsAcross(page) {
  return page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll(".picture")].every((e) => e.scrollWidth <= e.clientWidth),
  );
}

test("an array has its indexes, an invariant's range and the cell that breaks it, and keeps still", async (t) => {
  const page = await visit(t, linkTo({ source: PEAK.replace(...MISTAKE), dialect: "ingle" }), { viewport: PHONE });
  await stepThrough(page, "peak([3, 1, 4, 1, 5])");
  assert.deepEqual(await page.locator(".picture .value").allTextContents(), ["3", "1", "1", "5", "4"]);
  assert.deepEqual((await cellsWith(page, ":has(.shade)")).sort(), ["0", "1", "2"]);
  assert.deepEqual(await cellsWith(page, '[data-marked="breaks"]'), ["2"]);
  const centreOf = async (selector) => {
    const { x, width } = await page.locator(selector).boundingBox();
    return Math.round(x + width / 2);
  };
  assert.equal(await centreOf('[data-name="i"] .head'), await centreOf('[data-at="3"] .ground'));
  const words = [
    "xs is an array of 5 elements: [3, 1, 4, 1, 5].",
    "at is at position 0.",
    "i is at position 3.",
    "invariant forall k: 0..i => xs[k] <= xs[at] is false, over positions 0 to 2 (k).",
    "Position 0 was just read.",
    "Position 2 breaks the clause.",
  ];
  assert.match(await page.locator(".step").innerText(), /For k = 2/);
  await assertAccessible(page);
  await page.getByRole("button", { name: "As text" }).press("Enter");
  assert.deepEqual((await page.locator(".picture-text li").allTextContents()).sort(), words.sort());
  await page.keyboard.press("Enter");

  const places = await page.evaluate(() => {
    const seen = new Set();
    const place = (selector) => {
      const { left, top } = document.querySelector(selector).getBoundingClientRect();
      return [left, top + scrollY];
    };
    for (const slider = document.querySelector(".step-controls input"); slider.value !== "0"; ) {
      document.querySelector('[data-shape="back"]').click();
      seen.add(String([place('[data-at="0"] .ground'), place(".step")]));
    }
    return seen.size;
  });
  assert.equal(places, 1);
  await page.keyboard.press("Escape");

  await stepThrough(page, `peak([${Array.from({ length: 40 }, (_, i) => (i === 2 ? 0 : 1000 + i)).join(", ")}])`);
  await page.getByRole("slider").fill("150");
  await page.locator(".snapshot:not([aria-busy])").waitFor();
  const at = (await labelOf(page)).match(/ i is at position (\d+)/)[1];
  const shown = await cellsWith(page, "[data-at]");
  assert.ok(shown.length < 12 && ["0", at, "39"].every((cell) => shown.includes(cell)), String(shown));
  assert.ok(await fitsAcross(page));
});

test("a recursion walks through its tree, whose text stays text, and an induction is a tree of cases", async (t) => {
  const page = await visit(t, linkTo({ source: TREES, dialect: "ailang" }), { viewport: PHONE });
  await stepThrough(page, 'size(Node(Node(Leaf, "<b>`a`", Leaf), "m", Leaf))');
  while (!(await page.locator(".step").innerText()).includes("Calls size(Leaf)")) await press(page, "Step forward");
  assert.equal(
    await labelOf(page),
    't, in the caller size, is a tree, with each node\'s children in brackets: "m" ("<b>`a`" (Leaf, Leaf), Leaf). ' +
      "t is at the node Leaf (left, left).",
  );
  assert.deepEqual(await page.locator(".picture .value").allTextContents(), ['"m"', '"<b>`a`"']);

  const card = await verdict(page, "twice", "proved");
  await card.getByText("Why?").click();
  const step = card.locator("summary.case", { hasText: "inductive step" }).last();
  await step.waitFor();
  assert.match(await card.locator("summary.case", { hasText: "base case" }).last().innerText(), /t == Leaf/);
  if (!(await step.evaluate((summary) => summary.parentElement.open))) await step.press("Enter");
  await card.locator('[data-role="hypothesis"]').first().waitFor();
  await assertAccessible(page);

  await stepThrough(page, "full(9)");
  await press(page, "Last step");
  await page.locator(".picture .folded").first().waitFor();
  assert.ok(await fitsAcross(page));
});

test("a fence opens on a run that follows its switches, and its link keeps the search off", async (t) => {
  const header = `search: false
step: peak([3, 1, 4])
at: 6
expect: {peak: proved}
traps:
  - name: skip
    title: Skip one
    edits: [{find: "${MISTAKE[0]} {", replace: "${MISTAKE[1]} {"}]
    expect: {peak: refuted}`;
  const folder = await buildBook(t, {
    "index.md": `# A course\n\n\`\`\`ingle live\n${header}\n---\n${PEAK}\n\`\`\`\n`,
  });
  const page = await visit(t, await startHost(t, (request, response) => serveFile(folder, "/", request, response)));
  await page.locator(".step", { hasText: "invariant forall" }).waitFor();
  assert.match(await labelOf(page), /holds, over position 0 /);
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "BODY");
  await page.getByRole("switch", { name: "Skip one" }).click();
  await page.locator('.picture [data-marked="breaks"]').first().waitFor();
  await press(page, "Close the steps");
  await press(page, "Show a run");
  await page.locator(".picture").waitFor();

  await press(page, "Open in playground");
  await page.waitForURL(/play/);
  await verdict(page, "peak", "refuted");
  assert.equal(fieldsOf(await sharedLink(page)).search, false);
  await page.getByLabel("Find invariants and lemmas").check();
  assert.equal(fieldsOf(await sharedLink(page)).search, undefined);
});
