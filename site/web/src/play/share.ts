// The dialog that hands a program over: as a permalink, Markdown, an embed or a short link.
// Only the last sends anything, and only when the reader presses its button.

import { describeError, find, onAction, part, plural } from "../dom";
import { joinCall } from "../engine/calls";
import { dialectOf } from "../files";
import { encode, type Permalink } from "../permalink";
import { hasService, shorten } from "./short-links";

const COPIED = { short: "The short link", long: "The permalink", markdown: "The Markdown", embed: "The HTML" };
type Form = keyof typeof COPIED;

const MOST_NAMED = 8;

function escaped(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>&~$]/g, "\\$&");
}

function fenced(language: string, text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${text.replace(/\r?\n$/, "")}\n${fence}\n\n`;
}

function markdown(link: Permalink, url: string): string {
  const { source, dialect, path = "", modules } = link;
  const call = joinCall(link);
  const label = call && call.length <= 80 ? `Run ${call} in proviso` : "Open in proviso";
  const target = url.replaceAll("(", "%28").replaceAll(")", "%29");
  const named = ([name, text]: [string, string]) =>
    `**${escaped(name)}**\n\n${fenced(dialectOf(name) ?? "toml", text)}`;
  const code = modules ? [named([path, source]), ...Object.entries(modules).map(named)] : [fenced(dialect, source)];
  return `${code.join("")}[${escaped(label)}](${target})\n`;
}

function embed(root: URL, fragment: string): string {
  const script = new URL("embed.js", root).href.replaceAll("&", "&amp;");
  return `<script src="${script}"></script><proviso-example link="${fragment}"></proviso-example>`;
}

/** Everything that a link holds, in words. */
function inventory(link: Permalink): string {
  const { path = "", modules, input, files, tape, seed, cases, search } = link;
  const names = (paths: string[]) =>
    paths.slice(0, MOST_NAMED).join(", ") + (paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : "");
  const sources = modules && [path, ...Object.keys(modules)];
  const data = files && Object.keys(files);
  const call = joinCall(link);
  const items = [
    sources ? `the program's ${plural(sources.length, "file")} (${names(sources)})` : "the program's text",
    call && (call.length <= 80 ? `the call ${call}` : `a call of ${link.function}`),
    input && "what you typed as input",
    data && `the ${plural(data.length, "file")} that a run can read (${names(data)})`,
    tape && "a tape of all that the run read",
    seed && "the seed",
    cases && "the count of cases",
    search === false && "that the search for invariants and lemmas is off",
  ];
  return new Intl.ListFormat("en").format(items.filter((item) => typeof item === "string" && item !== "") as string[]);
}

/** Wires up the dialog, and gives the function that opens it on a link. That throws if the link can't be made. */
export function shareDialog(dialog: HTMLDialogElement): (link: Permalink) => Promise<void> {
  const root = new URL(dialog.dataset.root ?? "", location.href);
  const status = find(dialog, '[role="status"]');
  const fallback = part(dialog, "fallback");
  const offer = part(dialog, "offer");
  const field = (form: Form) => find<HTMLInputElement | HTMLTextAreaElement>(part(dialog, form), "input, textarea");
  let shown: Permalink | undefined;
  let sending: Permalink | undefined;

  async function copy(form: Form): Promise<void> {
    const chosen = field(form);
    chosen.focus();
    chosen.setSelectionRange(0, chosen.value.length, "backward");
    chosen.scrollTo(0, 0);
    try {
      await navigator.clipboard.writeText(chosen.value);
      status.textContent = `${COPIED[form]} is on the clipboard.`;
    } catch {
      status.textContent = `${COPIED[form]} is selected, ready to copy.`;
    }
  }

  async function makeShortLink(): Promise<void> {
    const link = shown;
    if (!link || sending === link) return;
    sending = link;
    fallback.hidden = true;
    status.textContent = "Making the short link…";
    try {
      const url = await shorten(root, link);
      if (link !== shown) return;
      field("short").value = url;
      field("markdown").value = markdown(link, url);
      part(dialog, "short").hidden = false;
      offer.hidden = true;
      if (dialog.open) await copy("short");
    } catch (error) {
      if (link !== shown) return;
      status.textContent = "";
      fallback.hidden = false;
      fallback.textContent = `${describeError(error)} Use the permalink instead.`;
    } finally {
      if (sending === link) sending = undefined;
    }
  }

  async function show(link: Permalink): Promise<void> {
    const fragment = await encode(link);
    const url = new URL(`play/#${fragment}`, root).href;
    shown = link;
    field("long").value = url;
    field("markdown").value = markdown(link, url);
    field("embed").value = embed(root, fragment);
    for (const listed of dialog.querySelectorAll('[data-part="inventory"]')) listed.textContent = inventory(link);
    part(dialog, "host").textContent = root.host;
    for (const hidden of [offer, part(dialog, "short"), fallback]) hidden.hidden = true;
    if (!dialog.open) dialog.showModal();
    await copy("long");
    if ((await hasService(root)) && link === shown) offer.hidden = false;
  }

  for (const form of Object.keys(COPIED) as Form[]) {
    find(part(dialog, form), "button").addEventListener("click", () => copy(form));
  }
  onAction(dialog, "shorten", makeShortLink);
  onAction(dialog, "close", () => dialog.close());
  return show;
}
