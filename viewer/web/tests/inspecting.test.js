import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { cat, eventually, importLog, node, open, recordBattle, root, run, serve, UNDER_WINE, view } from "./support.js";

const FILE = "battle.aarec";
recordBattle(FILE);
const [info] = run("afteraction", "info", FILE);
const hits = cat(FILE, "--type", "hit");
const messagesAt = (tick) => cat(FILE, "--from", tick, "--to", tick + 1);
const playerAt = (tick) => run("tank", "state", FILE, "--tick", tick)[0].state.tank.player;

test(
  "scrubbing in the game shows the messages, exact state and frame of each tick",
  { skip: UNDER_WINE },
  async (t) => {
    const page = await view(t, "tank", FILE);
    await page.click(node("tank.player", "key"));
    const { x, y, width } = await page.locator("#ruler").boundingBox();
    const frames = new Set();
    for (const share of [0.7, 0.2, 0.45]) {
      await page.mouse.move(x + 5, y + 5);
      await page.mouse.down();
      await page.mouse.move(x + width * share, y + 5, { steps: 4 });
      await page.mouse.up();
      const tick = Number(await page.inputValue("#go-to"));
      assert(Math.abs(tick - share * info.ticks) <= 2, `tick ${tick} is not under the pointer`);
      await page.lists("#rows .now", messagesAt(tick));
      await page.shows("#state-note", `at tick ${tick}`);
      assert.equal(Number(await page.textContent(node("tank.player.heading", "value"))), playerAt(tick).heading);
      await page.shows("#picture-note", `at tick ${tick}`);
      frames.add((await page.locator("#picture-image").screenshot()).toString("base64"));
    }
    assert.equal(frames.size, 3);
  },
);

test("a step marks what changed, and only that", async (t) => {
  const [page, { tick }] = [await view(t, "tank", FILE), hits[0]];
  await page.click(node("tank.player", "key"));
  await page.goTo(tick);
  await page.keyboard.press("ArrowRight");
  await page.shows(node("tank.player.health", "value"), String(playerAt(tick + 1).health));
  await page.shows(node("tank.player.health", "before"), `was ${playerAt(tick).health}`);
  assert.deepEqual(await page.texts(`.changed${node("tank.player.team", "key")}`), []);
});

test("without the game, the state is a keyframe's and says which", async (t) => {
  const page = await view(t, "afteraction", FILE);
  await page.goTo("15s");
  await page.isAt(900);
  await page.click(node("tank.player", "key"));
  await page.shows("#state-note", "keyframe of tick 600");
  await page.shows(node("tank.player.health", "value"), String(playerAt(600).health));
  assert(await page.isHidden("#picture"));
});

test("the list filters by type, actor and field, and N goes to each match", async (t) => {
  const page = await view(t, "afteraction", FILE);
  await page.click("#lanes .label[title='List hit']");
  await page.lists("#rows .message", hits);
  await page.fill("#conditions", "at.2 > 30, damage = 25");
  const far = hits.filter(({ value }) => value.at[2] > 30);
  assert(far.length > 1 && far.length < hits.length);
  await page.lists("#rows .message", far);
  await page.press("#conditions", "Enter");
  for (const { tick, value } of far) {
    await page.keyboard.press("n");
    await page.isAt(tick);
    await page.shows(node("at.2", "value"), String(value.at[2]));
  }
  await page.fill("#conditions", "damage >");
  await page.shows("#list-note", /has no value/);
  await page.fill("#conditions", "");
  await page.click("#lanes .label[title='List hit']");
  await page.fill("#actor", "enemy-2");
  await page.goTo(640);
  await page.lists(
    "#rows .now",
    messagesAt(640).filter(({ actor }) => actor === "enemy-2"),
  );
});

test("scrolling far in either direction shows every message once, from few elements", async (t) => {
  importLog(
    "count.aarec",
    Array.from({ length: 4000 }, (_, index) => ({ tick: Math.floor(index / 3), type: "n", value: index })),
  );
  const page = await view(t, "afteraction", "count.aarec");
  const shown = async () => (await page.cells("#rows .message")).map((row) => Number(row[3]));
  for (const [pixels, last] of [
    [1e6, 3999],
    [-1e6, 0],
  ]) {
    await eventually(async () => {
      await page.locator("#list").evaluate((list, pixels) => list.scrollBy(0, pixels), pixels);
      const values = await shown();
      if (values.length > 60 || values.some((value, index) => value !== values[0] + index)) page.broken = values;
      return values.includes(last);
    }, true);
  }
  assert.equal(page.broken, undefined);
});

test("the list keeps to the cursor when its panel shrinks, and stays where the user has scrolled", async (t) => {
  const page = await open(t, `${(await serve(t, "afteraction", FILE)).url}&tick=${info.ticks - 1}`);
  const resize = async (height) => {
    const before = await page.locator("#rows .message").count();
    await page.setViewportSize({ width: 1400, height });
    await eventually(async () => (await page.locator("#rows .message").count()) !== before, true);
  };
  await page.lists("#rows .now", messagesAt(info.ticks - 1));
  await resize(1300);
  await resize(1000);
  await page.lists("#rows .now", messagesAt(info.ticks - 1));

  await page.click("#rows .now");
  await page.shows("#details-note", new RegExp(`tick ${info.ticks - 1}`));
  await page.locator("#list").evaluate((list) => list.scrollBy(0, -30 * 22));
  await page.lists("#rows .now", []);
  const [top] = await page.cells("#rows .message");
  await resize(850);
  assert.deepEqual((await page.cells("#rows .message"))[0], top);
});

