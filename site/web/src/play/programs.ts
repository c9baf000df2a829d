// Programs as files on the reader's machine: opened by a button or a drop, and downloaded.

import { describeError, download, onAction, part, plural } from "../dom";
import type { Dialect } from "../engine/report";
import { engine } from "../engine/shared";
import { baseName, dialectOf, EXTENSIONS, isProgramFile, MOST_FILES, plainPath, withoutExtension } from "../files";
import { readText } from "../text";
import type { Program, Project } from "../workspace/project";

const MOST_MIB = 4;
/** Of all kinds, that are looked through for a program's. */
const MOST_ENTRIES = 20_000;

/** What the reader has chosen or dropped. */
export interface Delivery {
  name: string;
  /** Lists the files by their paths. For a folder, those that can't be a program's may be left out. */
  list(): Promise<[string, Blob][]>;
}

/** Hidden folders, and those of other tools, hold nobody's program. */
function isPassedOver(path: string): boolean {
  return /(^|\/)(\.[^./][^/]*|node_modules|__MACOSX)(\/|$)/.test(path);
}

/** A dropped folder may itself be hidden. */
function isWanted(path: string): boolean {
  return isProgramFile(path) && !isPassedOver(path.slice(path.indexOf("/") + 1));
}

function checkSize(count: number, bytes: number): void {
  if (count > MOST_FILES) throw new Error(`it has more than the limit of ${MOST_FILES} source files`);
  if (bytes > MOST_MIB << 20) throw new Error(`its source files are larger than the limit of ${MOST_MIB} MiB in all`);
}

async function walk(roots: FileSystemEntry[]): Promise<[string, Blob][]> {
  const files: [string, Blob][] = [];
  const entries = [...roots];
  for (const entry of entries) {
    const path = plainPath(entry.fullPath);
    if (entry.isDirectory && (roots.includes(entry) || !isPassedOver(entry.name))) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      for (let some = await next(); some.length > 0; some = await next()) {
        if (entries.push(...some) > MOST_ENTRIES) {
          throw new Error(`it holds more than the limit of ${plural(MOST_ENTRIES, "file")} of all kinds`);
        }
      }
    } else if (entry.isFile && isWanted(path)) {
      const file = entry as FileSystemFileEntry;
      files.push([path, await new Promise<File>((resolve, reject) => file.file(resolve, reject))]);
    }
  }
  return files;
}

async function unzip(archive: Blob): Promise<[string, Blob][]> {
  const MOST_ARCHIVE_MIB = 64;
  if (archive.size > MOST_ARCHIVE_MIB << 20) throw new Error(`it is larger than the limit of ${MOST_ARCHIVE_MIB} MiB`);
  const { unzipSync } = await import("./zip");
  let count = 0;
  let bytes = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    if (!isWanted(plainPath(name))) return false;
    bytes += originalSize;
    checkSize(++count, bytes);
    return true;
  };
  const files = unzipSync(new Uint8Array(await archive.arrayBuffer()), { filter });
  return Object.entries(files).map(([path, contents]) => [plainPath(path), new Blob([contents.slice()])]);
}

function deliveryOf(files: File[]): Delivery {
  const paths = files.map((file) => file.webkitRelativePath || file.name);
  const [first] = files;
  const isLone = files.length === 1 && !first?.webkitRelativePath;
  const name = isLone || first?.webkitRelativePath ? (paths[0]?.split("/")[0] ?? "") : "What you chose";
  const listed = files.map((file, i): [string, Blob] => [paths[i] ?? "", file]);
  if (isLone && first && /\.zip$/i.test(name)) return { name, list: () => unzip(first) };
  return { name, list: async () => (isLone ? listed : listed.filter(([path]) => isWanted(path))) };
}

