// The box that holds a tape, to read, edit, play, save and load.

import { describeError, download, onAction, part, plural } from "../dom";
import { readText } from "../text";

export const TAPE_FILE = "recording.tape";

/** A textarea with more than this would stall the page. */
const LONGEST_EDITED = 200_000;
/** The engine's own limit. */
const MOST_MIB = 64;

export interface TapeEvents {
  /** `recorded` is the tape as it was before the reader edited it. */
  play(tape: string, recorded: string): void;
  /** The reader has edited the tape, or loaded another. */
  changed(tape: string): void;
}

export class TapeBox {
  readonly #area: HTMLTextAreaElement;
  readonly #note: HTMLElement;
  /** The whole of a tape that is too long to edit. */
  #long: string | undefined;
  #recorded = "";

  constructor(root: HTMLElement, events: TapeEvents) {
    const play = (tape: string) => events.play(tape, this.#recorded);
    this.#area = part(root, "tape");
    this.#note = part(root, "tape-note");
    const picker = part<HTMLInputElement>(root, "tape-file");
    const withTape = (act: (tape: string) => void) => () => {
      const tape = this.#long ?? this.#area.value;
      if (tape.trim()) act(tape);
      else this.#note.textContent = "There is no tape here. Load one, or press Show tape after a replay.";
    };
    this.#area.addEventListener("input", (event) => {
      // What is pasted into an empty box is a recording of its own.
      if (!this.#area.value.trim()) this.#recorded = "";
      else if ((event as InputEvent).inputType === "insertFromPaste") this.#recorded ||= this.#area.value;
      this.#note.textContent = "";
      events.changed(this.#area.value);
    });
    onAction(root, "play-tape", withTape(play));
    onAction(
      root,
      "save-tape",
      withTape((tape) => download(TAPE_FILE, tape)),
    );
    onAction(root, "load-tape", () => picker.click());
    picker.addEventListener("change", async () => {
      const file = picker.files?.[0];
      picker.value = ""; // so that the same file can be chosen again
      if (!file || !(await this.#load(file))) return;
      events.changed(this.#area.value);
      withTape(play)();
    });
  }

  /** What to keep with a draft. A tape too long to edit is no work of the reader's. */
  get kept(): { tape: string; recorded?: string } | undefined {
    const tape = this.#area.value;
    if (this.#long || !tape.trim()) return undefined;
    return { tape, recorded: tape === this.#recorded ? undefined : this.#recorded };
  }

  set(tape: string, recorded = tape): void {
    this.#recorded = recorded;
    this.#long = tape.length > LONGEST_EDITED ? tape : undefined;
    this.#area.readOnly = this.#long !== undefined;
    this.#area.value = tape.slice(0, LONGEST_EDITED);
    this.#note.textContent = this.#long
      ? `This tape has ${plural(tape.length, "character")}, too many to edit here. All of it is played and saved.`
      : "";
  }

  focus(): void {
    this.#area.setSelectionRange(0, 0);
    this.#area.focus();
  }

  async #load(file: File): Promise<boolean> {
    try {
      this.set(await readText(file, MOST_MIB));
      return true;
    } catch (error) {
      this.#note.textContent = `${file.name} was not loaded: ${describeError(error)}.`;
      return false;
    }
  }
}
