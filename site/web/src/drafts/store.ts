// The reader's drafts, one storage entry each. Only an edit of a draft overwrites it, and only the
// reader deletes one. The manual's page on the playground gives the stored form.

import { checkFields } from "../permalink";
import { checkScratch } from "../workspace/inputs";
import type { Contents } from "../workspace/workspace";

const PREFIX = "proviso.draft.";
const VERSION = 1;

export interface Work extends Contents {
  /** The file of the example that it began as. */
  example?: string;
  /** The title of the page whose live example it was made in. */
  from?: string;
  /** Names that live example, for as long as it should open with this draft. */
  place?: string;
}

export interface Draft extends Work {
  id: string;
  savedAt: number;
}

/** Drafts that storage would not take. They last as long as the page. */
const unsaved = new Map<string, Draft>();

/** Entries that are damaged, or of another version, give nothing and are left alone. */
export function parseDraft(id: string, stored: unknown): Draft | undefined {
  try {
    const { version, savedAt, scratch, ...fields } = stored as Record<string, unknown>;
    if (version !== VERSION || typeof savedAt !== "number") return undefined;
    const [example, from, place] = [fields.example, fields.from, fields.place].map((field) =>
      typeof field === "string" ? field : undefined,
    );
    return { ...checkFields(fields), scratch: checkScratch(scratch), example, from, place, id, savedAt };
  } catch {
    return undefined;
  }
}

export function storedForm({ id: _, ...draft }: Draft): object {
  return { version: VERSION, ...draft };
}

export function readDraft(id: string): Draft | undefined {
  try {
    return unsaved.get(id) ?? parseDraft(id, JSON.parse(localStorage.getItem(PREFIX + id) ?? "null"));
  } catch {
    return undefined;
  }
}

/** The drafts, last edited first. */
export function listDrafts(): Draft[] {
  const ids = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) ids.add(key.slice(PREFIX.length));
  } catch {
    // Storage is blocked.
  }
  return [...ids].flatMap((id) => readDraft(id) ?? []).sort((a, b) => b.savedAt - a.savedAt);
}

/** Tells whether storage took it. */
export function writeDraft(draft: Draft): boolean {
  try {
    localStorage.setItem(PREFIX + draft.id, JSON.stringify(storedForm(draft)));
    unsaved.delete(draft.id);
    return true;
  } catch {
    unsaved.set(draft.id, draft);
    return false;
  }
}

export function deleteDraft({ id }: Draft): void {
  unsaved.delete(id);
  try {
    localStorage.removeItem(PREFIX + id);
  } catch {
    // Storage is blocked, so it was never there.
  }
}

export function hasUnsavedDrafts(): boolean {
  return unsaved.size > 0;
}

/** Calls `changed` when another tab writes or deletes a draft. */
export function watchDrafts(changed: () => void): void {
  addEventListener("storage", ({ key }) => (key === null || key.startsWith(PREFIX)) && changed());
}

/** Whether two have the same files and settings. A lone file's name, and what a link says to do, don't count. */
export function isSameWork(a: Contents, b: Contents): boolean {
  const sorted = (texts = {}) => Object.entries(texts).sort(([x], [y]) => (x < y ? -1 : 1));
  const key = ({ source, dialect, path = "", modules, seed, cases, input, files, search, scratch }: Contents) =>
    JSON.stringify([
      modules ? sorted({ ...modules, [path]: source }) : [dialect, source],
      seed,
      cases,
      input,
      sorted(files),
      search !== false,
      scratch,
    ]);
  return (a.source === b.source || (a.modules !== undefined && b.modules !== undefined)) && key(a) === key(b);
}

/** A draft goes by its first function, and its date. */
export function draftTitle({ source, modules, from, savedAt }: Draft): string {
  const declared = /^[ \t]*(?:(?:export |pure )*func |fn |§F\{(?:[a-z]+\d+:)?)(\w{1,40})/m.exec(source)?.[1];
  const name = [declared, modules && `${Object.keys(modules).length + 1} files`].filter(Boolean).join(", ");
  const when = new Date(savedAt).toLocaleString(undefined, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
  return `Draft${name && `: ${name}`}${from ? `, from “${from}”` : ""} (${when})`;
}
