// The web build of examples/rocks, played with real keys. `scripts/platform web` builds it, and sets ROCKS_PAGE to its folder.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { attempt, browser, folder, run } from "../support.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const built = process.env.ROCKS_PAGE;
const server = createServer(({ url }, response) => {
  const name = url.slice(1);
  if (!readdirSync(built).includes(name)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[extname(name)] }).end(readFileSync(join(built, name)));
}).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close());

async function newPlayer(test) {
  const context = await browser.newContext();
  test.after(() => context.close());
  return context;
}

async function openTab(context) {
  const page = await context.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
  await page.waitForFunction(() => Object.keys(localStorage).some((name) => name.includes("/tail.")));
  return page;
}

async function frames(page, count) {
  for (let frame = 0; frame < count; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

async function play(page) {
  await page.keyboard.down("ArrowUp");
  await page.keyboard.down("ArrowRight");
  for (let shot = 0; shot < 12; shot++) {
    await page.keyboard.press("Space");
    await frames(page, 12);
  }
}

async function download(page, name) {
  const started = page.waitForEvent("download");
  await page.getByRole("listitem").filter({ hasText: name }).getByText("Download").click();
  await (await started).saveAs(join(folder, name));
}

/** Returns what the game says of it. */
async function drop(page, bytes) {
  const said = page.waitForEvent("console", (message) => message.type() === "info");
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "dropped.aarec"));
    return transfer;
  }, Array.from(bytes));
  await page.dispatchEvent("canvas", "drop", { dataTransfer });
  return (await said).text();
}

function assertIsThePlay(name) {
  assert.equal(run("rocks", "verify", name)[0].passed, true);
  const keys = run("rocks", "cat", name, "--type", "keys").map(({ value }) => value);
  assert.equal(keys.filter(({ pressed }) => pressed.includes("Space")).length, 12);
}

test("a saved ring verifies in the native build, and plays when it is dropped", async (t) => {
  const page = await openTab(await newPlayer(t));
  await play(page);
  await page.keyboard.press("s");
  await download(page, "rocks.aarec");
  assertIsThePlay("rocks.aarec");
  const [info] = run("rocks", "info", "rocks.aarec");
  assert.equal(info.platform, "wasm32-web");
  assert.match(await drop(page, readFileSync(join(folder, "rocks.aarec"))), /all match/);
});

test("a closed tab loses no key", async (t) => {
  const player = await newPlayer(t);
  const page = await openTab(player);
  await play(page);
  await page.close();
  await download(await openTab(player), "rocks_closed_0001.aarec");
  assertIsThePlay("rocks_closed_0001.aarec");
});

test("after a panic the dead page offers the ring, with the panic in it", async (t) => {
  const page = await openTab(await newPlayer(t));
  await play(page);
  await page.keyboard.press("F8");
  await download(page, "rocks.aarec");
  assert.match(run("rocks", "info", "rocks.aarec")[0].crash.message, /F8 is for trying a crash/);
  const [verdict] = run("rocks", "verify", "rocks.aarec");
  assert(verdict.ticks_checked > 100 && !verdict.first, JSON.stringify(verdict));
});

test("a native recording verifies in the page, and a broken one is refused", async (t) => {
  const page = await openTab(await newPlayer(t));
  const script = new URL("../../../../examples/rocks/cases/first-wave/inputs.jsonl", import.meta.url).pathname;
  assert.equal(attempt("rocks", "record", "--inputs", script, "--ticks", 3000, "-o", "native.aarec").status, 0);
  assert.match(await drop(page, readFileSync(join(folder, "native.aarec"))), /3000 ticks.*all match/s);
  assert.match(await drop(page, Buffer.from("no recording at all")), /not .*recording/);
});

test("a full storage does not stop the game, and saving says why it fails", async (t) => {
  const page = await openTab(await newPlayer(t));
  await page.evaluate(() => {
    for (let size = 1 << 22; size >= 1; size >>= 1) {
      try {
        localStorage.setItem(`other ${size}`, "x".repeat(size));
      } catch {
        // A smaller one may still fit.
      }
    }
  });
  await play(page);
  await play(page);
  const said = page.waitForEvent("console", (message) => message.type() === "info");
  await page.keyboard.press("s");
  assert.match((await said).text(), /storage is full/);
});
