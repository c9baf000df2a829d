// The files of the program in a workspace.

import type { Dialect } from "../engine/report";
import { dialectOf, EXTENSIONS, isProgramFile, MANIFEST, MOST_FILES, plainPath, withoutExtension } from "../files";
import type { Permalink } from "../permalink";

/** One file to verify or run, with the others that it can import. */
export type Program = Pick<Permalink, "source" | "dialect" | "path" | "modules">;

export interface ProjectFile {
  path: string;
  text: string;
  /** Unset for a manifest. */
  dialect?: Dialect;
}

export type SourceFile = Required<ProjectFile>;

export function isSource(file: ProjectFile): file is SourceFile {
  return file.dialect !== undefined;
}

const UNNAMED = "program";

export class Project {
  #files: ProjectFile[];
  /** Whether the reader, and not the page, gave a lone file its name. */
  #isNamed: boolean;

  constructor({ source, dialect, path, modules = {} }: Program) {
    let own = path || UNNAMED + EXTENSIONS[dialect];
    while (!path && Object.hasOwn(modules, own)) own = `_${own}`;
    const others = Object.entries(modules)
      .filter(([other]) => other !== own)
      .map(([other, text]) => ({ path: other, text, dialect: dialectOf(other) }));
    this.#files = [{ path: own, text: source, dialect }, ...others];
    this.#isNamed = Boolean(path);
  }

  get files(): readonly ProjectFile[] {
    return this.#files;
  }

  get sources(): SourceFile[] {
    return this.#files.filter(isSource);
  }

  /** The file that an example's switches edit, and that a draft opens on. */
  get main(): SourceFile {
    return this.#files.find(isSource) as SourceFile;
  }

  get hasSeveral(): boolean {
    return this.#files.length > 1;
  }

  /** All of it, with a lone file's name too. */
  get whole(): Program {
    return { ...this.programOf(this.main), ...(this.#isNamed && { path: this.main.path }) };
  }

  programOf(file: SourceFile): Program {
    const program = { source: file.text, dialect: file.dialect };
    if (!this.hasSeveral) return program;
    const others = this.#files.filter((other) => other !== file).map(({ path, text }) => [path, text]);
    return { ...program, path: file.path, modules: Object.fromEntries(others) };
  }

  find(path: string): ProjectFile | undefined {
    return this.#files.find((file) => plainPath(file.path) === plainPath(path));
  }

  /** Gives a lone file the name of the example that it shows, if any, unless the reader has named it. */
  suggestName(name: string | undefined): void {
    if (!this.#isNamed && !this.hasSeveral) this.main.path = name || UNNAMED + EXTENSIONS[this.main.dialect];
  }

  forgetName(): void {
    this.#isNamed = false;
  }

  setDialect(dialect: Dialect): void {
    const { main } = this;
    if (main.dialect !== dialect) main.path = withoutExtension(main.path) + EXTENSIONS[dialect];
    main.dialect = dialect;
  }

  /** Adds an empty file. A name that won't do throws its reason, as in `rename`. */
  add(name: string, dialect: Dialect): ProjectFile {
    if (this.#files.length >= MOST_FILES) throw new Error(`A program can have at most ${MOST_FILES} files.`);
    const path = this.#checked(name, dialect);
    const file = { path, text: "", dialect: dialectOf(path) };
    this.#files.push(file);
    this.#isNamed = true;
    return file;
  }

  rename(file: ProjectFile, name: string): void {
    const path = this.#checked(name, file.dialect ?? this.main.dialect, file);
    if (!dialectOf(path) && !this.canLose(file)) throw new Error("A program needs at least one source file.");
    Object.assign(file, { path, dialect: dialectOf(path) });
    this.#isNamed = true;
  }

  canLose(file: ProjectFile): boolean {
    return this.sources.some((other) => other !== file);
  }

  /** Takes a file out, and gives the function that puts it back. */
  remove(file: ProjectFile): () => void {
    const index = this.#files.indexOf(file);
    this.#files.splice(index, 1);
    this.#isNamed = true;
    return () => {
      while (this.find(file.path)) file.path = file.path.replace(/[^/]*$/, "_$&");
      this.#files.splice(index, 0, file);
    };
  }

  #checked(name: string, dialect: Dialect, renamed?: ProjectFile): string {
    const typed = plainPath(name);
    if (!typed) throw new Error("A file needs a name.");
    if (typed.split("/").includes("..")) throw new Error("A name can't lead out of the program's folder with “..”.");
    if (/[\p{Cc}<>:"|?*]/u.test(typed)) throw new Error("A name can't hold any of < > : \" | ? *");
    const path = typed === withoutExtension(typed) ? typed + EXTENSIONS[dialect] : typed;
    if (!isProgramFile(path)) throw new Error(`A name must end in .ail, .ig or .calr, or be ${MANIFEST}.`);
    // Most disks would take these for one file, once downloaded.
    const twin = this.#files.find((file) => file !== renamed && file.path.toLowerCase() === path.toLowerCase());
    if (twin) throw new Error(`There is already a file called ${twin.path}.`);
    return path;
  }
}
