// The playground: one workspace, and the examples, drafts and links that it can hold.

import { type Addressed, fromFragment } from "./address";
import { describeError, find, onAction, part } from "./dom";
import { DraftKeeper, UNSAVED } from "./drafts/keeper";
import {
  type Draft,
  deleteDraft,
  hasUnsavedDrafts,
  isSameWork,
  listDrafts,
  readDraft,
  watchDrafts,
} from "./drafts/store";
import { isDialect } from "./engine/report";
import { BLANK, draftChoice, exampleChoice, retitle, type Selection, showChoices } from "./play/picker";
import { type Delivery, downloadProgram, onDelivery, readProgram } from "./play/programs";
import { shareDialog } from "./play/share";
import { type Example, linkOf } from "./workspace/example";
import { type Contents, setupOf, Workspace } from "./workspace/workspace";

const root = find(document, ".workspace");
const picker = part<HTMLSelectElement>(root, "picker");
const dialectChoice = part<HTMLSelectElement>(root, "dialect");
const notice = part(document, "notice");
const showShareDialog = shareDialog(part(document, "share-dialog"));
const examples: Example[] = JSON.parse(part(document, "examples").textContent ?? "");
const workspace = new Workspace(root);
const keeper = new DraftKeeper(location.pathname);

/** What the contents of the editor began as, which Reset goes back to. */
interface Origin {
  link: Contents;
  example?: Example;
  /** The fragment of the address that opens it. */
  fragment?: string;
}

let origin: Origin | undefined;
/** What the picker shows while no draft is open. */
let unedited: Selection = { choice: BLANK };

function notify(text: string): void {
  notice.hidden = text === "";
  // Setting it again would have it read out at every key.
  if (find(notice, "p").textContent !== text) find(notice, "p").textContent = text;
}

function setFragment(fragment: string): void {
  if (location.hash.slice(1) === fragment) return;
  history.replaceState(null, "", fragment ? `#${fragment}` : location.pathname + location.search);
}

function selection(): Selection {
  const { draft, isBehind } = keeper;
  if (!draft) return unedited;
  if (!isBehind) return { choice: draftChoice(draft) };
  return { title: readDraft(draft.id) ? "This tab's version of a draft" : "A draft that is not saved" };
}

function showDialect(): void {
  dialectChoice.value = workspace.dialect;
  // With several files, each one's name gives its dialect.
  dialectChoice.disabled = workspace.project.hasSeveral;
}

function showState(): void {
  showChoices(picker, examples, selection());
  showDialect();
  find(root, '[data-action="delete-draft"]').hidden = !keeper.draft || keeper.isBehind;
}

function open(what: Origin, contents = what.link): void {
  origin = what;
  void workspace.open(contents, { example: what.example, scrolls: true });
  showState();
}

/** Opens an example, a link or a blank page. A link to one of the reader's own drafts shows as that draft. */
function openUnedited(what: Origin): void {
  const { link, example, fragment } = what;
  const isBlank = !example && !fragment && link.source === "";
  unedited = example ? { choice: exampleChoice(example) } : isBlank ? { choice: BLANK } : { title: "From a link" };
  // An address that names what is open brings it back by itself.
  keeper.release(fragment ? undefined : unedited.choice);
  const twin = fragment && !example && listDrafts().find((draft) => isSameWork({ ...draft, scratch: undefined }, link));
  if (twin) keeper.hold(twin, true);
  setFragment(fragment ?? "");
  open(what);
}

function openExample(example: Example, fragment?: string): void {
  openUnedited({ link: linkOf(example), example, fragment });
}

function openBlank(): void {
  openUnedited({ link: { source: "", dialect: workspace.dialect } });
}

/** Shows the draft that the keeper holds. */
function showDraft(draft: Draft): void {
  const example = examples.find(({ file }) => file === draft.example);
  open(example ? { link: linkOf(example), example, fragment: exampleChoice(example) } : { link: draft }, draft);
}

function openDraft(draft: Draft): void {
  // A chapter's example keeps its own draft, whatever is done to it here.
  keeper.hold(draft, draft.place !== undefined);
  showDraft(draft);
}

