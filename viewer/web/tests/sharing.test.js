// The page of one file.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { attempt, cat, eventually, folder, importLog, node, open, recordBattle, root, run, visit } from "./support.js";

const FILE = "battle.aarec";
recordBattle(FILE);
const address = (file) => pathToFileURL(join(folder, file)).href;

/** All that a page holds, as text. */
function contents(file) {
  const page = readFileSync(join(folder, file), "utf8");
  return page + gunzipSync(Buffer.from(/id="packed">([^<]*)/.exec(page)[1], "base64"));
}

test("ten seconds from the game are one small file with messages, state, plots, shapes and pictures", async (t) => {
  const [{ pictures }] = run("tank", "share", FILE, "--from", "0:05", "--to", "0:15", "-o", "bug.html");
  assert(pictures >= 120 && statSync(join(folder, "bug.html")).size < 5e6);
  assert(!contents("bug.html").includes(folder));
  const [hit] = cat(FILE, "--type", "hit", "--from", 450);
  const health = (tick) => run("tank", "state", FILE, "--tick", tick)[0].state.tank[hit.actor].health;

  const page = await open(t, address("bug.html"));
  await page.isAt(300);
  await page.goTo(hit.tick);
  await page.lists("#rows .now", cat(FILE, "--from", hit.tick, "--to", hit.tick + 1));
  await page.pictures("#space-overlay", new RegExp(`^\\d\\d shapes at tick ${hit.tick}$`));
  await page.shows("#picture-note", `at tick ${hit.tick - (hit.tick % 5)}`);
  assert.equal(await page.locator("#picture-image").evaluate((image) => image.naturalWidth), 640);
  await page.click("#rows .now:has-text('hit')");
  await page.shows("#causes", /aa.tick.*aa.spawned.*fire/s);

  await page.click(node(`tank.${hit.actor}`, "key"));
  await page.shows(node(`tank.${hit.actor}.health`, "value"), String(health(hit.tick)));
  await page.keyboard.press("ArrowRight");
  await page.shows(node(`tank.${hit.actor}.health`, "before"), `was ${health(hit.tick)}`);
  await page.click(node(`tank.${hit.actor}.health`, "value"));
  await page.shows(".plot .reading", String(health(hit.tick + 1)));
  await page.shows(".change:first-child .values", `${health(hit.tick)} → ${health(hit.tick + 1)}`);

  const condition = "tank.*.health < 60";
  const { matches } = run("tank", "find", FILE, condition, "--from", 300, "--to", 901)[0];
  await page.fill("#conditions", condition);
  await page.pictures("#matches-lane", `Matches from ticks ${matches.map(({ tick }) => tick).join(", ")}`);
  const tags = run("afteraction", "info", FILE)[0].tags.filter(({ tick }) => tick >= 300 && tick <= 900);
  await page.shows("#marks button", tags.map(({ name }) => name).join("\n"));
  await page.goTo("0:10");
  await page.isAt(600);
  assert(await page.isHidden("#open-mark"));
});

test("a page of two runs opens at their first difference, with both values", async (t) => {
  run("tank", "replay", FILE, "--set", "shell_damage=30", "-o", "tuned.aarec");
  const [{ first }] = run("afteraction", "diff", FILE, "tuned.aarec");
  run(
    "afteraction",
    "share",
    FILE,
    "tuned.aarec",
    "--from",
    first.tick - 50,
    "--to",
    first.tick + 50,
    "-o",
    "both.html",
  );
  const page = await open(t, address("both.html"));
  await page.isAt(first.tick);
  await page.shows("#differences-here", new RegExp(`${first.field}${first.a}${first.b}`));
  await page.keyboard.press("ArrowRight");
  await page.click(node(`tank.${first.actor}`, "key"));
  await page.shows(node(`tank.${first.actor}.health`, "other"), `B: ${100 - first.b}`);
});

test("private data is not in the file, pictures included, and users' text stays text", async (t) => {
  const markup = "</script><img src=x onerror=alert(1)>";
  importLog("chat.aarec", [
    { tick: 0, type: "login", value: { password: "correct horse battery", save: "/home/ada/saves/one.sav" } },
    { tick: 9, type: "say", actor: markup, value: { text: `it is correct horse battery ${markup}` } },
  ]);
  run("afteraction", "share", "chat.aarec", "--from", 5, "--private", "login.password", "-o", "chat.html");
  assert.doesNotMatch(contents("chat.html"), /horse|\/home\/ada/);
  const page = await open(t, address("chat.html"));
  await page.click("#rows .message");
  await page.shows(node("text", "value"), `"it is [private] ${markup}"`);
  assert.equal(await page.locator("[onerror]").count(), 0);

  const share = (...flags) =>
    run("tank", "share", FILE, "--from", 800, "--to", 802, "--private", "tank.health", ...flags)[0];
  assert.equal(share("-o", "hidden.html").pictures, 0);
  assert.equal(share("-o", "shown.html", "--keep-pictures").pictures, 3);
  const hidden = await open(t, `${address("hidden.html")}#tick=801&find=tank.*.health>0`);
  await hidden.shows("#matches-count", "No search");
});

