// The playground's list of examples and drafts.

import { element, fill } from "../dom";
import { type Draft, draftTitle, listDrafts } from "../drafts/store";
import type { Example } from "../workspace/example";

export const BLANK = "blank";
const UNLISTED = "link";

export const exampleChoice = ({ file }: Example) => `example=${encodeURIComponent(file)}`;
export const draftChoice = ({ id }: Draft) => `draft=${id}`;

/** What is open: one of the choices, or else something that only has a title. */
export type Selection = { choice: string; title?: undefined } | { choice?: undefined; title: string };

export function showChoices(picker: HTMLSelectElement, examples: Example[], { choice, title }: Selection): void {
  const option = (value: string, text: string) => element("option", { value }, text);
  const drafts = listDrafts().map((each) => option(draftChoice(each), draftTitle(each)));
  const listed = examples.map((each) => option(exampleChoice(each), each.title));
  fill(
    picker,
    title && option(UNLISTED, title),
    element("optgroup", { label: "Examples" }, listed, option(BLANK, "Blank page")),
    drafts.length > 0 && element("optgroup", { label: "Your drafts" }, drafts),
  );
  picker.value = choice ?? UNLISTED;
}

/** Brings the open draft's title up to date, and tells whether that was all there was to do. */
export function retitle(picker: HTMLSelectElement, draft: Draft): boolean {
  const [selected] = picker.selectedOptions;
  if (selected?.value !== draftChoice(draft) || selected.previousElementSibling) return false;
  selected.textContent = draftTitle(draft);
  return true;
}
