// Runs the grammars through the tokenizer that VS Code uses.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const { languages, grammars } = JSON.parse(read("../package.json")).contributes;
await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: oniguruma,
  loadGrammar: async (scope) => JSON.parse(read(`../${grammars.find((each) => each.scopeName === scope).path}`)),
});

async function tokenize(language, text) {
  const grammar = await registry.loadGrammar(`source.${language}`);
  const scopes = new Map();
  let state = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const token of tokens) scopes.set(line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1));
    state = ruleStack;
  }
  return { scopes, open: state.depth > 1 };
}

for (const [language, text, wanted] of [
  [
    "ailang",
    'export func half(n: int) -> int\n--@ decreases { n }\nensures { result > 0x1F } = "a $' + '{f({x: "}"})} b" --3',
    {
      half: "entity.name.function",
      int: "support.type",
      decreases: "keyword.other.contract",
      result: "variable.language",
      "0x1F": "constant.numeric",
      f: "entity.name.function",
      b: "string",
      "--3": "comment",
    },
  ],
  [
    "ingle",
    'fn clear(mut xs: [u8])\n//@ ensures old(xs) == 1_0u8\n{ println("\\{ {s.split(",").len()} end") } //@no',
    {
      clear: "entity.name.function",
      mut: "storage.modifier",
      ensures: "keyword.other.contract",
      old: "variable.language",
      "1_0u8": "constant.numeric",
      split: "entity.name.function",
      end: "string",
      "//@no": "comment",
    },
  ],
  [
    "calor",
    "§F{f001:Half:pub} (i32:n) -> i32\n  §Q (>= n -3)\n  //@ decreases n\n  §R INT:2 // done\n§/F{f001}",
    {
      Half: "entity.name.function",
      "§Q": "keyword.other.contract",
      "-3": "constant.numeric",
      decreases: "keyword.other.contract",
      "§/F": "keyword.control",
      "// done": "comment",
    },
  ],
]) {
  test(`${language} is highlighted`, async () => {
    const { scopes } = await tokenize(language, text);
    for (const [token, scope] of Object.entries(wanted)) {
      assert.ok(scopes.get(token)?.startsWith(scope), `${token} is ${scopes.get(token)}, not ${scope}`);
    }
  });
}

test("no example leaves a string open", async () => {
  const folder = "../../../../examples/";
  const names = readdirSync(new URL(folder, import.meta.url), { recursive: true });
  for (const { id, extensions } of languages) {
    const examples = names.filter((name) => name.endsWith(extensions[0]));
    assert.ok(examples.length > 0);
    for (const name of examples) assert.ok(!(await tokenize(id, read(folder + name))).open, name);
  }
});
