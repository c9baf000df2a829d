// The files that a program may have, and their names.

import { DIALECTS, type Dialect } from "./engine/report";

export const EXTENSIONS: Record<Dialect, string> = { ailang: ".ail", ingle: ".ig", calor: ".calr" };

export const MANIFEST = "ailang.toml";

/** In one program. */
export const MOST_FILES = 1000;

export function dialectOf(path: string): Dialect | undefined {
  return DIALECTS.find((dialect) => path.toLowerCase().endsWith(EXTENSIONS[dialect]));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function withoutExtension(path: string): string {
  return path.replace(/\.[^./]*$/, "");
}

/** Whether a file is one that the engine may read: source, or a package's manifest. */
export function isProgramFile(path: string): boolean {
  return dialectOf(path) !== undefined || baseName(path) === MANIFEST;
}

/** A path as people type it, with either slash and needless dots, in its one spelling. */
export function plainPath(path: string): string {
  return path
    .trim()
    .split(/[/\\]/)
    .filter((piece) => piece !== "" && piece !== ".")
    .join("/");
}
