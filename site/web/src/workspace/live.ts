import { describeError, onAction, part } from "../dom";
import { encode } from "../permalink";
import { setupOf, Workspace } from "./workspace";

/** Brings one of a chapter's examples to life. */
export function startExample(root: HTMLElement): void {
  const { example, source } = setupOf(root);
  const workspace = new Workspace(root);
  void workspace.open({ source, dialect: example.dialect, action: example.action }, example);
  onAction(root, "reset", () => workspace.replace(source));
  onAction(root, "open", async () => {
    const isUntouched = example.file !== "" && workspace.source === example.source && !workspace.hasOwnInputs;
    try {
      const fragment = isUntouched
        ? `example=${encodeURIComponent(example.file)}`
        : await encode(workspace.permalink());
      location.assign(`${root.dataset.root}play/#${fragment}`);
    } catch (error) {
      part(root, "summary").textContent = describeError(error);
    }
  });
}
