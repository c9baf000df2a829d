import assert from "node:assert/strict";
import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { allPages, buildBook, press, serveFile, siteFolder, startHost, verdict, visit } from "./harness.js";

const SUB_PATH = "/a/b/";
const ALLOW = { serviceWorkers: "allow", expectErrors: true };

/** A host whose folder can be swapped, and whose line can be cut. */
async function publish(t, folder) {
  const host = { folder, asked: [], before: async () => {} };
  const origin = await startHost(t, async (request, response) => {
    if (!host.folder) return request.socket.destroy();
    host.asked.push(request.url);
    await host.before(request.url);
    await serveFile(host.folder, SUB_PATH, request, response);
  });
  host.url = new URL(SUB_PATH, origin).href;
  return host;
}

/** Builds a book whose text, image and search index all tell which edition they are of. */
function edition(t, word, width) {
  return buildBook(t, {
    "index.md": `# Home\n\nThe ${word} edition. ![plot](<my plot.svg>)`,
    "my plot.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="9"/>`,
  });
}

async function assertEdition(page, url, word, width) {
  await page.goto(url);
  assert.match(await page.getByRole("main").innerText(), new RegExp(`The ${word} edition`));
  assert.equal(await page.getByRole("img", { name: "plot" }).evaluate((image) => image.naturalWidth), width);
}

function kept(page) {
  return page.getByText("The whole site now works offline").waitFor();
}

/** Looks for a new worker, and gives the state that it ends in. */
function update(page) {
  return page.evaluate(async () => {
    const registration = await (await navigator.serviceWorker.ready).update();
    const worker = registration.installing ?? registration.waiting ?? registration.active;
    while (!["activated", "redundant"].includes(worker.state)) {
      await new Promise((resolve) => worker.addEventListener("statechange", resolve));
    }
    return worker.state;
  });
}

function storedIndexes(page) {
  return page.evaluate(async () => {
    const name = (await caches.keys()).find((each) => each.startsWith("proviso"));
    return (await (await caches.open(name)).keys()).filter(({ url }) => url.includes("/search-")).length;
  });
}

test("after one visit, every page, search and the playground work offline", async (t) => {
  const host = await publish(t, siteFolder);
  let workerCameFirst;
  host.before = async (url) => {
    if (!url.endsWith(".wasm.gz") || workerCameFirst !== undefined) return;
    await new Promise((resolve) => setTimeout(resolve, 1000));
    workerCameFirst = host.asked.includes(`${SUB_PATH}sw.js`);
  };
  const page = await visit(t, host.url, ALLOW);
  await kept(page);
  assert.equal(workerCameFirst, false);
  for (const address of ["api/links", "s/abc", "../other/"]) {
    const [response] = await Promise.all([
      page.waitForResponse(new URL(address, host.url).href),
      page.evaluate((url) => fetch(url).then(({ status }) => status), address),
    ]);
    assert.equal(response.fromServiceWorker(), false, address);
  }

  host.folder = undefined;
  for (const address of await allPages()) {
    const text = await page.evaluate(async (url) => (await fetch(url)).text(), host.url + address);
    assert.equal(text, await readFile(join(siteFolder, address, "index.html"), "utf8"), address);
  }
  await page.goto(`${host.url}reference/books/index.html?from=elsewhere`);
  await press(page, "Search");
  await page.keyboard.type("contract");
  await page.getByRole("option").first().waitFor();
  await page.goto(`${host.url}play#example=dbl.ig`);
  await verdict(page, "dbl", "refuted");
});

test("an update shows at once, and a page left open keeps its own edition", async (t) => {
  const [first, second, third] = [
    await edition(t, "first", 10),
    await edition(t, "second", 20),
    await edition(t, "third", 30),
  ];
  const host = await publish(t, first);
  const left = await visit(t, host.url, ALLOW);
  await left.evaluate(async () => (await caches.open("another site's")).put("/theirs", new Response("kept")));
  await kept(left);

  host.folder = second;
  host.asked.length = 0;
  const page = await left.context().newPage();
  await assertEdition(page, host.url, "second", 20);
  assert.equal(await update(page), "activated");
  assert.deepEqual(
    host.asked.filter((url) => url.endsWith(".wasm.gz")),
    [],
  );

  host.folder = undefined;
  await assertEdition(page, host.url, "second", 20);
  await press(left, "Search");
  await left.keyboard.type("edition");
  assert.match(await left.getByRole("option").innerText(), /The first edition/);

  await left.close();
  host.folder = third;
  assert.equal(await update(page), "activated");
  assert.equal(await storedIndexes(page), 2, "the first edition should have gone with its last page");
  assert.equal(await page.evaluate(async () => (await caches.match("/theirs")).text()), "kept");
});

test("a half-uploaded edition is refused, and the last whole one stays", async (t) => {
  const [first, second] = [await edition(t, "first", 10), await edition(t, "second", 20)];
  const host = await publish(t, first);
  const page = await visit(t, host.url, ALLOW);
  await kept(page);
  await cp(join(first, "my plot.svg"), join(second, "my plot.svg"));
  host.folder = second;
  assert.equal(await update(page), "redundant");
  host.folder = undefined;
  await assertEdition(page, host.url, "first", 10);
});