test("a page's conditions choose the messages that `cat --where` does", async (t) => {
  const values = [5, -2.5, "NaN", "Orc chief", true, null, "9007199254740993", [1, 20], { "a.b": 3, kind: "x" }, 0.1];
  importLog(
    "odd.aarec",
    values.map((v, tick) => ({ tick, type: "n", value: { v, at: tick } })),
  );
  run("afteraction", "share", "odd.aarec", "-o", "odd.html");
  const page = await open(t, address("odd.html"));
  const conditions = [
    "v > 0",
    "v != 5",
    "v = nan",
    "v = true",
    "v = null",
    "v ~ ORC",
    "orc",
    'v = "orc chief"',
    "v >= 0.1, at > 3",
    "v.* > 10",
    "v.a.b = 3",
    "v.a\\.b <= 3",
    "v > m",
    "v == 9007199254740993",
    "v < -2",
    "v = 1",
  ];
  for (const condition of conditions) {
    await page.fill("#conditions", condition);
    await page.press("#conditions", "Enter");
    await page.lists("#rows .message", cat("odd.aarec", "--where", condition));
  }
  for (const condition of ["v >", "v > 0,5", "v > 1 && at < 2"]) {
    await page.fill("#conditions", condition);
    await page.shows("#list-note.problem", new RegExp(`^"${condition}" has`));
  }
});

test("a range is refused for a copy that is no page, and a page replaces no file", () => {
  const refusal = (...args) => attempt("afteraction", "share", FILE, ...args).stderr;
  assert.match(refusal("--from", 5, "-o", "copy.aarec"), /are for a page/);
  assert.match(refusal("--from", 9, "--to", 5, "-o", "empty.html"), /no ticks/);
  run("afteraction", "share", FILE, "--to", 5, "-o", "once.html");
  assert.match(refusal("--to", 5, "-o", "once.html"), /--force/);
});

test("a failed case links to the page of its moment", async (t) => {
  run("tank", "test", join(root, "examples/tank/cases"), "--filter", "drive", "--set", "speed=3", "--out", "report");
  const report = await visit(t, address("report/index.html"));
  const link = report.locator("a[href*='moment.html']");
  const [tick] = /\d+/.exec(await link.textContent());
  const page = await open(t, await link.evaluate(({ href }) => href));
  await page.isAt(tick);
  await eventually(async () => (await page.cells("#differences-here .difference")).length > 0, true);
});

test("a private value says that it is, and is neither searched nor given a history", async (t) => {
  const [{ widened }] = run(
    "tank",
    "share",
    FILE,
    "--from",
    540,
    "--to",
    560,
    "--private",
    "tank.*.health",
    "-o",
    "withheld.html",
  );
  assert.deepEqual(widened, []);
  const page = await open(t, `${address("withheld.html")}#why=550/tank.player.health&find=tank.player.health<100`);
  await page.shows("#mode", /left out as private: tank.\*.health/);
  await page.shows("#changes", /private/);
  await page.shows("#find-note", /may be private/);
  await page.click(node("tank.player", "key"));
  await page.shows(node("tank.player.health", "value"), '"[private]"');
  await page.shows(node("tank.player.team", "value"), /player/i);
});

test("the keys of an imported log are cleaned as its texts are", () => {
  importLog("keys.aarec", [
    {
      tick: 0,
      type: "login",
      value: { password: "hunter2secret", friends: { grace: 1 }, files: { "/home/ada/key.txt": 1 } },
    },
    { tick: 1, type: "log", value: { seen: { hunter2secret: "/home/ada/one.sav" } } },
  ]);
  const marks = ["--private", "login.password", "--private", "login.friends"];
  run("afteraction", "share", "keys.aarec", ...marks, "-o", "keys.html");
  const printed = run("afteraction", "share", "keys.aarec", ...marks, "-o", "keys-copy.aarec");
  const copy = JSON.stringify([printed, cat("keys-copy.aarec"), run("afteraction", "info", "keys-copy.aarec")]);
  for (const text of [contents("keys.html"), copy]) assert.doesNotMatch(text, /hunter2|grace|\/home\/ada/);
  assert.match(copy, /"key.txt":1/);
});

test("a page with no state of its own ticks claims none, and a run without those ticks is left off", async (t) => {
  recordBattle("hashes.aarec", "--hashes-only");
  run("afteraction", "clip", FILE, "--from", 900, "-o", "late.aarec");
  const [{ notes }] = run(
    "afteraction",
    "share",
    "hashes.aarec",
    "late.aarec",
    "--from",
    560,
    "--to",
    590,
    "-o",
    "few.html",
  );
  assert.match(notes.join(), /late.aarec has none of these ticks/);
  const page = await open(t, `${address("few.html")}#why=580/tank.player.health&find=tank.player.health=100`);
  await page.isAt(560);
  await page.shows("#changes", /Nothing is known of it after the keyframe/);
  await page.shows("#find-note", /state of none of its ticks/);
});
