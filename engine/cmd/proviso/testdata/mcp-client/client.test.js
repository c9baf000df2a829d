// Drives `proviso mcp`, from the PATH, with the official TypeScript SDK. mcp_test.go runs it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const wrong = "fn dbl(x: int) -> int\n    ensures result > x\n{\n    return x + x\n}\n";
const weak = "fn size(x: int) -> int ensures result >= 0 { if x < 0 { return 0 - x }  return x }\n";

const outside = mkdtempSync(join(tmpdir(), "proviso-mcp-"));
const project = join(outside, "project");
mkdirSync(join(project, "src"), { recursive: true });
writeFileSync(join(outside, "secret.ig"), "fn swordfish() -> int { return 1 }\n");
writeFileSync(join(project, ".env"), "swordfish\n");
writeFileSync(join(project, "src/dbl.ig"), wrong);
writeFileSync(join(project, "src/size.ig"), weak);
writeFileSync(
  join(project, "peek.ig"),
  'import "../secret" as s\nfn f() -> int ensures result == 1 { return s.swordfish() }\n',
);
symlinkSync("../secret.ig", join(project, "out.ig"));
symlinkSync(".env", join(project, "env.ig"));

const client = new Client({ name: "test", version: "1" });
const env = { ...process.env, SECRET: "swordfish" };
await client.connect(new StdioClientTransport({ command: "proviso", args: ["mcp"], cwd: project, env }));
// Having listed the tools, the client checks every answer against its schema.
const { tools } = await client.listTools();
after(async () => {
  await client.close();
  rmSync(outside, { recursive: true });
});

async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, result.content[0].text);
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
  assert.ok(result.structuredContent.next);
  return result.structuredContent;
}

async function refusal(name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(result.isError, result.content[0].text);
  return result.content[0].text;
}

test("there are five tools, all read-only", () => {
  assert.deepEqual(tools.map((tool) => tool.name).sort(), ["explain", "reference", "run", "strength", "verify"]);
  assert.ok(tools.every((tool) => tool.annotations.readOnlyHint && !tool.annotations.openWorldHint));
});

test("a counterexample can be run, with its tape", async () => {
  const source = "fn draw() -> float ensures result < 0.5 { return random() }";
  const { passed, functions } = await call("verify", { source, dialect: "ingle" });
  assert.equal(passed, false);
  const [failure] = functions[0].failures;
  const run = await call("run", { source, call: failure.call, tape: failure.tape });
  assert.deepEqual([run.end, run.violation.kind, run.violation.result], ["stopped", "ensures", "0.5"]);
});

test("a folder's functions come worst first, and follow the disk", async () => {
  const statuses = async (path) => (await call("verify", { path })).functions.map((f) => `${f.path} ${f.status}`);
  assert.deepEqual(await statuses("src"), ["src/dbl.ig refuted", "src/size.ig proved"]);
  writeFileSync(join(project, "src/dbl.ig"), wrong.replace("ensures", "requires x > 0 ensures"));
  assert.deepEqual(await statuses(join(project, "src/dbl.ig")), ["src/dbl.ig proved"]);
  rmSync(join(project, "src/dbl.ig"));
  assert.match(await refusal("verify", { path: "src/dbl.ig" }), /there is no src\/dbl.ig/);
});

test("errors say where, and no contract is no pass", async () => {
  const broken = await call("verify", { source: "fn f() -> int {\n  return y\n}", dialect: "ingle" });
  assert.deepEqual([broken.passed, broken.diagnostics[0].line], [false, 2]);
  const bare = await call("verify", { source: "fn f() -> int { return 1 }" });
  assert.equal(bare.passed, false);
  assert.match(bare.next, /No contract was checked/);
});

test("explain, strength and reference", async () => {
  const why = await call("explain", { source: weak, function: "size" });
  assert.equal(why.status, "proved");
  assert.match(why.explanation, /Why\?/);
  const { survivors } = await call("strength", { path: "src/size.ig" });
  assert.notEqual(survivors[0].original, survivors[0].changed);
  const page = await client.callTool({ name: "reference", arguments: { dialect: "calor" } });
  assert.match(page.content[0].text, /§Q/);
  assert.match(await refusal("reference", { page: "../index" }), /one of these pages: .*prover/);
});

test("a program reaches no file and no environment", async () => {
  const source = 'fn main() { print(env("SECRET") + read_file(".env") + read_line())  write_file("made", "x") }';
  assert.equal((await call("run", { source, input: "typed" })).output, "typed");
  assert.ok(!readdirSync(project).includes("made"));
});

test("no path, link or import leaves the folder, or reads another kind of file", async () => {
  for (const path of ["../secret.ig", join(outside, "secret.ig"), "out.ig", ".env", "env.ig", ".."]) {
    assert.doesNotMatch(await refusal("verify", { path }), /swordfish/);
  }
  assert.equal((await call("verify", { path: "peek.ig" })).functions[0].status, "unknown");
  const { diagnostics } = await call("verify", { path: "." });
  assert.doesNotMatch(JSON.stringify(diagnostics.filter((each) => each.path !== "peek.ig")), /swordfish/);
});

test("bad arguments are refused", async () => {
  assert.match(await refusal("verify", {}), /give either source/);
  assert.match(await refusal("verify", { source: wrong, dialect: "cobol" }), /no dialect "cobol"/);
  assert.match(await refusal("verify", { source: 7 }), /source/);
});

test("a run is bounded, and so is its answer", async () => {
  const answer = await call("run", { source: 'fn main() { for i in 0..100000000 { println("line {i}") } }' });
  assert.equal(answer.violation.kind, "limit");
  assert.ok(answer.output.length < 10_000);
});

test("the server goes on after a call is cancelled", async () => {
  const source = Array.from({ length: 2000 }, (_, i) => weak.replace("size", `size${i}`)).join("");
  const cancel = new AbortController();
  const slow = client.callTool({ name: "strength", arguments: { source } }, undefined, { signal: cancel.signal });
  await client.ping();
  cancel.abort();
  await assert.rejects(slow);
  assert.equal((await call("verify", { source: weak })).passed, true);
});

for (const [input, status] of [
  ["", 0],
  ["{not json\n", 2],
  ['{"jsonrpc": "2.0", "id": 1, "meth', 2],
]) {
  test(`given ${JSON.stringify(input)} and no more, it exits with ${status}`, async () => {
    const server = spawn("proviso", ["mcp"], { stdio: ["pipe", "ignore", "ignore"] });
    server.stdin.end(input);
    assert.equal((await once(server, "exit"))[0], status);
  });
}
