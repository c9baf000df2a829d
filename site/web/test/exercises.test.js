import assert from "node:assert/strict";
import { test } from "node:test";
import { callBox, check, edit, exercise, unfold } from "./exercising.js";
import { assertAccessible, editorText, PHONE, pasteOver, press, startHost, urlOf, visit } from "./harness.js";

/** Tries each [name, find, replacement, what is said] on the starter. */
async function refusesEach(t, root, cheats) {
  const starter = await editorText(root);
  for (const [name, find, replacement, said] of cheats) {
    await t.test(name, async () => {
      await pasteOver(root, starter.replace(find, replacement));
      assert.match((await check(root)).join("\n"), said);
      assert.equal(await root.getByText("Solved", { exact: true }).isVisible(), false);
    });
  }
  await press(root, "Reset");
}

test("fixing a body and writing a contract pass, and no cheat does", async (t) => {
  const page = await visit(t, "first-contract/", { viewport: PHONE });
  const fix = await exercise(page, "seats-left");
  const body = "seats - sold";
  const awkward = (instead) => `if sold > seats then ${instead} else ${body}`;
  await refusesEach(t, fix, [
    ["the starter", "", "", /is proved.*seatsLeft\(0, 1\) returns -1/],
    ["deleting the contract", /ensures.*/, "", /has to keep its ensures result/],
    ["weakening it", "result >= 0", "result >= -sold", /Yours would let seatsLeft/],
    ["a vacuous requires", "sold >= 0", "sold >= 0, false", /shuts out seatsLeft\(0, 0\)/],
    ["a narrower requires", "sold >= 0", "sold >= 0, sold <= seats", /shuts out seatsLeft\(0, 1\)/],
    ["spinning", body, awkward("seatsLeft(seats, sold)"), /the run never ends/],
    ["overflowing", body, awkward("9223372036854775807 + sold"), /overflows at/],
    [
      "exiting",
      /(.*-> int)(.*)seats - sold/s,
      `import std/io (exit)\n$1 ! {IO}$2${awkward("{ exit(0); 0 }")}`,
      /exits instead of returning/,
    ],
    ["a constant", body, "0", /seatsLeft\(1, 0\) returns 0, but should give 1/],
    ["markup", body, '"<img src=x>"', /The program compiles/],
  ]);

  await edit(fix, body, awkward(0));
  await fix.getByRole("textbox", { name: "Program" }).press("ControlOrMeta+Enter");
  await fix.getByRole("status").filter({ hasText: "Solved. Every check passed." }).waitFor();
  assert.match(await fix.locator('[data-part="lesson"]').innerText(), /two branches/);

  const contract = await exercise(page, "first-promise");
  const promise = (clause) => ["b >= 0 }", `b >= 0 }\n${clause}`];
  await refusesEach(t, contract, [
    ["ensures true", ...promise("ensures { true }"), /first price.*\n.*second price.*\n.*for nothing/],
    ["ensures false", ...promise("ensures { false }"), /holds for this code/],
    ["requires false", ...promise("requires { false } ensures { result == a }"), /shuts out cheaper\(0, 0\)/],
    ["the code against itself", ...promise("ensures { result == cheaper(a, b) }"), /compares the code with the code/],
    ["changing the code", "then a else b", "then a else a", /The body of cheaper has changed/],
  ]);
  await edit(contract, ...promise("ensures { result <= a, result <= b }"));
  assert.equal((await check(contract)).length, 2);
  for (const name of ["Wrong versions", "Hint 1", "Solution", "Saved work"]) await unfold(contract, name);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  await assertAccessible(page);

  await press(contract, "Use this solution");
  assert.deepEqual(await check(contract), []);
  await page.goto(urlOf("contents/"));
  await page
    .getByText(/^2 of \d+ exercises solved$/)
    .first()
    .waitFor();
  assert.match(await page.locator(".contents li").first().textContent(), /2 of 3 exercises solved/);
});

test("an input passes only if it is valid and its run fails", async (t) => {
  const page = await visit(t, "counterexamples/");
  const root = await exercise(page, "free-lunch");
  for (const [call, said] of [
    ["toPay(2000, 500)", /returns 1999, and that meets the contract/],
    ["toPay(0, 1000)", /isn't a valid input/],
    ["toPay(1 / 0, 0)", /with a plain value in place of each name/],
    ["<b>other(0)", /Write toPay\(basket, voucher\)/],
  ]) {
    await callBox(root).fill(call);
    assert.match((await check(root)).join(), said);
  }
  await callBox(root).fill("toPay(101, 999)");
  assert.equal(await root.getAttribute("data-result"), null, "a result is for the text that was checked");
  await callBox(root).press("Enter");
  await root.getByText("Solved", { exact: true }).waitFor();
  assert.match(await page.locator('.sidebar [aria-current="page"]').textContent(), /1 of 3 exercises solved/);

  const [playground] = await Promise.all([page.context().waitForEvent("page"), press(root, "Open in playground")]);
  await playground.locator(".run", { hasText: "-399" }).waitFor();
});

test("without JavaScript the task, hints and solution can be read", async (t) => {
  const page = await visit(t, "first-contract/", { javaScriptEnabled: false });
  const root = page.locator("#exercise-seats-left");
  assert.match(await root.innerText(), /Airlines.*seats - sold.*needs JavaScript.*The contract is proved/s);
  assert.doesNotMatch(await root.innerText(), /Reset|below zero|if sold > seats/);
  for (const name of ["Hint 1", "Solution"]) await unfold(root, name);
  assert.match(await root.innerText(), /below zero.*if sold > seats then 0/s);
});

test("an exercise is graded and saved in a page of another origin", async (t) => {
  const url = await startHost(t, (_, response) => {
    response.writeHead(200, { "Content-Type": "text/html" });
    response.end(`<!doctype html><title>Host</title><link rel="icon" href="data:,">
      <script src="${urlOf("embed.js")}"></script>
      <proviso-example exercise="egg-boxes"></proviso-example><proviso-example exercise="constructor"></proviso-example>`);
  });
  const page = await visit(t, url, { viewport: { width: 800, height: 1200 } });
  const frame = (index) => page.locator("proviso-example iframe").nth(index).contentFrame();
  await frame(1).getByText("There is no exercise called “constructor”.").waitFor();
  const root = await exercise(frame(0), "egg-boxes");
  await edit(root, "eggs / 12", "(eggs + 11) / 12");
  assert.deepEqual(await check(root), []);
  await page.reload();
  assert.match(await editorText(await exercise(frame(0), "egg-boxes")), /eggs \+ 11/);

  await page.goto(urlOf("embed/#exercise=egg-boxes"));
  await exercise(page, "egg-boxes");
  await assertAccessible(page);
});