function save(isReplaced: boolean): void {
  const { contents } = workspace;
  const { source, modules, input, files, scratch } = contents;
  setFragment("");
  if (source.trim() || modules || input || files || scratch) {
    const news = keeper.save({ ...contents, example: origin?.example?.file }, isReplaced);
    if (news) notify(news === UNSAVED ? `${news} Download it, or press Share for a link that holds it.` : news);
    else if (notice.textContent?.includes(UNSAVED) && !hasUnsavedDrafts()) notify("");
  } else {
    keeper.empty(BLANK, isReplaced);
    unedited = { choice: BLANK };
  }
  if (keeper.draft && retitle(picker, keeper.draft)) showDialect();
  else showState();
}

/** Opens what this tab had before a reload, or else the draft last edited here, or else the first example. */
function resume(): void {
  const recalled = keeper.recall();
  const draft = listDrafts().find(({ from }) => from === undefined);
  const choice = recalled?.choice;
  if (recalled?.draft) showDraft(recalled.draft);
  else if (choice === BLANK) openBlank();
  else if (draft && !choice) openDraft(draft);
  else openExample(setupOf(root).example);
}

/** Opens what the address names. If that fails, or it names nothing, the reader keeps what they had. */
async function followAddress(): Promise<void> {
  const fragment = location.hash.slice(1);
  let addressed: Addressed | undefined;
  let problem = "";
  if (fragment && !document.getElementById(fragment)) {
    try {
      addressed = await fromFragment(examples, fragment);
    } catch (error) {
      problem = describeError(error);
    }
    if (location.hash.slice(1) !== fragment) return;
  }
  if (addressed) openUnedited({ ...addressed, fragment });
  else if (!origin) resume();
  const isBehind = keeper.draft && keeper.isBehind && readDraft(keeper.draft.id);
  notify(problem || (isBehind ? "Another tab has changed this draft. Its newer text is in the list of drafts." : ""));
}

function pick(): void {
  const { value } = picker;
  const example = examples.find((each) => value === exampleChoice(each));
  const draft = listDrafts().find((each) => value === draftChoice(each));
  notify("");
  setFragment("");
  if (example) openExample(example, value);
  else if (draft) openDraft(draft);
  else if (value === BLANK) openBlank();
  else showState();
}

/** Goes back to what the text began as. The draft stays in the picker. */
function reset(): void {
  if (!origin) return;
  notify("");
  if (origin.example || origin.fragment || origin.link.source === "") {
    openUnedited(origin);
  } else {
    open(origin);
    save(true);
  }
}

async function openDelivery(delivery: Delivery): Promise<void> {
  try {
    const [link, remark] = await readProgram(delivery, workspace.dialect);
    notify(remark);
    keeper.release();
    open({ link });
    save(true);
  } catch (error) {
    notify(`${delivery.name} was not opened: ${describeError(error)}.`);
  }
}

/** The text stays in the editor, so a slip costs nothing. */
function discardDraft(): void {
  if (!keeper.draft) return;
  deleteDraft(keeper.draft);
  keeper.release(BLANK);
  unedited = { title: "Deleted draft" };
  showState();
  picker.focus();
  notify("The draft is deleted. Its text is still in the editor, and any edit saves it again.");
}

/** Does something whose failure is only a matter for a notice. */
function reporting(work: () => Promise<void>): () => void {
  return () => work().catch((error) => notify(describeError(error)));
}

workspace.onEdit = save;
workspace.onShow = showDialect;
picker.addEventListener("change", pick);
dialectChoice.addEventListener("change", () => {
  if (isDialect(dialectChoice.value)) workspace.chooseDialect(dialectChoice.value);
});
onAction(root, "reset", reset);
onAction(root, "delete-draft", discardDraft);
onAction(
  root,
  "download",
  reporting(() => downloadProgram(workspace.project)),
);
onAction(
  root,
  "share",
  reporting(() => showShareDialog(workspace.permalink())),
);
onDelivery(root, openDelivery);
find(notice, "button").addEventListener("click", () => notify(""));
watchDrafts(showState);
// A page that comes back from the browser's cache has missed what other pages did meanwhile.
addEventListener("pageshow", ({ persisted }) => persisted && showState());
addEventListener("beforeunload", (event) => hasUnsavedDrafts() && event.preventDefault());
addEventListener("hashchange", followAddress);
void followAddress();
