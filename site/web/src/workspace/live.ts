// A live example, in a chapter or an embed: a workspace that keeps the reader's edits, with Reset and Open in playground.

import { describeError, find, onAction, part } from "../dom";
import { DraftKeeper, UNSAVED } from "../drafts/keeper";
import { deleteDraft, isSameWork, listDrafts, writeDraft } from "../drafts/store";
import { encode, type Permalink } from "../permalink";
import { fingerprint, resembles } from "../text";
import { type Example, linkOf } from "./example";
import { withoutTraps } from "./traps";
import { setupOf, Workspace } from "./workspace";

const AS_WRITTEN = "as written";

export interface Original {
  link: Permalink;
  example?: Example;
  label: string;
  /** Tells it from other live examples with the same program. */
  position: string;
  /** Where the playground's list should say that a draft was made. */
  from: string;
}

export class LiveExample {
  readonly #root: HTMLElement;
  readonly #workspace: Workspace;
  #shown: (Original & { place: string; keeper: DraftKeeper }) | undefined;

  /** `visit` takes the reader to an address. */
  constructor(root: HTMLElement, visit: (address: string) => void) {
    this.#root = root;
    this.#workspace = new Workspace(root);
    this.#workspace.onEdit = (isReplaced) => this.#save(isReplaced);
    onAction(root, "reset", () => this.#reset());
    onAction(root, "open", async () => {
      try {
        visit(`${root.dataset.root}play/#${await this.#fragment()}`);
      } catch (error) {
        this.#notify(describeError(error));
      }
    });
  }

  /** Opens on the reader's edit, if there is one. If the author changes the program, that stays among the drafts. */
  show(original: Original): void {
    const { link, example, position } = original;
    const place = `${location.pathname}#${fingerprint(JSON.stringify([link.source, link.modules, position]))}`;
    const keeper = new DraftKeeper(place);
    this.#shown = { ...original, place, keeper };
    const recalled = keeper.recall();
    const draft = recalled?.draft ?? listDrafts().find((each) => each.place === place);
    if (draft && !recalled?.draft) keeper.hold(draft);
    void this.#workspace.open(draft ? { ...draft, action: link.action, search: link.search } : link, { example });
    this.#showState();
  }

  #save(isReplaced: boolean): void {
    if (!this.#shown) return;
    const { link, example, from, place, keeper } = this.#shown;
    const { contents } = this.#workspace;
    if (isSameWork(contents, link)) {
      keeper.empty(AS_WRITTEN, isReplaced);
      this.#retireDrafts();
    } else {
      const news = keeper.save({ ...contents, example: example?.file || undefined, from, place }, isReplaced);
      if (news) this.#notify(news === UNSAVED ? `${news} Open in playground gives a link that holds it.` : news);
    }
    this.#showState();
  }

  #reset(): void {
    if (!this.#shown) return;
    const { link, example, keeper } = this.#shown;
    keeper.release(AS_WRITTEN);
    this.#retireDrafts();
    void this.#workspace.open(link, { example, isUndoable: true });
    this.#showState();
  }

  /** Leaves this example's drafts to the playground's list, but for those that differ only by its switches. */
  #retireDrafts(): void {
    if (!this.#shown) return;
    const { link, example, place } = this.#shown;
    const unswitched = (work: Permalink) => ({ ...work, source: withoutTraps(example, work.source) });
    for (const draft of listDrafts().filter((each) => each.place === place)) {
      if (isSameWork(unswitched(draft), unswitched(link))) deleteDraft(draft);
      else writeDraft({ ...draft, place: undefined });
    }
    this.#notify("");
  }

  #showState(): void {
    if (!this.#shown) return;
    const { link, label, keeper } = this.#shown;
    const isOriginal = resembles(this.#workspace.project.main.text, link.source);
    find(this.#root, ".workspace-label").textContent = isOriginal ? label : "Your program";
    part(this.#root, "edited").hidden = !keeper.draft || !isOriginal;
  }

  #notify(text: string): void {
    const note = part(this.#root, "note");
    // Setting it again would have it read out at every key.
    if (note.textContent !== text) note.textContent = text;
  }

  async #fragment(): Promise<string> {
    const example = this.#shown?.example;
    const workspace = this.#workspace;
    const isUntouched = example?.file && isSameWork(workspace.contents, linkOf(example)) && !workspace.hasOwnRun;
    return isUntouched ? `example=${encodeURIComponent(example.file)}` : encode(workspace.permalink());
  }
}

/** Brings one of a chapter's examples to life. */
export function startExample(root: HTMLElement): void {
  const { example, source } = setupOf(root);
  const alike = [...document.querySelectorAll<HTMLElement>(".workspace")].filter(
    (other) => other.dataset.setup === root.dataset.setup,
  );
  new LiveExample(root, (address) => location.assign(address)).show({
    link: { ...linkOf(example), source },
    example,
    label: find(root, ".workspace-label").textContent ?? "",
    position: `${example.title} ${alike.indexOf(root)}`,
    from: document.querySelector("h1")?.textContent ?? document.title,
  });
}
