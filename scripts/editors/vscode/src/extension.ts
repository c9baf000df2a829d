// The extension starts `proviso lsp`, and draws its verdicts in the gutter. The server does all the rest.
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { expandHome, problemWith } from "./command";
import { Gutter, type Verdicts } from "./gutter";

const LANGUAGES = ["ailang", "ingle", "calor"];
const INSTALLING = "https://github.com/proviso-verify/proviso/blob/main/chapters/reference/installing.md";

let client: LanguageClient | undefined;
// Starts and stops take turns, so that two quick changes of the setting can't leave two servers.
let turn: Promise<void> = Promise.resolve();

function inTurn(step: () => Promise<void>): Promise<void> {
  turn = turn.then(step, step);
  return turn;
}

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const gutter = new Gutter(context.extensionUri);
  const log = vscode.window.createOutputChannel("proviso", { log: true });
  const files = vscode.workspace.createFileSystemWatcher("**/{*.ail,*.ig,*.calr,ailang.toml}");
  const restart = (): Promise<void> =>
    inTurn(async () => {
      await stop();
      gutter.clear();
      await start(gutter, log, files);
    });
  context.subscriptions.push(
    gutter,
    log,
    files,
    vscode.commands.registerCommand("proviso.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("proviso.path") && restart()),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return inTurn(stop);
}

async function start(gutter: Gutter, log: vscode.LogOutputChannel, files: vscode.FileSystemWatcher): Promise<void> {
  const command = expandHome(vscode.workspace.getConfiguration("proviso").get<string>("path")?.trim() || "proviso");
  const problem = await problemWith(command);
  if (problem) {
    void offerHelp(problem);
    return;
  }
  client = new LanguageClient(
    "proviso",
    "proviso",
    { command, args: ["lsp"] },
    {
      documentSelector: LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ scheme, language }))),
      synchronize: { fileEvents: files },
      outputChannel: log,
    },
  );
  client.onNotification("proviso/verdicts", (verdicts: Verdicts) => gutter.show(verdicts));
  await client.start();
}

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.stop();
}

async function offerHelp(problem: string): Promise<void> {
  const [install, locate] = ["How to install", "Set its path"];
  const choice = await vscode.window.showErrorMessage(problem, install, locate);
  if (choice === install) await vscode.env.openExternal(vscode.Uri.parse(INSTALLING));
  if (choice === locate) await vscode.commands.executeCommand("workbench.action.openSettings", "proviso.path");
}
