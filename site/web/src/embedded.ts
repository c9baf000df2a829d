// The script of embed/: one workspace, which shows what the host's page or the address asks for.

import { describeError, find, onAction, part } from "./dom";
import { type FromFrame, type Order, type ToFrame, VERSION } from "./embed/messages";
import { type Program, programFor } from "./embed/program";
import { encode } from "./permalink";
import type { Example } from "./workspace/example";
import { Workspace } from "./workspace/workspace";

const root = find(document, ".workspace");
const stage = part(document, "stage");
const exerciseStage = part(document, "exercise-stage");
const notice = part(document, "notice");
const examples: Example[] = JSON.parse(part(document, "examples").textContent ?? "");
const workspace = new Workspace(root);

/** The latest order as JSON. The host repeats it when only the theme has changed. */
let wanted = "";
let shown: Program | undefined;

function notify(text: string): void {
  notice.hidden = text === "";
  notice.textContent = text;
}

function present(program: Program, label: string): void {
  const { link, example } = program;
  shown = program;
  find(root, ".workspace-label").textContent = label;
  root.setAttribute("aria-label", `Live example: ${label}`);
  find(root, '[data-action="run"]').hidden = link.action === "verify" && !/\bmain\b/i.test(link.source);
  find(root, '[data-action="replay"]').hidden = link.action !== "replay";
  stage.hidden = false;
  void workspace.open(link, example);
}

async function presentExercise(id: string, isWanted: () => boolean): Promise<void> {
  const { embeddedExercise } = await import("./exercise/embedded");
  const exercise = await embeddedExercise(exerciseStage.dataset.index ?? "", id);
  if (!isWanted()) return;
  notify("");
  stage.hidden = true;
  exerciseStage.replaceChildren(exercise);
}

async function obey(order: Order): Promise<void> {
  const text = JSON.stringify(order);
  if (text === wanted) return;
  wanted = text;
  exerciseStage.replaceChildren();
  try {
    if (order.exercise !== undefined) return await presentExercise(order.exercise, () => text === wanted);
    const program = await programFor(order, examples);
    if (text !== wanted) return;
    notify("");
    present(program, order.label ?? program.example?.file ?? "proviso");
  } catch (error) {
    if (text !== wanted) return;
    stage.hidden = true;
    notify(describeError(error));
  }
}

async function openInPlayground(): Promise<void> {
  try {
    const example = shown?.example;
    const isUntouched = workspace.source === example?.source && !workspace.hasOwnInputs;
    const fragment = isUntouched ? `example=${encodeURIComponent(example.file)}` : await encode(workspace.permalink());
    open(`${root.dataset.root}play/#${fragment}`, "_blank", "noopener");
  } catch (error) {
    notify(describeError(error));
  }
}

/** Any page may be the host, and it is told nothing but a height. */
function tellHost(height?: number): void {
  parent.postMessage({ proviso: VERSION, height } satisfies FromFrame, "*");
}

function followAddress(): void {
  const exercise = new URLSearchParams(location.hash.slice(1)).get("exercise");
  if (exercise !== null) void obey({ exercise });
  else if (location.hash) void obey({ link: location.hash });
  else if (parent === window) void obey({});
}

onAction(root, "reset", () => shown && workspace.replace(shown.link.source));
onAction(root, "open", openInPlayground);
addEventListener("hashchange", followAddress);
followAddress();

if (parent !== window) {
  addEventListener("message", ({ source, data }: MessageEvent<ToFrame | undefined>) => {
    if (source !== parent || data?.proviso !== VERSION) return;
    document.documentElement.dataset.theme = data.theme;
    void obey(data.order);
  });
  new ResizeObserver(() => {
    const { height } = document.body.getBoundingClientRect();
    if (height > 0) tellHost(Math.ceil(height));
  }).observe(document.body);
  tellHost();
}
