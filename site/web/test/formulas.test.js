import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, buildBook, PHONE, serveFile, startHost, visit } from "./harness.js";

const PAGE = String.raw`# Sums

It costs $5 or $6 to learn that $\sum_{i=1}^{n} i = \frac{n(n+1)}{2}$, where $\text{<b>} < n$.

$$
\begin{aligned} (n+1)^3 &= n^3 + 3n^2 + 3n + 1 + 0 + 0 + 0 + 0 + 0 + 0 + 0 \\ &\ge \color{blue}{n^3} \end{aligned}
$$
`;

test("TeX is MathML, with no script and within the page's policy", async (t) => {
  const folder = await buildBook(t, { "index.md": PAGE });
  const host = await startHost(t, (request, response) => serveFile(folder, "/", request, response));
  const page = await visit(t, host, { viewport: PHONE });
  assert.match(await page.locator("main p").first().innerText(), /^It costs \$5 or \$6 to learn/);
  assert.equal(await page.locator("math mfrac").count(), 1);
  assert.equal(await page.locator("main b").count(), 0);
  const blue = page.locator('[data-style*="color"]').first();
  assert.equal(await blue.evaluate((node) => getComputedStyle(node).color), "rgb(0, 0, 255)");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await assertAccessible(page);
});

test("a macro lasts to the end of its page", async (t) => {
  const defines = String.raw`$\newcommand{\len}[1]{|#1|}$ So $\len{x}$.`;
  const building = buildBook(t, { "1-a.md": `# A\n\n${defines}`, "2-b.md": "# B\n\n$y$ and $\\len{y}$" });
  await assert.rejects(building, ({ stderr }) => /^[^\n]*2-b\.md:3: this TeX can't be read: .*\\len.*\n$/.test(stderr));
});

test("bad TeX stops the build at its line", async (t) => {
  const building = buildBook(t, { "index.md": "# A\n\nOne\nand $\\nosuch{x}$.\n\n$\\frac{1$\n" });
  await assert.rejects(building, /index\.md:4: this TeX can't be read: .*\\nosuch.*\n.*index\.md:6: this TeX/);
});
