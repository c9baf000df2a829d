// What the tests of exercises have in common.

import assert from "node:assert/strict";
import { editorText, pasteOver, press } from "./harness.js";

/** Scrolls to an exercise, and waits for its script. */
export async function exercise(scope, id) {
  const root = scope.locator(`[data-exercise="${id}"]`);
  await root.scrollIntoViewIfNeeded();
  await scope.locator(`[data-exercise="${id}"][data-ready]`).waitFor();
  return root;
}

/** Presses Check, and gives the text of each check that failed or is not proved. */
export async function check(root) {
  await press(root, "Check");
  await root.locator("xpath=self::*[@data-result]").waitFor();
  const failed = await root.locator('[data-outcome="failed"]').allTextContents();
  const unproved = await root.locator('[data-outcome="unproved"]').allTextContents();
  const ifNoneFailed = unproved.length > 0 ? "unproved" : "passed";
  assert.equal(await root.getAttribute("data-result"), failed.length > 0 ? "failed" : ifNoneFailed);
  return [...failed, ...unproved];
}

export async function edit(root, find, replacement) {
  const text = await editorText(root);
  assert.ok(text.includes(find), text);
  await pasteOver(root, text.replace(find, replacement));
}

export function unfold(root, name) {
  return root.locator("summary", { hasText: name }).click();
}

export function callBox(root) {
  return root.getByRole("textbox", { name: "Your call" });
}
