import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import {
  attempt,
  eventually,
  folder,
  importLog,
  node,
  open,
  run,
  send,
  serve,
  start,
  UNDER_WINE,
  view,
  withToken,
} from "./support.js";

const markup = (name) => `<img src=x onerror=${name}>`;
// A name on Windows has no angle brackets.
const [FILE, OTHER] = [`${UNDER_WINE ? "&lt;file&gt;" : markup("file")}.aarec`, "other.aarec"];
const line = (text) => ({
  tick: 3,
  type: markup("type"),
  actor: markup("actor"),
  value: { [markup("key")]: text, x: 1, y: 2 },
});
importLog(FILE, [line(markup("string"))]);
importLog(OTHER, [line(markup("other"))]);
run("afteraction", "tag", FILE, "--tick", 3, markup("tag"));
const tags = () => run("afteraction", "info", FILE)[0].tags.map(({ name }) => name);

test("markup in names, tags and strings stays text", async (t) => {
  const page = await view(t, "afteraction", FILE, OTHER);
  await page.click("#rows .message");
  await page.shows("#details-title", markup("type"));
  await page.shows(node(markup("key"), "value"), `"${markup("string")}"`);
  await page.click(node("x", "value"));
  await page.shows(".plot .name", `${markup("type")}.x of ${markup("actor")}`);
  await page.shows("#differences-here .b", `"${markup("other")}"`);
  await page.shows("#marks .tag", `A: ${markup("tag")}`);
  await page.shows("#sides button:first-child", `A ${FILE}`);
  assert.equal(await page.locator("[onerror]").count(), 0);
});

test("another host or origin is refused", async (t) => {
  const { url } = await serve(t, "afteraction", FILE);
  const { host, hostname, origin, port } = new URL(url);
  assert.equal(hostname, "127.0.0.1");
  for (const [headers, status] of [
    [{ origin }, 200],
    [{ host: `localhost:${port}` }, 200],
    [{ host: `game.example:${port}` }, 403],
    [{ host: `127.0.0.1.example:${port}` }, 403],
    [{ origin: "http://game.example" }, 403],
    [{ origin: `http://${host}.example` }, 403],
    [{ origin: "null" }, 403],
    [{ "sec-fetch-site": "cross-site" }, 403],
  ]) {
    const response = await send(url, "/api/status", { ...withToken(url), ...headers });
    assert.equal(response.statusCode, status, JSON.stringify(headers));
  }
  assert.equal((await send(url, "/", { host: "game.example" })).statusCode, 403);
  assert.match((await send(url, "/")).headers["content-security-policy"], /default-src 'none'; script-src 'self';/);
});

test("reading and writing need the token of the running server, and a copied link only reads", async (t) => {
  const [{ url }, other] = [await serve(t, "afteraction", FILE), await serve(t, "afteraction", FILE)];
  const mark = { side: 0, tick: 3, name: "written", note: "" };
  for (const headers of [{}, withToken(""), withToken(other.url), withToken(url.slice(0, -1))]) {
    assert.equal((await send(url, "/api/status", headers)).statusCode, 403);
    assert.equal((await send(url, "/api/token", headers, {})).statusCode, 403);
    assert.equal((await send(url, "/api/tag", headers, mark)).statusCode, 403);
    assert.equal((await send(url, "/api/clip", headers, { mark, from: 3, to: 4 })).statusCode, 403);
  }
  const page = await open(t, (await open(t, url)).url());
  await page.keyboard.press("m");
  await page.fill("#mark-name", "written");
  await page.click("#add-tag");
  await page.shows("#mark-result", /open the whole address/);
  assert(!tags().includes("written"));
  assert.equal((await send(url, "/api/tag", withToken(url), mark)).statusCode, 200);
  assert(tags().includes("written"));
});

test("the address on a browser's command line works once", { skip: UNDER_WINE }, async (t) => {
  const opened = join(folder, "opened");
  writeFileSync(join(folder, "xdg-open"), `#!/bin/sh\nprintf %s "$1" > '${opened}'\n`, { mode: 0o700 });
  const path = process.env.PATH;
  process.env.PATH = folder + delimiter + path;
  start(t, "afteraction", "view", FILE);
  process.env.PATH = path;
  await eventually(() => readFileSync(opened, "utf8"), /#ticket=\w+$/);
  const url = readFileSync(opened, "utf8");
  await (await open(t, url)).isAt(3);
  const ticket = { "x-afteraction-token": url.split("=")[1] };
  assert.equal((await send(url, "/api/token", ticket, {})).statusCode, 403);
  assert.equal((await send(url, "/api/status", ticket)).statusCode, 403);
});

test("only the page and the named recordings are served", async (t) => {
  const { url } = await serve(t, "afteraction", FILE);
  for (const path of [`/${OTHER}`, "/log.jsonl", `/../${OTHER}`, `/%2e%2e/${OTHER}`, "/api/", "/api/tag"]) {
    assert.equal((await send(url, path, withToken(url))).statusCode, 404, path);
  }
  for (const question of ['{"side":1,"text":"3"}', '{"side":-1}', "{"]) {
    const response = await send(url, `/api/position?q=${encodeURIComponent(question)}`, withToken(url));
    assert.equal(response.statusCode, 400, question);
  }
});

test("a port in use and a missing file are clear errors", async (t) => {
  const { port } = new URL((await serve(t, "afteraction", FILE)).url);
  const busy = attempt("afteraction", "view", FILE, "--no-open", "--port", port);
  assert.equal(busy.status, 2);
  assert.match(busy.stderr, new RegExp(`port ${port} is in use; choose another with --port`));
  const missing = attempt("afteraction", "view", "missing.aarec", "--no-open");
  assert.deepEqual([missing.status, missing.stdout], [2, ""]);
  assert.match(missing.stderr, /missing\.aarec/);
});
