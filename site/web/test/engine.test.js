import assert from "node:assert/strict";
import { test } from "node:test";
import { readExample, visitWithEngine } from "./harness.js";

/** For each dialect: a function f that promises a result of at least 0, and ways to write its body. */
const WRITERS = {
  ailang: {
    wrap: (body) => `func f(x: int) -> int\nrequires { x >= 0, x <= 2000 }\nensures { result >= 0 }\n{ ${body} }\n`,
    nested: (depth) => `${"(1 + ".repeat(depth)}x${")".repeat(depth)}`,
    sum: (terms) => Array(terms).fill("x").join(" + "),
    arms: (count) => `${Array.from({ length: count }, (_, i) => `if x == ${i} then ${i} else`).join("\n")} 0`,
  },
  ingle: {
    wrap: (body) => `fn f(x: int) -> int\nrequires x >= 0 && x <= 2000\nensures result >= 0\n{\n${body}\n}\n`,
    nested: (depth) => `return ${"(1 + ".repeat(depth)}x${")".repeat(depth)}`,
    sum: (terms) => `return ${Array(terms).fill("x").join(" + ")}`,
    arms: (count) =>
      `${Array.from({ length: count }, (_, i) => `if x == ${i} { return ${i} } else`).join(" ")} { return 0 }`,
  },
  calor: {
    wrap: (body) => `§M{M}\n§F{f:pub} (i32:x) -> i32\n  §Q (&& (>= x 0) (<= x 2000))\n  §S (>= result 0)\n  ${body}\n`,
    nested: (depth) => `§R ${"(+ 1 ".repeat(depth)}x${")".repeat(depth)}`,
    sum: (terms) => `§R (+ ${Array(terms).fill("x").join(" ")})`,
    arms: (count) =>
      `${Array.from({ length: count }, (_, i) => `${i ? "§EI" : "§IF"} (== x ${i}) → §R ${i}`).join("\n  ")}\n  §EL → §R 0`,
  },
};

for (const [dialect, { wrap, nested, sum, arms }] of Object.entries(WRITERS)) {
  test(`the limits in ${dialect}`, async (t) => {
    const page = await visitWithEngine(t);
    const call = (method, request) =>
      page.evaluate(([name, fields]) => window.engine[name](fields), [method, { dialect, ...request }]);
    for (const [source, limit] of [
      [wrap(sum(1)).padEnd((1 << 20) + 1), /1 MiB/],
      [wrap(nested(201)), /nesting.*200/],
    ]) {
      const [{ diagnostics }] = (await call("verify", { source })).files;
      assert.equal(diagnostics[0]?.code, "limit");
      assert.match(diagnostics[0].message, limit);
    }
    for (const [body, value] of [
      [nested(190), "1189"],
      [sum(5000), "4995000"],
      [arms(1000), "999"],
    ]) {
      const source = wrap(body);
      const [{ diagnostics, functions }] = (await call("verify", { source })).files;
      assert.deepEqual(diagnostics, []);
      assert.equal(functions[0].status, "proved", `${body.slice(0, 30)}: ${functions[0].reason}`);
      assert.equal((await call("run", { source, call: "f(999)" })).value, value);
    }
  });
}

test("a match with thousands of arms is checked for a missing case", async (t) => {
  const page = await visitWithEngine(t);
  const arms = Array.from({ length: 2000 }, (_, i) => `${i} => ${i}`).join(",\n");
  const request = { source: `func f(n: int) -> int = match n {\n${arms}\n}`, dialect: "ailang" };
  const { files } = await page.evaluate((fields) => window.engine.verify(fields), request);
  assert.equal(files[0].diagnostics[0]?.code, "not-exhaustive");
});

test("proviso.js checks requests, passes their fields on, and outlives a timeout", async (t) => {
  const page = await visitWithEngine(t);
  const outcome = (method, request, options) =>
    page.evaluate(
      ([name, ...args]) =>
        window.engine[name](...args).catch((error) => `${error.name} ${error.kind ?? error.message}`),
      [method, request, options],
    );
  assert.equal(await outcome("verify", {}), "TypeError source must be a string");
  assert.match(await outcome("verify", { source: "", seed: 0.5 }), /^TypeError seed/);
  assert.equal((await outcome("verify", { source: "", dialect: "cobol" })).files[0].diagnostics[0].severity, "error");

  const source = await readExample("dice.ig");
  const recorded = await outcome("replay", { source, seed: "18446744073709551615" });
  assert.notEqual((await outcome("run", { source })).output, recorded.run.output);
  assert.equal((await outcome("run", { source, tape: recorded.tape })).output, recorded.run.output);
  const echo = 'fn main() { print(read_line() + read_file("a.txt")) }';
  assert.equal((await outcome("run", { source: echo, input: "in\n", files: { "a.txt": "side" } })).output, "inside");

  const counting = "fn main() {\n  var n = 0\n  loop { n += 1 }\n}";
  assert.equal(await outcome("run", { source: counting }, { timeout: 1 }), "EngineError timeout");
  assert.equal(await outcome("detect", { source }), "ingle");
});
