// CodeMirror as a surface.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Snapshot } from "../engine/operations";
import type { Dialect, FileReport } from "../engine/report";
import { languages } from "./language";
import { offsetOf, showReport, verdictGutter } from "./marks";
import { setSnapshot, snapshotMarks } from "./snapshot";
import { type Change, type EditorEvents, LONGEST_TYPED, PROGRAM_ATTRIBUTES, type Surface } from "./surface";

export class RichSurface implements Surface {
  readonly #view: EditorView;
  readonly #events: EditorEvents;
  readonly #language = new Compartment();

  constructor(parent: HTMLElement, events: EditorEvents) {
    this.#events = events;
    parent.replaceChildren();
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  open(source: string, dialect: Dialect): void {
    const submit = () => {
      this.#events.submitted();
      return true;
    };
    const extensions = [
      this.#language.of(languages[dialect]),
      verdictGutter,
      snapshotMarks,
      scrollEditorAlone,
      typeOverSelection,
      lineNumbers(),
      history(),
      bracketMatching(),
      highlightActiveLine(),
      highlightSpecialChars(),
      // Tab is left to move the focus, so the editor is no trap for the keyboard.
      keymap.of([
        { key: "Mod-Enter", run: submit },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      EditorView.contentAttributes.of(PROGRAM_ATTRIBUTES),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        let arrived = update.transactions.some((t) => t.isUserEvent("input.paste") || t.isUserEvent("input.drop"));
        update.changes.iterChangedRanges((_from, _to, start, end) => {
          arrived ||= end - start > LONGEST_TYPED;
        });
        this.#events.changed(arrived);
      }),
    ];
    this.#view.setState(EditorState.create({ doc: source, extensions }));
  }

  setDialect(dialect: Dialect): void {
    this.#view.dispatch({ effects: this.#language.reconfigure(languages[dialect]) });
  }

  apply(changes: Change[]): void {
    const anchor = Math.min(...changes.map((change) => change.from));
    this.#view.dispatch({ changes, selection: { anchor } });
    this.#scrollTo(anchor);
  }

  showReport(report: FileReport): void {
    this.#view.dispatch(...showReport(this.#view.state, report));
  }

  clearUnderlines(): void {
    this.#view.dispatch(setDiagnostics(this.#view.state, []));
  }

  showSnapshot(snapshot: Snapshot | undefined): void {
    this.#view.dispatch({ effects: setSnapshot.of(snapshot) });
    if (snapshot) this.showLine(snapshot.step.line);
  }

  destroy(): void {
    this.#view.destroy();
  }

  goTo(line: number, column: number): void {
    const anchor = offsetOf(this.#view.state.doc, line, column);
    this.#view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.#view.focus();
  }

  showLine(line: number): void {
    this.#scrollTo(offsetOf(this.#view.state.doc, line, 1));
  }

  /** Until CodeMirror has drawn a line, it only guesses where that is, so the scrolling is left to it. */
  #scrollTo(offset: number): void {
    this.#view.dispatch({ effects: EditorView.scrollIntoView(offset, { xMargin: EDITOR_ALONE }) });
  }
}

/** A margin that marks a request to scroll the editor alone: the page stays where the reader has it. */
const EDITOR_ALONE = -1;

const scrollEditorAlone = EditorView.scrollHandler.of((view, { head }, { xMargin }) => {
  if (xMargin !== EDITOR_ALONE) return false;
  const scroller = view.scrollDOM;
  const { top, bottom } = view.lineBlockAt(head);
  const { scrollTop, clientHeight } = scroller;
  if (top < scrollTop + clientHeight / 10 || bottom > scrollTop + clientHeight * 0.7) {
    scroller.scrollTop = top - clientHeight / 3;
  }
  return true;
});

/** Left to itself, the browser carries the replaced text's colour over as an inline style, which the page's policy forbids. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data, cancelable }, view) {
    if (inputType !== "insertText" || !data || !cancelable || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});
