import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, editorText, linkTo, PHONE, pasteOver, press, urlOf, verdict, visit } from "./harness.js";
import { native, scratch, version1, worker } from "./share-hosts.js";

const [{ link: LINK, fragment: FRAGMENT }] = version1;
const permissions = ["clipboard-read", "clipboard-write"];

const field = (page, name) => page.getByRole("dialog").getByRole("textbox", { name, exact: true });
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const copied = (page, what) => page.getByRole("dialog").getByText(`${what} is on the clipboard.`).waitFor();

async function openDialog(t, root, options) {
  const page = await visit(t, `${root}play/#${FRAGMENT}`, { permissions, ...options });
  await verdict(page, "dbl", "refuted");
  await page.locator(".run").waitFor();
  await press(page, "Share");
  return page;
}

async function assertOpensOnTheCall(page) {
  await verdict(page, "dbl", "refuted");
  assert.equal(await editorText(page), LINK.source);
  assert.match(await page.locator(".run").innerText(), /dbl\(-7\).*result > x/s);
}

for (const host of [native, worker]) {
  test(`on ${host.name}, Share gives a short link that opens with the call run`, async (t) => {
    const server = await host.start(t, await scratch(t));
    const page = await openDialog(t, server.url, { viewport: PHONE });
    await press(page, "Make a short link");
    await copied(page, "The short link");
    const short = await clipboard(page);
    assert.match(short, new RegExp(`^${server.url}s/\\w{20}$`));
    assert.equal(await field(page, "Short link").inputValue(), short);
    assert.ok((await field(page, "Markdown").inputValue()).endsWith(`[Run dbl(-7) in proviso](${short})\n`));
    assert.ok((await field(page, "Permalink").inputValue()).startsWith(`${server.url}play/#v1.`));
    await assertAccessible(page);

    await page.goto(short);
    await assertOpensOnTheCall(page);
    await page.close(); // before its server goes
  });

  test(`when ${host.name} can't write its store, Share says so and gives the long link`, async (t) => {
    const server = await host.start(t, await scratch(t), { writable: false });
    const page = await openDialog(t, server.url, { expectErrors: true });
    await press(page, "Make a short link");
    const alert = page.getByRole("dialog").getByRole("alert");
    assert.equal(await alert.innerText(), "The server could not store the short link. Use the permalink instead.");
    assert.equal(await field(page, "Short link").count(), 0);
    const long = await clipboard(page);
    assert.equal(await field(page, "Permalink").inputValue(), long);
    assert.ok((await field(page, "Markdown").inputValue()).includes(long));
    assert.match(server.log(), /cannot store a short link/);

    await page.goto("about:blank");
    await page.goto(long);
    await assertOpensOnTheCall(page);
  });
}

test("nothing leaves the browser until the reader, told what goes, asks for a short link", async (t) => {
  const server = await native.start(t, await scratch(t));
  const sent = [];
  const prepare = (fresh) => {
    fresh.on("websocket", (socket) => sent.push(`socket ${socket.url()}`));
    fresh.context().on("request", (request) => {
      sent.push(
        `${request.method()} ${request.url()} ${JSON.stringify(request.headers())} ${request.postData() ?? ""}`,
      );
    });
  };
  const page = await visit(t, `${server.url}play/`, { permissions, prepare, serviceWorkers: "allow" });
  const source = "fn secret() -> int\nensures result > 0\n{ return 1 }\nfn main() { println(read_line()) }";
  await pasteOver(page, source);
  await verdict(page, "secret", "proved");
  await press(page, "New file");
  await page.keyboard.type("secret_name\n// secret module");
  await page.getByText("Seed, input, files and tape").click();
  await page.getByLabel("Input", { exact: true }).fill("secret input");
  await press(page, "Add a file");
  await page.keyboard.type("secret.txt\tsecret contents");
  await page.reload();
  await (await verdict(page, "secret", "proved")).getByText("Why?").click();
  for (const name of ["Strength", "Download", "Replay"]) await press(page, name);
  await page.locator(".run", { hasText: "secret input" }).waitFor();
  await press(page, "Share");
  for (const name of ["Copy the code and its link", "Copy the HTML"]) await press(page, name);
  assert.match(
    await page.locator(".share-offer:visible").innerText(),
    /2 files \(program\.ig, secret_name\.ig\), what you typed as input, .*secret\.txt.*a tape.* to 127\.0\.0\.1.*can't be withdrawn/,
  );
  assert.ok(sent.some((request) => request.includes("api/service.json")));
  const isPlainFetch = (request) => request.startsWith(`GET ${server.url}`) && !/secret|v1\./.test(request);
  assert.deepEqual(
    sent.filter((request) => !isPlainFetch(request)),
    [],
  );

  await press(page, "Make a short link");
  await copied(page, "The short link");
  assert.deepEqual(
    sent.filter((request) => !isPlainFetch(request)).map((request) => request.split(" ", 2)),
    [["POST", `${server.url}api/shares`]],
  );
  await page.goto(await clipboard(page));
  await page.getByRole("tab", { name: "secret_name.ig" }).click();
  assert.equal(await editorText(page), "// secret module");
  await page.close(); // before its server goes
});

test("on a static host, Share gives a permalink, Markdown and an embed, and sends nothing", async (t) => {
  const source = `// \`\`\` is no end\n${LINK.source}`;
  const page = await visit(t, linkTo({ source, dialect: "ingle" }), { permissions });
  await verdict(page, "dbl", "refuted");
  const methods = new Set();
  page.on("request", (request) => methods.add(request.method()));
  await Promise.all([page.waitForResponse(urlOf("api/service.json")), press(page, "Share")]);
  const long = await clipboard(page);
  assert.ok(long.startsWith(urlOf("play/#v1.")));

  await press(page, "Copy the code and its link");
  await copied(page, "The Markdown");
  assert.equal(await clipboard(page), `\`\`\`\`ingle\n${source}\`\`\`\`\n\n[Run dbl(0) in proviso](${long})\n`);
  await press(page, "Copy the HTML");
  await copied(page, "The HTML");
  assert.equal(
    await clipboard(page),
    `<script src="${urlOf("embed.js")}"></script><proviso-example link="${long.split("#")[1]}"></proviso-example>`,
  );
  assert.equal(await page.getByRole("button", { name: "Make a short link" }).count(), 0);
  assert.deepEqual([...methods], ["GET"]);
});

test("version-1 links still open", async (t) => {
  const page = await visit(t, "play/");
  const shows = ["dbl(-7)", "same", "Half", "hello, world"];
  for (const [index, { fragment, link }] of version1.entries()) {
    await page.goto(urlOf(`play/#${fragment}`));
    await page.locator("[data-function]:not([data-stale]), .run").filter({ hasText: shows[index] }).first().waitFor();
    assert.equal(await editorText(page), link.source);
  }
});