test("a cause can be followed, and lists its effect", async (t) => {
  const [effect] = cat(FILE, "--type", "destroyed");
  const cause = messagesAt(effect.tick).find(({ seq }) => seq === effect.cause);
  const page = await open(t, `${(await serve(t, "afteraction", FILE)).url}&type=destroyed`);
  await page.click("#rows .message");
  await page.shows("#details-note", new RegExp(`seq ${effect.seq}$`));
  await page.lists("#causes .message:nth-of-type(1)", [cause]);
  await page.click("#causes .message");
  await page.shows("#details-note", new RegExp(`seq ${cause.seq}$`));
  await page.shows(node("damage", "value"), String(cause.value.damage));
  await page.shows("#effects", /destroyed/);
});

test("a plot keeps a peak of one tick among thousands, and the address brings everything back", async (t) => {
  const heat = (tick) => (tick === 7777 ? 950 : tick === 13_001 ? -40 : tick % 7);
  importLog(
    "heat.aarec",
    Array.from({ length: 20_000 }, (_, tick) => ({ tick, type: "probe", actor: "a/b", value: { heat: heat(tick) } })),
  );
  const page = await view(t, "afteraction", "heat.aarec");
  const plotted = () => page.getAttribute(".plot canvas", "aria-label");
  await page.goTo(100);
  await page.lists("#rows .now", [{ tick: 100, type: "probe", actor: "a/b" }]);
  await page.click("#rows .now");
  await page.click(node("heat", "value"));
  await eventually(plotted, "From -40 to 950");
  for (const key of "++") await page.keyboard.press(key);
  await eventually(plotted, "From 0 to 6");
  await eventually(() => page.url(), /#tick=100&message=100-0&range=75-5075&plot=/);
  assert.doesNotMatch(page.url(), /token/);

  const again = await open(t, page.url());
  await again.isAt(100);
  await again.shows("#details-title", "probe");
  await again.shows(".plot .reading", String(heat(100)));
  await eventually(() => again.getAttribute(".plot canvas", "aria-label"), "From 0 to 6");
});

test("a field of the state is plotted from the game", async (t) => {
  const page = await open(t, `${(await serve(t, "tank", FILE)).url}&tick=400&range=300-500`);
  await page.click(node("tank.player", "key"));
  await page.click(node("tank.player.health", "value"));
  await page.shows(".plot .reading", String(playerAt(400).health));
  await eventually(
    () => page.getAttribute(".plot canvas", "aria-label"),
    `From ${playerAt(500).health} to ${playerAt(300).health}`,
  );
});

test("the map has the positions of `cat` and `state`, with trails", async (t) => {
  const { url } = await serve(t, "tank", FILE);
  const trail = async (field) => {
    const question = encodeURIComponent(JSON.stringify({ side: 0, field, tick: 300, trail: 60 }));
    const headers = { "x-afteraction-token": url.split("#token=")[1] };
    const { trails } = await (await fetch(new URL(`api/map?q=${question}`, url), { headers })).json();
    return trails.find(({ actor }) => actor === "player").points;
  };
  const moves = cat(FILE, "--type", "moved", "--actor", "player", "--from", 240, "--to", 301).map(
    ({ value }) => value.pos,
  );
  assert.deepEqual(await trail({ origin: "message", name: "moved", path: "pos" }), moves.toReversed());
  const ends = async () =>
    trail({ origin: "state", name: "", path: "pos" }).then((points) => [points.length, points[0], points.at(-1)]);
  await eventually(ends, [61, playerAt(300).pos, playerAt(240).pos]);
  const page = await open(t, `${url}&tick=300&map=message/moved/pos`);
  await eventually(() => page.getAttribute("#map-canvas", "aria-label"), "Map of 5 actors");
});

test("the map finds a log's positions in flat columns, in lists and in maps", async (t) => {
  const row = (frame) => ({
    frame,
    PosX: frame,
    PosY: 1,
    players: frame ? [7, 9].map((id) => ({ player_id: id, x: frame, y: id })).toReversed() : [],
    units: { unit_1: { at: [frame, 2] }, [`unit_${frame + 2}`]: { at: [0, 0] } },
  });
  importLog("positions.aarec", [0, 1, 2].map(row));
  const { url } = await serve(t, "afteraction", "positions.aarec");
  const page = await open(t, `${url}&tick=2`);
  const paths = ["Pos{X,Y}", "players.*", "units.*.at"];
  const offered = () =>
    page.locator("#map-field option").evaluateAll((all) => all.map((it) => JSON.parse(it.value).path));
  await eventually(offered, paths);
  const trails = async (path) => {
    const question = JSON.stringify({ side: 0, field: { origin: "message", name: "row", path }, tick: 2, trail: 60 });
    const headers = { "x-afteraction-token": url.split("#token=")[1] };
    const answer = await fetch(new URL(`api/map?q=${encodeURIComponent(question)}`, url), { headers });
    return (await answer.json()).trails.map(({ actor, points }) => `${actor}: ${points.join(" ")}`);
  };
  assert.deepEqual(await Promise.all(paths.map(trails)), [
    [": 2,1 1,1 0,1"],
    ["7: 2,7 1,7", "9: 2,9 1,9"],
    ["unit_1: 2,2 1,2 0,2", "unit_4: 0,0"],
  ]);
});

test("the keyboard plays, pauses and goes from tag to tag", async (t) => {
  const page = await view(t, "afteraction", FILE);
  for (const { tick } of info.tags) {
    await page.keyboard.press("t");
    await page.isAt(tick);
  }
  await page.keyboard.press("Shift+T");
  await page.isAt(info.tags.at(-2).tick);
  await page.keyboard.press("Shift+ArrowLeft");
  await page.isAt(info.tags.at(-2).tick - 60);
  for (const key of ["]", "]", "]", "Space"]) await page.keyboard.press(key);
  await page.isAt(info.ticks);
  await eventually(() => page.getAttribute("#play-icon", "href"), "#i-play");
});

test("comparing goes to the first and the next difference, with both values", async (t) => {
  run("tank", "replay", FILE, "--set", "shell_damage=30", "-o", "tuned.aarec");
  const [{ first }] = run("afteraction", "diff", FILE, "tuned.aarec");
  const page = await view(t, "afteraction", FILE, "tuned.aarec");
  await page.shows("#differences-overall", /setup.shell_damage/);
  await page.click("[data-action=firstDifference]");
  await page.isAt(first.tick);
  const difference = async () => (await page.cells("#differences-here .difference"))[0];
  await eventually(difference, [
    `${first.type} of ${first.actor} changed`,
    first.field,
    String(first.a),
    String(first.b),
  ]);
  await page.click("#differences-here .link");
  await page.shows(".plot .reading", `A ${first.a}\nB ${first.b}`);
  await page.keyboard.press("d");
  await page.isAt(hits[1].tick);

  await page.goTo(600);
  await page.click(node("tank.player", "key"));
  const tuned = run("tank", "state", "tuned.aarec", "--tick", 600)[0].state.tank.player.health;
  await page.shows(node("tank.player.health", "other"), `B: ${tuned}`);
  await page.keyboard.press("b");
  await page.shows(node("tank.player.health", "value"), String(tuned));
});

test("the screenshots of a failed case stand on its timeline", { skip: UNDER_WINE }, async (t) => {
  run("tank", "test", join(root, "examples/tank/cases"), "--filter", "drive", "--set", "speed=3", "--out", "report");
  const page = await view(t, "afteraction", "report/cases/drive/actual.aarec");
  await page.click("#shots button[title='main.120 at tick 120']");
  await page.isAt(120);
  await page.shows("#picture-note", "main.120 at tick 120");
  assert.equal(await page.locator("#picture-image").evaluate((image) => image.naturalWidth), 480);
});

test("odd numbers are filtered as numbers and read with their digits", async (t) => {
  const values = ["NaN", 5, 2000, "unknown", 1700000001.25];
  importLog(
    "odd.aarec",
    values.map((v, tick) => ({ tick, type: "n", value: { v } })),
  );
  const page = await open(t, `${(await serve(t, "afteraction", "odd.aarec")).url}&tick=4&plot=message/n/v`);
  await page.shows(".plot .reading", "1700000001.25");
  for (const [condition, ticks] of [
    ["v > 1000", [2, 4]],
    ["v = NaN", [0]],
    ["v = unknown", [3]],
    ["v != 5", [0, 2, 3, 4]],
  ]) {
    await page.fill("#conditions", condition);
    await page.lists(
      "#rows .message",
      ticks.map((tick) => ({ tick, type: "n" })),
    );
  }
});

test("a link's zoom holds without the cursor in it, and a tick of only the other recording can be typed", async (t) => {
  run("afteraction", "clip", FILE, "--from", 0, "--to", 100, "-o", "short.aarec");
  const page = await open(t, `${(await serve(t, "afteraction", "short.aarec", FILE)).url}&tick=0&range=760-800`);
  await page.fill("#actor", "player");
  await eventually(() => page.url(), /range=760-800&actor=player/);
  await page.goTo(780);
  await page.isAt(780);
});

test("the notes of the tick at the cursor are listed, and their numbers plotted", async (t) => {
  const page = await view(t, "afteraction", join(root, "tests/golden/format-1/full.aarec"));
  await page.goTo(6);
  await page.shows("#notes-empty", "Nothing was noted in this tick.");
  await page.goTo(7);
  await page.shows(`#notes ${node("frame_ms", "value")}`, "16.5");
  await page.click(`#notes ${node("frame_ms", "value")}`);
  await eventually(() => page.locator(".plot canvas").count(), 1);
});
