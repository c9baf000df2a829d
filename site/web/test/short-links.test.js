// One suite for the short-link service's routes, run against both of its hosts.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { promisify } from "node:util";
import { inflateRawSync } from "node:zlib";
import { proviso } from "./harness.js";
import { native, post, scratch, version1, worker } from "./share-hosts.js";

const LINK = version1[0].link;
const LIMIT = 128 << 10;

async function share(server, link) {
  const response = await post(server, link);
  const answer = await response.json();
  assert.equal(response.status, 200, answer.error);
  return answer;
}

async function fetchShare(server, id) {
  return (await fetch(`${server.url}api/shares/${id}`)).json();
}

async function assertRefused(pending, status, reason) {
  const response = await pending;
  assert.equal(response.status, status);
  assert.equal(response.headers.get("cache-control"), "no-store");
  assert.match((await response.json()).error, reason);
  return response;
}

const routes = {
  async "a share comes back as it went"(server) {
    const link = { ...LINK, source: `${LINK.source}// é 😀 \u2028 \0 <null>\r\n`, tape: "a\nb", args: [] };
    const { id, url } = await share(server, link);
    assert.match(id, /^[0-9A-Za-z]{20}$/);
    assert.equal(url, `${server.url}s/${id}`);
    const response = await fetch(`${server.url}api/shares/${id}`);
    assert.deepEqual(await response.json(), link);
    assert.equal(response.headers.get("content-type"), "application/json");
    assert.match(response.headers.get("cache-control"), /immutable/);
    assert.equal((await fetch(url, { method: "HEAD" })).status, 200);
    assert.deepEqual(await (await fetch(`${server.url}api/service.json`)).json(), { shares: true });
  },

  async "an id follows the content, however it is spelt"(server) {
    const reordered = JSON.stringify(Object.fromEntries(Object.entries(LINK).reverse()), null, 2);
    const repeats = [
      LINK,
      LINK,
      reordered,
      `\uFEFF${reordered}`,
      { ...LINK, seed: null, id: "mine", status: "proved" },
    ];
    for (const { id } of await Promise.all(repeats.map((link) => share(server, link))))
      assert.equal(id, version1[0].id);
    const other = await share(server, { ...LINK, args: ["-8"], id: version1[0].id });
    assert.notEqual(other.id, version1[0].id);
    assert.deepEqual(await fetchShare(server, version1[0].id), LINK);
  },

  async "the preview shows the function and the call, and no verdict"(server) {
    const { url } = await share(server, LINK);
    const page = await (await fetch(url)).text();
    const tag = (name) => page.match(`<meta property="og:${name}" content="([^"]*)">`)[1];
    assert.equal(tag("title"), "dbl(-7) in Ingle");
    assert.match(tag("description"), /run dbl\(-7\).*fn dbl\(x: int\) -&gt; int ensures result &gt; x/);
    assert.equal(tag("url"), url);
    assert.doesNotMatch(page, /proved|refuted|counterexample|fails/i);
    const [, payload] = page.match(/"refresh" content="0; url=\.\.\/play\/#v1\.([\w-]+)"/);
    assert.deepEqual(JSON.parse(inflateRawSync(Buffer.from(payload, "base64url"))), LINK);
  },

  async "shared text stays text"(server) {
    const text = `"'></title></pre><marquee>%s%!\r\nX-Shared: 1`;
    const { id, url } = await share(server, { ...LINK, source: text, function: text, args: [text] });
    for (const address of [url, `${server.url}api/shares/${id}`, `${server.url}s/${encodeURIComponent(text)}`]) {
      const response = await fetch(address);
      assert.doesNotMatch(await response.text(), /<marquee|"'>|%!.?\(/);
      assert.doesNotMatch(JSON.stringify([...response.headers]), /marquee|x-shared/i);
      assert.equal(response.headers.get("x-content-type-options"), "nosniff");
      assert.match(response.headers.get("content-security-policy"), /^default-src 'none'/);
    }
  },

  async "the size limit is exact, and stated"(server) {
    const sized = (bytes) => ({ ...LINK, source: "x".repeat(bytes - JSON.stringify({ ...LINK, source: "" }).length) });
    const { id } = await share(server, sized(LIMIT));
    assert.deepEqual(await fetchShare(server, id), sized(LIMIT));
    await assertRefused(post(server, sized(LIMIT + 1)), 413, /128 KiB/);
  },

  async "a bad share is told what is wrong"(server) {
    for (const [body, reason] of [
      ["", /not a JSON object/],
      [JSON.stringify(LINK).slice(0, -1), /not a JSON object/],
      [{ dialect: "ingle" }, /`source`/],
      [{ ...LINK, dialect: "cobol" }, /`dialect` must be ailang, ingle or calor/],
      [{ ...LINK, args: [7] }, /`args`/],
      [`{"tape":${"[".repeat(9999)}${"]".repeat(9999)}}`, /nesting.*200/],
    ]) {
      await assertRefused(post(server, body), 400, reason);
    }
  },

  async "a missing share is a clear 404"(server) {
    for (const id of ["0".repeat(20), version1[0].id.slice(0, -1), "", "a/b"]) {
      await assertRefused(fetch(`${server.url}api/shares/${id}`), 404, /no share with this id/);
      const response = await fetch(`${server.url}s/${id}`);
      assert.equal(response.status, 404);
      const [, playground] = (await response.text()).match(/Share not found.*href="([^"]+)"/s);
      assert.equal(new URL(playground, response.url).href, `${server.url}play/`);
    }
  },

  async "shares can't be listed or changed, or made by another site's page"(server) {
    const list = await assertRefused(fetch(`${server.url}api/shares`), 405, /only POST/);
    assert.equal(list.headers.get("allow"), "POST");
    for (const method of ["PUT", "POST", "DELETE"]) {
      await assertRefused(fetch(`${server.url}api/shares/${version1[0].id}`, { method }), 405, /only GET/);
    }
    await assertRefused(post(server, LINK, { Origin: "https://example.org" }), 403, /other sites/);
  },

  async "proviso verify takes a short link"(server) {
    const verify = (url) => promisify(execFile)(proviso, ["verify", url]).catch((error) => error);
    const found = await verify((await share(server, LINK)).url);
    assert.equal(found.code, 1, found.stderr);
    assert.match(found.stdout, /dbl +COUNTEREXAMPLE/);
    const missing = await verify(`${server.url}s/${"0".repeat(20)}`);
    assert.equal(missing.code, 2);
    assert.match(missing.stderr, /404/);
  },

  // This comes last, since it uses up the allowance.
  async "too many shares are told when to retry, and reading goes on"(server) {
    const statuses = [];
    while (!statuses.includes(429) && statuses.length < 1000) {
      const burst = await Promise.all(Array.from({ length: 20 }, () => post(server, "")));
      statuses.push(...burst.map((response) => response.status));
    }
    const refused = (await Promise.all(Array.from({ length: 10 }, () => post(server, LINK)))).find((r) => !r.ok);
    await assertRefused(refused, 429, /Try again in \d+ s/);
    const seconds = Number(refused.headers.get("retry-after"));
    assert.ok(Number.isInteger(seconds) && seconds >= 1 && seconds <= 60, `Retry-After is ${seconds}`);
    assert.deepEqual(await fetchShare(server, version1[0].id), LINK);
  },
};

