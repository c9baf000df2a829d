import assert from "node:assert/strict";
import { test } from "node:test";
import { check, edit, exercise } from "./exercising.js";
import { assertAccessible, PHONE, verdict, visit } from "./harness.js";

test("with the search off, the reader writes the invariant", async (t) => {
  const page = await visit(t, "when-the-proof-stops/", { viewport: PHONE });
  const example = page.getByRole("group", { name: "Live example: Too weak for the goal" });
  await verdict(example, "wheels", "tested");
  const offer = example.getByRole("button", { name: /^Add invariant/ });
  assert.equal(await offer.count(), 0);
  await example.getByText("What the search would add").click();
  await offer.waitFor();
  await edit(example, "total >= 0", "total == i + i + i");
  await example.locator('[data-function="wheels"][data-status="proved"]:not([data-stale])').waitFor();

  const root = await exercise(page, "compound-savings");
  assert.match((await check(root)).join(), /^Not proved: .*saved >= 100 \* month holds on entry/);
  assert.equal(await root.getAttribute("data-result"), "unproved");
  await assertAccessible(page);
  await edit(root, "months >= 0", "months == 0");
  assert.match((await check(root)).join(), /^Failed: .*A requires is assumed/);
  await edit(root, "months == 0", "months >= 0");
  await edit(root, "saved >= 100 * month", "saved >= 100 * month && deposit >= 100 && rise > 0");
  assert.deepEqual(await check(root), []);
});