/** Calls `open` with the files or the folder that the reader chooses, or drops on the workspace. */
export function onDelivery(root: HTMLElement, open: (delivery: Delivery) => void): void {
  for (const kind of ["file", "folder"]) {
    const picker = part<HTMLInputElement>(root, `program-${kind}`);
    onAction(root, `open-${kind}`, () => picker.click());
    picker.addEventListener("change", () => {
      const files = [...(picker.files ?? [])];
      picker.value = ""; // so that the same can be chosen again
      if (files.length > 0) open(deliveryOf(files));
    });
  }
  // A drop that just misses the workspace would take the browser away to the file.
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  const drop = (event: DragEvent) => {
    const { dataTransfer } = event;
    if (!dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation(); // or the editor would insert it at the cursor
    const entries = [...dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    const folder = entries.find((entry) => entry.isDirectory);
    open(folder ? { name: folder.name, list: () => walk(entries) } : deliveryOf([...dataTransfer.files]));
  };
  addEventListener("drop", drop, { capture: true });
}

/** Paths start inside the folder that was given, unless an AILANG module's own path starts with that folder. */
function withoutFolder(files: [string, string][]): [string, string][] {
  const folder = /^[^/]+\//.exec(files[0]?.[0] ?? "")?.[0];
  const isNamed = ([path, text]: [string, string]) => /^module\s+(\S+)/m.exec(text)?.[1] === withoutExtension(path);
  if (!folder || !files.every(([path]) => path.startsWith(folder)) || files.some(isNamed)) return files;
  return files.map(([path, text]) => [path.slice(folder.length), text]);
}

/** The file to open on: one with a main function, or else a contract, as near the top as can be. */
function mainOf(sources: [string, string][]): [string, string] | undefined {
  const nearest = sources.toSorted(([a], [b]) => a.split("/").length - b.split("/").length);
  const having = (pattern: RegExp) => nearest.find(([, text]) => pattern.test(text));
  return having(/\b(?:fn|func) main\b|§F\{[^}\n]*\bMain\b/) ?? having(/\bensures\b|§S\b/) ?? nearest[0];
}

/** Gives a program and a remark on it, or throws a reason. A dialect comes from the extension, else the text. */
export async function readProgram({ list }: Delivery, present: Dialect): Promise<[Program, string]> {
  const blobs = (await list()).sort(([a], [b]) => (a < b ? -1 : 1));
  checkSize(blobs.length, blobs.length > 1 ? blobs.reduce((sum, [, blob]) => sum + blob.size, 0) : 0);
  const read = async ([path, blob]: [string, Blob]): Promise<[string, string]> => {
    try {
      return [path, await readText(blob, 1)];
    } catch (error) {
      throw blobs.length > 1 ? new Error(`${path} can't be read, since ${describeError(error)}`) : error;
    }
  };
  const files = withoutFolder(await Promise.all(blobs.map(read)));
  const main = files.length === 1 ? files[0] : mainOf(files.filter(([path]) => dialectOf(path)));
  if (!main) throw new Error("it has no .ail, .ig or .calr file");
  const [path, source] = main;
  const others = files.filter((file) => file !== main);
  if (others.length === 0 && !source.trim()) throw new Error("it is empty");
  const dialect = dialectOf(path) ?? (await engine.call("detect", { source })) ?? present;
  const damaged = files.filter(([, text]) => text.includes("\uFFFD")).map(([name]) => name);
  return [
    {
      source,
      dialect,
      path: dialectOf(path) ? path : withoutExtension(path) + EXTENSIONS[dialect],
      modules: others.length > 0 ? Object.fromEntries(others) : undefined,
    },
    damaged.length > 0
      ? `Bytes that aren't UTF-8 show as � in ${damaged.join(", ")}. Save as UTF-8, and open again.`
      : "",
  ];
}

/** Saves a lone file as itself, and several as a ZIP archive. */
export async function downloadProgram({ files, main, hasSeveral }: Project): Promise<void> {
  if (!hasSeveral) return download(baseName(main.path), main.text);
  const { zipSync } = await import("./zip");
  const entries: Record<string, Uint8Array> = Object.create(null);
  for (const { path, text } of files) {
    // A link may name any path, and none may lead out of the folder where it is unpacked.
    let name = plainPath(path).replace(/(?<=^|\/)\.\.(?=\/|$)|:/g, "_") || "_";
    while (name in entries) name = name.replace(/[^/]*$/, "_$&");
    entries[name] = new TextEncoder().encode(text);
  }
  download(`${withoutExtension(baseName(main.path))}.zip`, zipSync(entries).slice(), "application/zip");
}