for (const host of [native, worker]) {
  test(host.name, async (t) => {
    const server = await host.start(t, await scratch(t));
    for (const [name, check] of Object.entries(routes)) await t.test(name, () => check(server));
    assert.equal(server.log(), "");
  });

  test(`${host.name} reads a version-1 store, gives the same ids, and keeps new shares over a restart`, async (t) => {
    const store = await scratch(t);
    await host.restoreVersion1(store);
    const first = await host.start(t, store);
    for (const { id, link } of version1) {
      assert.deepEqual(await fetchShare(first, id), link);
      assert.equal((await share(first, link)).id, id);
    }
    const added = { source: "added", dialect: "calor" };
    const { id } = await share(first, added);
    await first.stop("SIGKILL");
    assert.deepEqual(await fetchShare(await host.start(t, store), id), added);
  });
}

test("the Worker obeys Cloudflare's rate limiter, and outlives its failure", async (t) => {
  const limiter = `globalThis.calls = (globalThis.calls ?? 0) + 1;
    if (calls === 3) throw new Error("out of order");
    return { success: calls === 1 && key === "127.0.0.1" };`;
  const server = await worker.start(t, await scratch(t), { limiter });
  await share(server, LINK);
  const refused = await assertRefused(post(server, LINK), 429, /60 s/);
  assert.equal(refused.headers.get("retry-after"), "60");
  await share(server, LINK);
});

test("kill -9 during 1,000 concurrent writes loses no acknowledged share", async (t) => {
  const WRITERS = 1000;
  const store = await scratch(t);
  const server = await native.start(t, store, { args: ["--share-rate", String(100 * WRITERS)] });
  // So many requests take fetch several times as long.
  const ask = (url, options, body) =>
    new Promise((resolve, reject) => request(url, options, resolve).on("error", reject).end(body)).then(json);
  const acknowledged = new Map();
  // Each writer has a connection of its own, and goes on until the server is dead.
  const writer = async (_, name) => {
    for (let n = 0; ; n++) {
      const link = { source: `// ${name} ${n}\n${LINK.source}`, dialect: "ingle" };
      const answer = await ask(`${server.url}api/shares`, { method: "POST" }, JSON.stringify(link)).catch(() => {});
      if (!answer) return;
      assert.ok(answer.id, answer.error);
      if (acknowledged.set(answer.id, link).size === WRITERS / 2) await server.stop("SIGKILL");
    }
  };
  await Promise.all(Array.from({ length: WRITERS }, writer));
  assert.ok(acknowledged.size >= WRITERS / 2, `only ${acknowledged.size} were acknowledged`);

  const restarted = await native.start(t, store);
  const agent = new Agent({ keepAlive: true, maxSockets: 8 });
  const kept = [...acknowledged.keys()].map((id) => ask(`${restarted.url}api/shares/${id}`, { agent }));
  assert.deepEqual(await Promise.all(kept), [...acknowledged.values()]);
  await share(restarted, LINK);
  assert.equal(await restarted.stop("SIGTERM"), 0);
  assert.equal(restarted.log(), "");
});
