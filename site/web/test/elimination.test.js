import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, PHONE, press, visit } from "./harness.js";

async function openPicture(t, name, options) {
  const page = await visit(t, "prove/", options);
  const picture = page.getByRole("group", { name: `Picture: ${name}` });
  await picture.scrollIntoViewIfNeeded();
  return { page, picture, steps: picture.getByRole("list", { name: "Steps" }) };
}

const shapes = (picture, kind) => picture.locator(`[data-kind="${kind}"]`).count();

test("the finished picture and its steps are there without scripts", async (t) => {
  const { picture, steps } = await openPicture(t, "The trip and its shadow", { javaScriptEnabled: false });
  assert.match(await steps.innerText(), /x <= 2y <= 18 - 2x.*runs from 2 to 6/s);
  assert.equal(await shapes(picture, "shade"), 1);
  assert.equal(await picture.getByRole("button").count(), 0);
});

test("the keyboard steps to the shadow, and the engine redraws each change", async (t) => {
  const { page, picture, steps } = await openPicture(t, "The trip and its shadow");
  await picture.getByRole("button", { name: "Next" }).focus();
  assert.equal(await shapes(picture, "shade"), 0);
  for (let i = 0; i < 8; i++) await page.keyboard.press("Enter");
  assert.match(await picture.getByRole("status").textContent(), /^Step 5 of 5\. Some whole point meets/);
  assert.equal(await shapes(picture, "shade"), 1);

  await picture.getByRole("checkbox", { name: "Use inequality 4" }).press("Space");
  await steps.getByText("0 >= 1").waitFor();
  assert.equal(await shapes(picture, "region"), 0);

  await picture.getByRole("textbox", { name: "Inequality 3" }).fill("x + y <= 11");
  await steps.getByText("x = 7").waitFor();
  await picture.getByLabel("Eliminate").selectOption("x");
  await steps.getByText("The shadow on the y axis").waitFor();

  await press(picture, "Reset");
  assert.equal(await picture.getByRole("textbox", { name: "Inequality 3" }).inputValue(), "x + y <= 9");
  assert.equal(await steps.getByRole("listitem").count(), 1);
});

test("on a phone, a shadow can have no whole point, and a bad line is named", async (t) => {
  const { page, picture, steps } = await openPicture(t, "A shadow with a hole", { viewport: PHONE });
  await press(picture, "All steps");
  assert.equal(await shapes(picture, "hole"), 1);
  await picture.getByRole("checkbox", { name: "Use inequality 4" }).check();
  await steps.getByText("no whole point meets").waitFor();
  assert.deepEqual([await shapes(picture, "shade"), await shapes(picture, "point")], [1, 0]);

  await press(picture, "Add a line");
  await page.keyboard.type("<b>x</b>");
  await picture.getByText("Line 5 can't be read").waitFor();
  assert.equal(await picture.getByRole("textbox", { name: "Inequality 5" }).getAttribute("aria-invalid"), "true");
  assert.ok(await picture.evaluate((root) => root.scrollWidth <= root.clientWidth));
  await assertAccessible(page);
});
