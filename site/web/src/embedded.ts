// The script of embed/: one workspace, which shows what the host's page or the address asks for.

import type { Addressed } from "./address";
import { describeError, find, part } from "./dom";
import { type FromFrame, type Order, type ToFrame, VERSION } from "./embed/messages";
import { programFor } from "./embed/program";
import type { Example } from "./workspace/example";
import { LiveExample } from "./workspace/live";

const root = find(document, ".workspace");
const stage = part(document, "stage");
const exerciseStage = part(document, "exercise-stage");
const notice = part(document, "notice");
const examples: Example[] = JSON.parse(part(document, "examples").textContent ?? "");
const live = new LiveExample(root, (address) => open(address, "_blank", "noopener"));

/** The latest order as JSON. The host repeats it when only the theme has changed. */
let wanted = "";

function notify(text: string): void {
  notice.hidden = text === "";
  notice.textContent = text;
}

function present({ link, example }: Addressed, label: string, position: string): void {
  root.setAttribute("aria-label", `Live example: ${label}`);
  find(root, '[data-action="run"]').hidden = link.action === "verify" && !/\bmain\b/i.test(link.source);
  find(root, '[data-action="replay"]').hidden = link.action !== "replay";
  stage.hidden = false;
  live.show({ link, example, label, position, from: "an embedded example" });
}

async function presentExercise(id: string, isWanted: () => boolean): Promise<void> {
  const { embeddedExercise } = await import("./exercise/embedded");
  const exercise = await embeddedExercise(exerciseStage.dataset.index ?? "", id);
  if (!isWanted()) return;
  notify("");
  stage.hidden = true;
  exerciseStage.replaceChildren(exercise);
}

async function obey(order: Order, position = ""): Promise<void> {
  const text = JSON.stringify(order);
  if (text === wanted) return;
  wanted = text;
  exerciseStage.replaceChildren();
  try {
    if (order.exercise !== undefined) return await presentExercise(order.exercise, () => text === wanted);
    const program = await programFor(order, examples);
    if (text !== wanted) return;
    notify("");
    present(program, order.label ?? program.example?.file ?? "proviso", position);
  } catch (error) {
    if (text !== wanted) return;
    stage.hidden = true;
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

addEventListener("hashchange", followAddress);
followAddress();

if (parent !== window) {
  addEventListener("message", ({ source, data }: MessageEvent<ToFrame | undefined>) => {
    if (source !== parent || data?.proviso !== VERSION) return;
    document.documentElement.dataset.theme = data.theme;
    void obey(data.order, String(data.position ?? ""));
  });
  new ResizeObserver(() => {
    const { height } = document.body.getBoundingClientRect();
    if (height > 0) tellHost(Math.ceil(height));
  }).observe(document.body);
  tellHost();
}
