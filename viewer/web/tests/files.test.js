import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cat, eventually, folder, open, recordBattle, run, serve, start, view } from "./support.js";

recordBattle("battle.aarec");
const info = (file) => run("afteraction", "info", file)[0];
const copy = (file) => copyFileSync(join(folder, "battle.aarec"), join(folder, file));

test("a mark becomes a tag of the file, and a clip that verifies", async (t) => {
  copy("marked.aarec");
  const page = await view(t, "afteraction", "marked.aarec");
  await page.goTo(1300);
  await page.keyboard.press("m");
  await page.fill("#mark-name", "death-1");
  await page.fill("#mark-note", "It sinks.");
  await page.click("#add-tag");
  await page.shows("#mark-result", /There is a tag "death-1" already/);
  await page.fill("#mark-name", "sinking");
  await page.fill("#mark-before", "1");
  for (const name of ["marked-at-1300.aarec", "marked-at-1300_0002.aarec"]) {
    await page.click("#save-clip");
    await page.shows("#mark-result", new RegExp(`^Saved ticks 1200 to 1599 as .*${name}$`));
    assert.equal(run("tank", "verify", name)[0].ticks_checked, 400);
    assert(info(name).tags.some(({ name, tick }) => name === "sinking" && tick === 1300));
  }
  await page.fill("#mark-after", "0");
  await page.click("#save-clip");
  await page.shows("#mark-result", /^Saved ticks 1200 to 1300 as/);
  await page.click("#add-tag");
  await page.locator("#marks [title='sinking at tick 1300\\a It sinks.']").waitFor();
  assert.equal(info("marked.aarec").tags.find(({ name }) => name === "sinking").tick, 1300);
  assert.deepEqual(cat("marked.aarec"), cat("battle.aarec"));
});

test("a damaged block is a gap with its reason, and the rest shows", async (t) => {
  const bytes = readFileSync(join(folder, "battle.aarec"));
  let block = -1;
  for (let second = 0; second < 15; second++) block = bytes.indexOf("\xA5aaZTICK", block + 1, "latin1");
  bytes[block + 100] ^= 1;
  writeFileSync(join(folder, "damaged.aarec"), bytes);
  for (const program of ["afteraction", "tank"]) {
    const page = await view(t, program, "damaged.aarec");
    await page.shows("#gaps div", /^ticks \d+ to \d+: .*checksum/);
    const lost = Number(/\d+/.exec(await page.textContent("#gaps div"))[0]);
    await page.goTo(lost + 10);
    await page.shows("#notices", /checksum/);
    await page.shows("#state-note", "keyframe of tick 600");
    await page.goTo(1500);
    await page.lists("#rows .now", cat("battle.aarec", "--from", 1500, "--to", 1501));
    await page.shows("#state-note", program === "tank" ? "at tick 1500" : "keyframe of tick 1200");
    await page.shows("#notices", "");
  }
});

test("a recording is followed while it is written, until the user steps away", async (t) => {
  const recorder = start(t, "tank", "record", "--realtime", "--ticks", 20_000, "-o", "live.aarec");
  await eventually(() => existsSync(join(folder, "live.aarec")) && info("live.aarec").ticks > 0, true);
  const page = await view(t, "tank", "live.aarec");
  const tick = async () => Number(await page.inputValue("#go-to"));
  const first = await tick();
  await eventually(async () => (await tick()) >= first + 120, true);
  await page.keyboard.press("ArrowLeft");
  const [stopped, length] = [await tick(), await page.textContent("#time")];
  await eventually(async () => (await page.textContent("#time")) !== length, true);
  await recorder.stop();
  await page.isAt(stopped);
  await page.shows("#state-note", `at tick ${stopped}`);
  await page.lists("#rows .now", cat("live.aarec", "--from", stopped, "--to", stopped + 1));
});

/** Shows the battle as it was just before its keyframe of tick 1200 was written. `finish` writes the rest. */
async function viewUnfinished(t, file, address) {
  const bytes = readFileSync(join(folder, "battle.aarec"));
  let cut = -1;
  for (let keyframe = 0; keyframe < 3; keyframe++) cut = bytes.indexOf("\xA5aaZKEYF", cut + 1, "latin1");
  writeFileSync(join(folder, file), bytes.subarray(0, cut));
  assert.equal(info(file).ticks, 1200);
  const page = await open(t, `${(await serve(t, "afteraction", file)).url}&${address}`);
  const finish = async () => {
    appendFileSync(join(folder, file), bytes.subarray(cut));
    await page.shows("#mode", /as stored in the file$/);
  };
  return { page, finish };
}

test("an open history takes in what is written later of its ticks", async (t) => {
  const { page, finish } = await viewUnfinished(t, "history.aarec", "tick=0&why=1200/tank.player.heading");
  await page.shows("#changes > p", /Nothing is known of it after the keyframe of tick 600/);
  await finish();
  await page.shows(".change .summary > :first-child", "1200\n600");
});

test("messages that are written while the list is being read are listed too", async (t) => {
  const { page, finish } = await viewUnfinished(t, "growing.aarec", "tick=0");
  await page.lists("#rows .now", cat("battle.aarec", "--to", 1));
  const held = [];
  let isHolding = true;
  await page.route("**/api/messages*", async (route) => {
    const response = await route.fetch();
    if (isHolding) held.push(() => route.fulfill({ response }));
    else await route.fulfill({ response });
  });
  await page.keyboard.press("End");
  await eventually(() => held.length, 2);
  await finish();
  isHolding = false;
  await Promise.all(held.map((answer) => answer()));
  await page.lists("#rows .now", cat("battle.aarec", "--from", 1200, "--to", 1201));
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a server that has ended is reported", async (t) => {
  const { url, stop } = await serve(t, "afteraction", "battle.aarec");
  const page = await open(t, url);
  await stop();
  await page.shows("#notices", /server does not answer/);
});

test("a mistyped address shows the recording all the same", async (t) => {
  const { url } = await serve(t, "afteraction", "battle.aarec");
  const page = await open(t, `${url}&tick=99999999&side=B&range=9-3&plot=%25&plot=state//nothing&map=x&message=5-9999`);
  await page.isAt(info("battle.aarec").ticks);
  await page.shows("#causes", /no such message/);
  await eventually(() => page.getAttribute(".plot canvas", "aria-label"), "No values");
});
