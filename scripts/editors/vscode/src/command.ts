import { execFile } from "node:child_process";
import { homedir } from "node:os";

/** Reads a leading ~ as a shell would. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=[/\\])/, () => homedir());
}

/** Says why the command can't be the language server, if it can't. */
export function problemWith(command: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(command, ["lsp", "--help"], { timeout: 30_000 }, (error, output) => {
      if (error?.code === "ENOENT") {
        const where = /[/\\]/.test(command) ? "" : " on your PATH";
        resolve(
          `Contracts are not being verified: there is no "${command}"${where}. Install proviso, or set its path.`,
        );
      } else if (error) {
        resolve(`Contracts are not being verified: "${command}" can't be run (${error.code ?? error.signal}).`);
      } else if (!output.includes("proviso lsp")) {
        resolve(`Contracts are not being verified: "${command}" has no language server. Install a newer proviso.`);
      } else {
        resolve(undefined);
      }
    });
  });
}
