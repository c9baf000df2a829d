// CodeMirror as a surface.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Snapshot } from "../engine/operations";
import { completion } from "./completion";
import { languages } from "./language";
import { offsetOf, showFindings, verdictGutter } from "./marks";
import { navigation } from "./navigation";
import { setSnapshot, snapshotMarks } from "./snapshot";
import {
  type Change,
  type Document,
  type EditorEvents,
  type Findings,
  LONGEST_TYPED,
  PROGRAM_ATTRIBUTES,
  type Surface,
} from "./surface";

export class RichSurface implements Surface {
  readonly #view: EditorView;
  readonly #events: EditorEvents;
  readonly #language = new Compartment();
  /** The documents that have been shown, as they were left. */
  readonly #left = new WeakMap<Document, { state: EditorState; scrollTop: number }>();
  #document: Document | undefined;

  constructor(parent: HTMLElement, events: EditorEvents) {
    this.#events = events;
    parent.replaceChildren();
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  show(document: Document): void {
    const view = this.#view;
    if (document !== this.#document) {
      if (this.#document) this.#left.set(this.#document, { state: view.state, scrollTop: view.scrollDOM.scrollTop });
      const left = this.#left.get(document);
      this.#document = document;
      view.setState(left?.state ?? EditorState.create({ doc: document.text, extensions: this.#extensions() }));
      view.scrollDOM.scrollTop = left?.scrollTop ?? 0;
    }
    const { dialect } = document;
    const language = this.#language.reconfigure(
      dialect ? [languages[dialect], completion(dialect, this.#events.guide)] : [],
    );
    view.dispatch(...showFindings(view.state, { diagnostics: [], functions: [], visiting: [] }), {
      effects: [language, setSnapshot.of(undefined)],
    });
  }

  #extensions(): Extension {
    const submit = () => {
      this.#events.submitted();
      return true;
    };
    return [
      this.#language.of([]),
      verdictGutter,
      this.#events.guide ? navigation(this.#events.guide) : [],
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
        let removed = 0;
        update.changes.iterChangedRanges((from, to, start, end) => {
          removed += to - from;
          arrived ||= end - start > LONGEST_TYPED;
        });
        this.#events.changed({ arrived, removed });
      }),
    ];
  }

  apply(changes: Change[]): void {
    const anchor = Math.min(...changes.map((change) => change.from));
    this.#view.dispatch({ changes, selection: { anchor } });
    this.#scrollTo(anchor);
  }

  showFindings(findings: Findings): void {
    this.#view.dispatch(...showFindings(this.#view.state, findings, this.#events.guide));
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
