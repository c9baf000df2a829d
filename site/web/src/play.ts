// The playground: one workspace, and the examples, drafts and links that it can hold.

import { describeError, element, fill, find, onAction, part } from "./dom";
import { isDialect } from "./engine/report";
import { decode, encode, isPermalink, type Permalink } from "./permalink";
import { type Draft, deleteDraft, draftTitle, listDrafts, saveDraft } from "./play/drafts";
import { downloadProgram, onProgramFile, readProgram } from "./play/programs";
import { shareDialog } from "./play/share";
import type { Example } from "./workspace/example";
import { setupOf, Workspace } from "./workspace/workspace";

const root = find(document, ".workspace");
const picker = part<HTMLSelectElement>(root, "picker");
const dialectChoice = part<HTMLSelectElement>(root, "dialect");
const notice = part(document, "notice");
const showShareDialog = shareDialog(part(document, "share-dialog"));
const examples: Example[] = JSON.parse(part(document, "examples").textContent ?? "");
const workspace = new Workspace(root);

/** Where the text in the editor came from, and the draft that holds it once it is edited. */
interface Opened {
  link: Permalink;
  example?: Example;
  draft?: Draft;
  fileName?: string;
  /** What the picker calls it, while it is neither an example nor a draft. */
  title?: string;
}

let opened: Opened | undefined;

function notify(text: string): void {
  notice.hidden = text === "";
  find(notice, "p").textContent = text;
}

function setFragment(fragment: string): void {
  if (location.hash.slice(1) === fragment) return;
  history.replaceState(null, "", fragment ? `#${fragment}` : location.pathname + location.search);
}

function showChoices(): void {
  const { draft, example, link, fileName, title } = opened ?? {};
  const option = (value: string, title: string) => element("option", { value }, title);
  const drafts = listDrafts().map((each) => option(`draft=${each.id}`, draftTitle(each)));
  const listed = examples.map((each) => option(`example=${each.file}`, each.title));
  const isLink = !draft && !example && link?.source !== "";
  fill(
    picker,
    isLink && option("link", title ?? fileName ?? "From a link"),
    element("optgroup", { label: "Examples" }, listed, option("blank", "Blank page")),
    drafts.length > 0 && element("optgroup", { label: "Your drafts" }, drafts),
  );
  picker.value = draft ? `draft=${draft.id}` : example ? `example=${example.file}` : isLink ? "link" : "blank";
  dialectChoice.value = workspace.dialect;
  find(root, '[data-action="delete-draft"]').hidden = !draft;
}

function open(what: Opened): void {
  opened = what;
  void workspace.open(what.link, what.example);
  showChoices();
}

function openExample(example: Example): void {
  open({ link: example, example });
}

function openDraft(draft: Draft): void {
  open({ link: draft, draft, example: examples.find(({ file }) => file === draft.example) });
}

function save(): void {
  if (!opened) return;
  const { draft, example } = opened;
  const dialectChanged = dialectChoice.value !== workspace.dialect;
  setFragment("");
  try {
    opened.draft = saveDraft({ ...workspace.contents, example: example?.file }, draft);
  } catch {
    notify(
      "This browser's storage is blocked or full, so your draft is not being kept. Share gives a link that holds it.",
    );
  }
  if (dialectChanged || opened.draft?.id !== draft?.id) showChoices();
}

/** Opens what the address names. If that fails, or it names nothing, the reader keeps what they had. */
async function followAddress(): Promise<void> {
  const fragment = location.hash.slice(1);
  const file = new URLSearchParams(fragment).get("example");
  const example = examples.find((each) => each.file === file);
  notify("");
  if (example) return openExample(example);
  if (file !== null) notify(`There is no example called “${file}”.`);
  if (isPermalink(fragment)) {
    try {
      const link = await decode(fragment);
      if (location.hash.slice(1) === fragment) return open({ link });
    } catch (error) {
      notify(describeError(error));
    }
  }
  if (opened) return;
  const [draft] = listDrafts();
  if (draft) openDraft(draft);
  else openExample(setupOf(root).example);
}

function pick(): void {
  const example = examples.find(({ file }) => picker.value === `example=${file}`);
  const draft = listDrafts().find(({ id }) => picker.value === `draft=${id}`);
  notify("");
  setFragment(example ? `example=${encodeURIComponent(example.file)}` : "");
  if (example) {
    openExample(example);
  } else if (draft) {
    openDraft(draft);
    save(); // as the newest draft, it is the one that a reload brings back
  } else {
    open({ link: { source: "", dialect: workspace.dialect } });
  }
}

/** Goes back to the example or link that the text began as. The draft stays in the picker. */
function reset(): void {
  if (opened?.example) {
    setFragment(`example=${encodeURIComponent(opened.example.file)}`);
    openExample(opened.example);
  } else if (opened) {
    open({ ...opened, draft: undefined });
  }
}

async function openFile(file: File): Promise<void> {
  try {
    const link = await readProgram(file, workspace.dialect);
    notify("");
    open({ link, fileName: file.name });
    save();
  } catch (error) {
    notify(`${file.name} was not opened: ${describeError(error)}.`);
  }
}

/** The text stays in the editor, so a slip costs nothing. */
function discardDraft(): void {
  if (!opened?.draft) return;
  deleteDraft(opened.draft);
  opened = { link: workspace.contents, title: "Deleted draft" };
  showChoices();
  picker.focus();
  notify("The draft is deleted. Its text is still in the editor, and any edit saves it again.");
}

async function share(): Promise<void> {
  try {
    const { source } = workspace;
    const fragment = await encode(workspace.permalink());
    if (workspace.source === source) setFragment(fragment);
    showShareDialog(new URL(`#${fragment}`, location.href).href);
  } catch (error) {
    notify(describeError(error));
  }
}

workspace.onEdit = save;
picker.addEventListener("change", pick);
dialectChoice.addEventListener("change", () => {
  if (isDialect(dialectChoice.value)) workspace.chooseDialect(dialectChoice.value);
});
onAction(root, "reset", reset);
onAction(root, "delete-draft", discardDraft);
onAction(root, "download", () => {
  downloadProgram(opened?.fileName ?? opened?.example?.file ?? "program", workspace.source, workspace.dialect);
});
onProgramFile(root, openFile);
onAction(root, "share", share);
find(notice, "button").addEventListener("click", () => notify(""));
addEventListener("hashchange", followAddress);
void followAddress();
