// Runs the real programs, and drives their page in headless Chromium.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);
/** `LATE_MS=500 npm test` brings out the races that otherwise show only on a busy machine. */
const LATE_MS = Number(process.env.LATE_MS ?? 0);
/** `scripts/platform windows` runs the programs under Wine, and builds the tank without its renderer. */
export const UNDER_WINE = Boolean(process.env.UNDER_WINE);
export const root = fileURLToPath(new URL("../../..", import.meta.url));
const programs = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug");
export const folder = mkdtempSync(join(tmpdir(), "afteraction-"));

process.env.XDG_CACHE_HOME = join(folder, "cache");

const candidates = process.env.PATH.split(delimiter).map((path) => join(path, "chromium"));
const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
assert(executablePath, "the tests need Chromium; install it, or set CHROMIUM to its program");
// No name resolves, so the browser reaches nothing but the address it is given.
export const browser = await chromium.launch({
  executablePath,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const attempt = (program, ...args) =>
  spawnSync(join(programs, program), args.map(String), {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    timeout: 5 * PATIENCE_MS,
  });

/** What a command prints with --json, a document a line. Exit code 1 only means "different". */
export function run(program, ...args) {
  const { status, stdout, stderr, error } = attempt(program, ...args, "--json");
  assert(status === 0 || status === 1, `${args.join(" ")}: ${error ?? stdout + stderr}`);
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export const cat = (...args) => run("afteraction", "cat", ...args);

export const recordBattle = (file, ...flags) =>
  run("tank", "record", "--inputs", join(root, "examples/tank/inputs/skirmish.csv"), "-o", file, ...flags);

export function importLog(file, lines) {
  writeFileSync(join(folder, "log.jsonl"), lines.map((line) => JSON.stringify(line)).join("\n"));
  run("afteraction", "import", "log.jsonl", "-o", file);
}

/** Starts a program that ends with the test. */
export function start(test, program, ...args) {
  const child = spawn(join(programs, program), args.map(String), { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const stop = () => (child.kill("SIGKILL"), exited);
  test.after(stop);
  return { stdout: child.stdout, stop, exited };
}

export const serve = (test, program, ...args) => listen(test, program, "view", ...args);

/** Starts a command that serves a page. */
export async function listen(test, program, ...args) {
  const { stdout, stop, exited } = start(test, program, ...args, "--no-open");
  const [line] = await once(stdout, "data", { signal: AbortSignal.timeout(PATIENCE_MS) });
  return { url: String(line).trim(), stop, exited };
}

export const withToken = (address) => ({ "x-afteraction-token": address.split("#token=")[1] ?? "" });

/** Sends the path and headers as they are, to the server of `url`. */
export async function send(url, path, headers = {}, body = undefined) {
  const { hostname, port } = new URL(url);
  const sent = request({ hostname, port, path, headers, method: body ? "POST" : "GET", agent: false }).end(
    JSON.stringify(body),
  );
  const [response] = await once(sent, "response");
  return response.resume();
}

/** Waits for the page to come to show something. */
export async function eventually(read, expected) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(40)) {
    try {
      const found = await read();
      return expected instanceof RegExp ? assert.match(found, expected) : assert.deepEqual(found, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Runs in the page. Most delays are short, so that answers overtake each other. */
function delayAnswers(longest) {
  const { fetch } = window;
  const delay = () => new Promise((resolve) => setTimeout(resolve, longest * Math.random() ** 3));
  window.fetch = async (...request) => {
    await delay();
    return fetch(...request).finally(delay);
  };
}

/** Opens a page. An exception in it, or a breach of its content policy, fails the test. */
export async function visit(test, url) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
  page.setDefaultTimeout(PATIENCE_MS);
  if (LATE_MS > 0) await page.addInitScript(delayAnswers, LATE_MS);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && errors.push(message.text()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}

/** Opens the viewer, and waits until it has read the recordings: until then, its tracks and panels move. */
export async function open(test, url) {
  const page = await visit(test, url);
  await page.locator("#keys dt").first().waitFor({ state: "attached" });
  await page.locator("#progress").waitFor({ state: "hidden" });
  const texts = (selector) => page.locator(selector).allTextContents();
  const cells = (selector) =>
    page.locator(selector).evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
  return Object.assign(page, {
    texts,
    cells,
    shows: (selector, expected) => eventually(async () => (await texts(selector)).join("\n"), expected),
    /** What a canvas says that it shows. */
    pictures: (selector, expected) => eventually(() => page.getAttribute(selector, "aria-label"), expected),
    isAt: (tick) => eventually(() => page.inputValue("#go-to"), String(tick)),
    /** The tick, type and actor of some rows of messages. */
    lists: (selector, messages) =>
      eventually(
        async () => (await cells(selector)).map((row) => row.slice(0, 3)),
        messages.map(({ tick, type, actor }) => [String(tick), type, actor ?? ""]),
      ),
    async goTo(position) {
      await page.fill("#go-to", String(position));
      await page.press("#go-to", "Enter");
      await eventually(() => page.evaluate(() => document.activeElement.id !== "go-to"), true);
    },
  });
}

/** The server's answer to one of the page's questions. */
export async function ask(url, route, question) {
  const address = new URL(`api/${route}?q=${encodeURIComponent(JSON.stringify(question))}`, url);
  return (await fetch(address, { headers: withToken(url) })).json();
}

export const view = async (test, program, ...args) => open(test, (await serve(test, program, ...args)).url);

/** The selector of a part of a tree's row. */
export const node = (path, part) => `[data-path=${JSON.stringify(path)}] .${part}`;
