// The tank's suite is failed, reviewed and accepted with the keyboard.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, folder, listen, root, run, send, visit, withToken } from "./support.js";

const reference = (name) => readFileSync(join(folder, "cases/drive/references/llvmpipe", name));
const actual = (name) => readFileSync(join(folder, "report/cases/drive", name));

/** Runs a command of a tank that is drawn without its turret. */
function withoutTurret(...args) {
  process.env.TANK_HIDE = "turret";
  const [results] = run("tank", ...args);
  delete process.env.TANK_HIDE;
  return results;
}

async function review(t) {
  const { url, exited } = await listen(t, "tank", "review");
  const page = await visit(t, url);
  const text = (selector) => page.locator(selector).textContent();
  const shows = (selector, expected) => eventually(() => text(selector), expected);
  const pictures = (expected) => eventually(() => page.locator("#stage figcaption").allTextContents(), expected);
  return { url, exited, page, shows, pictures, press: (key) => page.keyboard.press(key) };
}

cpSync(join(root, "examples/tank/cases"), join(folder, "cases"), { recursive: true });
const asserting = join(folder, "cases/marked/case.toml");
const soundCase = readFileSync(asserting, "utf8");
writeFileSync(asserting, `${soundCase}\n[[assert]]\nat = 1\npath = "score.deaths"\nequals = "<b>many</b>"\n`);
const failed = withoutTurret("test", "--out", "report").failed;

test("only the page with the token can see or decide anything", async (t) => {
  const { url } = await listen(t, "tank", "review");
  const before = reference("main.120.png");
  const decision = { case: 0, changes: [0], decision: "accepted" };
  const foreign = [
    {},
    { ...withToken(url), origin: "http://game.example" },
    { ...withToken(url), host: "game.example" },
  ];
  for (const headers of foreign) {
    assert.equal((await send(url, "/api/cases", headers)).statusCode, 403);
    assert.equal((await send(url, "/api/decide", headers, decision)).statusCode, 403);
    assert.equal((await send(url, "/api/finish", headers, {})).statusCode, 403);
  }
  assert.equal((await send(url, "/api/decide", withToken(url), { ...decision, changes: [99] })).statusCode, 400);
  assert.equal((await send(url, "/report/results.json", withToken(url))).statusCode, 404);
  assert.deepEqual(reference("main.120.png"), before);
});

test("a picture is accepted, taken back or rejected, and a later accept keeps to that", async (t) => {
  const before = [reference("main.120.png"), reference("main.240.png")];
  const { exited, page, shows, pictures, press } = await review(t);
  await shows("#title", "drive: main.120");
  await pictures(["Reference", "Actual", "Difference", "Heat map"]);
  await press("f");
  await pictures(["Actual"]);
  await press("f");
  await pictures(["Reference"]);

  await press("a");
  await shows("#title", "drive: main.240");
  assert.deepEqual(reference("main.120.png"), actual("main.120.png"));
  await press("u");
  await shows("#title", "drive: main.120");
  assert.deepEqual(reference("main.120.png"), before[0]);
  for (const key of "ar") await press(key);
  await shows("#count", /^1 accepted, 1 rejected/);

  await page.locator("nav .barred").first().click();
  await shows("#faults", /<b>many<\/b>/);
  await press("a");
  await shows("#toast", /none of its references is replaced/);
  await press("q");
  await shows("#ended", /^Finished: 1 accepted, 1 rejected/);
  assert.deepEqual(await exited, [1, null]);

  const [{ cases }] = run("tank", "accept", "--case", "drive");
  assert.match(cases[0].failures.join(), /^main.240: it was rejected in review[^,]*$/);
  assert.equal(withoutTurret("accept", "--case", "drive", "--rerun").failed, 1);
  assert.deepEqual([reference("main.120.png"), reference("main.240.png")], [actual("main.120.png"), before[1]]);
});

test("accepting case after case makes the suite pass", async (t) => {
  writeFileSync(asserting, soundCase);
  assert(failed >= 4 && withoutTurret("test", "--out", "report").failed === failed);
  const { exited, shows, press } = await review(t);
  await shows("#count", /^0 accepted, 1 rejected/);
  for (const key of "ka") await press(key);
  for (let count = 1; count < failed; count++) await press("Shift+A");
  await shows("#count", /0 rejected, 0 to go$/);
  await press("q");
  assert.deepEqual(await exited, [0, null]);
  assert.equal(withoutTurret("test").failed, 0);
});
