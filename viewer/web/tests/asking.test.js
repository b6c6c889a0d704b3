// Why a value is what it is, when a condition held, and what caused a message.

import assert from "node:assert/strict";
import { test } from "node:test";
import { cat, eventually, node, open, recordBattle, run, serve, view } from "./support.js";

const FILE = "battle.aarec";
recordBattle(FILE);

test("a click on a value lists the changes of `why`, and a click on one goes to its message", async (t) => {
  const [{ changes }] = run("tank", "why", FILE, "tank.player.health", "--tick", 700);
  const page = await open(t, `${(await serve(t, "tank", FILE)).url}&tick=700`);
  await page.click(node("tank.player", "key"));
  await page.click(node("tank.player.health", "value"));
  await page.shows(".change .summary > :first-child", changes.map(({ tick }) => tick).join("\n"));
  const index = changes.findIndex(({ message }) => message.type === "hit");
  const { tick, before, after, file, line, message } = changes[index];
  const change = page.locator(".change").nth(index);
  assert.equal(await change.locator(".values").textContent(), `${before} → ${after}`);
  assert.equal(await change.locator(".place").textContent(), `${file}:${line}`);
  await change.locator(".summary").click();
  await page.isAt(tick);
  await page.shows("#details-note", new RegExp(`seq ${message.seq}$`));

  await page.click(node("tank.player.team", "value"));
  await page.shows("#history-title", "tank.player.team");
  await page.shows("#changes", /Nothing has changed it|→/);
});

test("without the game, a history is that of the keyframes and says so", async (t) => {
  const page = await open(t, `${(await serve(t, "afteraction", FILE)).url}&why=1800/score.deaths`);
  await page.shows(".change .values", /^\d → \d/);
  await page.shows("#changes > p", /between keyframes/);
});

test("the search box marks the matches of `find`, and N goes to each", async (t) => {
  const condition = "tank.*.health < 60, tank.*.team = player";
  const ticks = run("tank", "find", FILE, condition)[0].matches.map(({ tick }) => tick);
  assert(ticks.length > 1);
  const page = await view(t, "tank", FILE);
  await page.fill("#conditions", condition);
  await page.press("#conditions", "Enter");
  await page.shows("#matches-count", `${ticks.length} matches`);
  await page.pictures("#matches-lane", `Matches from ticks ${ticks.join(", ")}`);
  for (const tick of ticks) {
    await page.keyboard.press("n");
    await page.isAt(tick);
    await page.shows("#find-note", new RegExp(`^From tick ${tick} .*tank.player.health = \\d+`));
  }
  await page.fill("#conditions", "tank.*.helth < 60");
  await page.shows("#find-note", /did you mean "health"/);
  await page.selectOption("#search-scope", "messages");
  await page.shows("#list-note", "No message matches");
});

test("without the game, a search says that it saw only keyframes, and refuses a mistyped path", async (t) => {
  const page = await open(t, `${(await serve(t, "afteraction", FILE)).url}&find=tank.health>0`);
  await page.shows("#find-note", /Only the keyframes were searched/);
  await page.shows("#matches-count", "1 match");
  await page.fill("#conditions", "tank.helth > 0");
  await page.shows("#find-note", /check the path/);
});

test("C follows a hit's whole list of causes, through the tick and on to the shot", async (t) => {
  const [{ tick }] = cat(FILE, "--type", "hit");
  const page = await open(t, `${(await serve(t, "afteraction", FILE)).url}&tick=${tick}&type=hit`);
  await page.click("#rows .now");
  await page.shows("#causes", /fire/);
  const types = (await page.cells("#causes .message")).map(([, type]) => type);
  assert.deepEqual(types.slice(0, 3), ["aa.tick", "aa.spawned", "fire"]);
  for (const key of "ccc") await page.keyboard.press(key);
  await eventually(() => page.textContent("#details-title"), "fire");
});
