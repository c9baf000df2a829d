// The box that holds a tape, to read, edit, play, save and load.

import { describeError, download, onAction, part, plural } from "../dom";
import { readText } from "../text";

export const TAPE_FILE = "recording.tape";

/** A textarea with more than this would stall the page. */
const LONGEST_EDITED = 200_000;
/** The engine's own limit. */
const MOST_MIB = 64;

export class TapeBox {
  readonly #area: HTMLTextAreaElement;
  readonly #note: HTMLElement;
  /** The whole of a tape that is too long to edit. */
  #long: string | undefined;

  constructor(root: HTMLElement, play: (tape: string) => void) {
    this.#area = part(root, "tape");
    this.#note = part(root, "tape-note");
    const picker = part<HTMLInputElement>(root, "tape-file");
    const withTape = (act: (tape: string) => void) => () => {
      const tape = this.#long ?? this.#area.value;
      if (tape.trim()) act(tape);
      else this.#note.textContent = "There is no tape here. Load one, or press Show tape after a replay.";
    };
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
      if (file && (await this.#load(file))) withTape(play)();
    });
  }

  set(tape: string): void {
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
