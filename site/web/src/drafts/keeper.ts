// Which draft an editor's contents go to. An edit goes to the draft that is open, unless that would
// cost the reader something: then it starts another, and the first stays as it was.

import {
  type Draft,
  deleteDraft,
  isSameWork,
  listDrafts,
  parseDraft,
  readDraft,
  storedForm,
  type Work,
  writeDraft,
} from "./store";

const FORKED = "Another tab changed this draft, so your edits here go to a new one. Both are in the playground's list.";
export const UNSAVED = "This browser's storage is blocked or full, so your draft is not being kept.";

/** What a tab had in an editor: a draft as that tab last saw it, or else the name of something unedited. */
export type Recalled = { draft: Draft; choice?: undefined } | { draft?: undefined; choice: string };

export class DraftKeeper {
  readonly #key: string;
  #draft: Draft | undefined;
  /** Whether the editor merely has the same contents as the draft, and so must not write to it. */
  #isBorrowed = false;

  /** `place` names the editor among all those of this origin. */
  constructor(place: string) {
    this.#key = `proviso.tab.${place}`;
  }

  get draft(): Draft | undefined {
    return this.#draft;
  }

  /** Whether another tab has changed or deleted the draft since this one saw it. */
  get isBehind(): boolean {
    return this.#draft !== undefined && readDraft(this.#draft.id)?.savedAt !== this.#draft.savedAt;
  }

  /** Takes up what this tab had: just that after a reload, and its latest state when the reader comes back anew. */
  recall(): Recalled | undefined {
    const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    const isAnew = arrival?.type === "navigate";
    try {
      const { id, draft, isBorrowed, choice } = JSON.parse(sessionStorage.getItem(this.#key) ?? "");
      if (typeof choice === "string") return isAnew ? undefined : { choice };
      // A draft too large for a copy is recalled by its id.
      this.#draft = (isAnew && readDraft(id)) || parseDraft(id, draft) || readDraft(id);
      this.#isBorrowed = isBorrowed === true;
      return this.#draft && { draft: this.#draft };
    } catch {
      return undefined;
    }
  }

  /** Says that the editor now holds a draft. Opening one changes nothing in it. */
  hold(draft: Draft, isBorrowed = false): void {
    this.#draft = draft;
    this.#isBorrowed = isBorrowed;
    const { id } = draft;
    if (!this.#remember({ id, isBorrowed, draft: storedForm(draft) })) this.#remember({ id, isBorrowed });
  }

  /** Says that the editor holds no draft. With a `choice`, a reload will recall that. */
  release(choice?: string): void {
    this.#draft = undefined;
    if (choice !== undefined) this.#remember({ choice });
  }

  /** Says that an edit has left nothing worth keeping. */
  empty(choice: string, isReplaced: boolean): void {
    const own = this.#own(isReplaced);
    if (own) deleteDraft(own);
    this.release(choice);
  }

  /** Saves an edit, and gives anything that the reader should be told. `isReplaced` keeps the earlier text too. */
  save(work: Work, isReplaced: boolean): string | undefined {
    const earlier = this.#draft;
    const own = this.#own(isReplaced);
    const isFork = !own && !this.#isBorrowed && this.isBehind && earlier && readDraft(earlier.id) !== undefined;
    // So that flipping an example's switch on each visit doesn't pile drafts up.
    const isTwin = (draft: Draft) =>
      isSameWork(draft, work) && draft.path === work.path && (!work.place || draft.place === work.place);
    const twin = own ? undefined : listDrafts().find(isTwin);
    if (twin) {
      this.hold(twin, true);
      return undefined;
    }
    const id = own?.id ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
    const draft = { ...work, id, savedAt: Math.max(Date.now(), (earlier?.savedAt ?? 0) + 1) };
    const isStored = writeDraft(draft);
    this.hold(draft);
    return isStored ? (isFork ? FORKED : undefined) : UNSAVED;
  }

  /** The draft that an edit may overwrite. */
  #own(isReplaced: boolean): Draft | undefined {
    return isReplaced || this.#isBorrowed || this.isBehind ? undefined : this.#draft;
  }

  #remember(entry: object): boolean {
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(entry));
      return true;
    } catch {
      return false;
    }
  }
}
