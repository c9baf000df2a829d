import * as vscode from "vscode";

/** The parameters of the server's notification proviso/verdicts. Lines count from 0. */
export interface Verdicts {
  uri: string;
  version?: number;
  verdicts: { name: string; line: number; status: string; label: string }[];
}

// Each status has a shape of its own, so that colour is never the only sign.
const STATUSES = ["proved", "refuted", "tested", "unknown", "vacuous"];

/** Marks each function that has a contract with its verdict. */
export class Gutter implements vscode.Disposable {
  private readonly marks: Map<string, vscode.TextEditorDecorationType>;
  private readonly latest = new Map<string, Verdicts>();
  private readonly listeners = [
    vscode.window.onDidChangeVisibleTextEditors((editors) => this.draw(editors)),
    vscode.workspace.onDidCloseTextDocument((document) => this.latest.delete(document.uri.toString())),
  ];

  constructor(extension: vscode.Uri) {
    const mark = (status: string): vscode.TextEditorDecorationType =>
      vscode.window.createTextEditorDecorationType({
        gutterIconPath: vscode.Uri.joinPath(extension, "icons", `${status}.svg`),
        gutterIconSize: "contain",
        rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
      });
    this.marks = new Map(STATUSES.map((status) => [status, mark(status)]));
  }

  show(verdicts: Verdicts): void {
    const uri = vscode.Uri.parse(verdicts.uri).toString();
    this.latest.set(uri, verdicts);
    // The lines of an older version may have moved, and newer verdicts are on their way.
    const isCurrent = ({ document }: vscode.TextEditor): boolean =>
      document.uri.toString() === uri && document.version === (verdicts.version ?? document.version);
    this.draw(vscode.window.visibleTextEditors.filter(isCurrent));
  }

  clear(): void {
    this.latest.clear();
    this.draw(vscode.window.visibleTextEditors);
  }

  private draw(editors: readonly vscode.TextEditor[]): void {
    for (const editor of editors) {
      const verdicts = this.latest.get(editor.document.uri.toString())?.verdicts ?? [];
      for (const [status, mark] of this.marks) {
        const lines = verdicts.filter((verdict) => verdict.status === status).map((verdict) => verdict.line);
        editor.setDecorations(
          mark,
          lines.map((line) => new vscode.Range(line, 0, line, 0)),
        );
      }
    }
  }

  dispose(): void {
    for (const each of [...this.listeners, ...this.marks.values()]) each.dispose();
  }
}
