// Programs as files on the reader's machine: opened by a button or a drop, and downloaded.

import { download, onAction, part } from "../dom";
import { DIALECTS, type Dialect } from "../engine/report";
import { engine } from "../engine/shared";
import type { Permalink } from "../permalink";
import { readText } from "../text";

const EXTENSIONS: Record<Dialect, string> = { ailang: ".ail", ingle: ".ig", calor: ".calr" };

/** Calls `open` with each file that the reader chooses, or drops on the workspace. */
export function onProgramFile(root: HTMLElement, open: (file: File) => void): void {
  const picker = part<HTMLInputElement>(root, "program-file");
  onAction(root, "open-file", () => picker.click());
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    picker.value = ""; // so that the same file can be chosen again
    if (file) open(file);
  });
  root.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  const drop = (event: DragEvent) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation(); // or the editor would insert it at the cursor
    open(file);
  };
  root.addEventListener("drop", drop, { capture: true });
}

/** The dialect comes from the extension, else the text, else stays as it is. */
export async function readProgram(file: File, present: Dialect): Promise<Permalink> {
  const source = await readText(file, 1);
  const named = DIALECTS.find((dialect) => file.name.toLowerCase().endsWith(EXTENSIONS[dialect]));
  return { source, dialect: named ?? (await engine.call("detect", { source })) ?? present };
}

export function downloadProgram(name: string, source: string, dialect: Dialect): void {
  download(name.replace(/\.[^.]*$/, "") + EXTENSIONS[dialect], source);
}
