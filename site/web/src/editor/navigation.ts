// What a name means and where it is defined, on asking the editor's guide.

import { type EditorState, type Extension, Prec, type Transaction } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  EditorView,
  hasHoverTooltips,
  hoverTooltip,
  keymap,
  type Tooltip,
} from "@codemirror/view";
import { button, element, fill, message } from "../dom";
import type { Position } from "../engine/operations";
import { offsetOf } from "./marks";
import type { Guide, Meaning } from "./surface";
import { highlight } from "./syntax";

/** Reports count columns in code points. */
export function positionOf({ doc }: EditorState, offset: number): Position {
  const { number, from } = doc.lineAt(offset);
  return { line: number, column: [...doc.sliceString(from, offset)].length + 1 };
}

/** The notes may take a proof, so they are added when they come. */
function meaningView({ code, dialect, notes, goToDefinition }: Meaning, view: EditorView): HTMLElement {
  const list = element("div");
  void notes.then((lines) => {
    fill(
      list,
      lines.map((line) => element("p", {}, message(line))),
    );
    view.requestMeasure();
  });
  return element(
    "div",
    { class: "meaning", tabindex: "0" },
    element("pre", {}, highlight(dialect, code)),
    list,
    goToDefinition && button("link", goToDefinition, "Go to its definition"),
  );
}

function tooltipOf(meaning: Meaning, view: EditorView): Tooltip {
  const { line, column, endLine, endColumn } = meaning.at;
  const { doc } = view.state;
  const create = () => ({ dom: meaningView(meaning, view) });
  return { pos: offsetOf(doc, line, column), end: offsetOf(doc, endLine, endColumn), create };
}

const isMoved = (change: Transaction) => change.docChanged || change.selection !== undefined;

/** Escape has other work too, so this never claims the key. */
function closeTooltips(view: EditorView): boolean {
  if (hasHoverTooltips(view.state)) view.dispatch({ effects: closeHoverTooltips });
  return false;
}

export function navigation(guide: Guide): Extension {
  // CodeMirror drops a pending tooltip at any update, and then asks the mouse. So the keyboard's is fetched first.
  let fetched: Meaning | undefined;
  const hover = hoverTooltip(
    (view, offset) => {
      if (fetched) return tooltipOf(fetched, view);
      const { state } = view;
      if (!state.wordAt(offset)) return null;
      return guide.describe(positionOf(state, offset)).then((meaning) => (meaning ? tooltipOf(meaning, view) : null));
    },
    { hideOn: isMoved },
  );
  const describe = (view: EditorView) => {
    const { doc, selection } = view.state;
    const { head } = selection.main;
    void guide.describe(positionOf(view.state, head)).then((meaning) => {
      if (view.state.doc !== doc || view.state.selection.main.head !== head) return;
      guide.speak(meaning);
      fetched = meaning;
      if (meaning) activateHover(view, head, 1, { until: isMoved });
      fetched = undefined;
    });
    return true;
  };
  const define = ({ state }: EditorView, offset = state.selection.main.head) => {
    guide.goToDefinition(positionOf(state, offset));
    return true;
  };
  return [
    hover,
    Prec.high(
      keymap.of([
        { key: "Mod-i", run: describe },
        { key: "Escape", run: closeTooltips },
        { key: "F12", run: (view) => define(view) },
      ]),
    ),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const offset = event.button === 0 && (event.ctrlKey || event.metaKey) ? view.posAtCoords(event) : null;
        return offset !== null && define(view, offset);
      },
    }),
  ];
}
