// Where the cursor, the timeline and the map stand, and what happens when the server or the file changes.

import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  ask,
  cat,
  eventually,
  folder,
  importLog,
  open,
  recordBattle,
  run,
  serve,
  start,
  view,
  visit,
} from "./support.js";

const FILE = "battle.aarec";
recordBattle(FILE);
run("tank", "replay", FILE, "--set", "shell_damage=30", "-o", "tuned.aarec");
const info = (file) => run("afteraction", "info", file)[0];

test("a comparison opens at its first difference, unless the link names a tick", async (t) => {
  const [{ first }] = run("afteraction", "diff", FILE, "tuned.aarec");
  const { url } = await serve(t, "afteraction", FILE, "tuned.aarec");
  await (await open(t, url)).isAt(first.tick);
  const page = await open(t, `${url}&tick=0`);
  await page.shows("#differences-note", `from tick ${first.tick}`);
  await page.isAt(0);
});

test("the page of a diff leads with what changed first, why, and how far it spread", async (t) => {
  run("afteraction", "diff", FILE, "tuned.aarec", "--html", "diff.html");
  const page = await visit(t, pathToFileURL(join(folder, "diff.html")).href);
  assert.deepEqual(await page.locator("h2").allTextContents(), ["What changed first", "Why", "How far it spread"]);
  assert.match(await page.textContent("body"), /What changed first.*damage.*Why.*shell_damage.*fire.*How far/s);
});

test("a clip keeps a note that has no name, or a name that is in use", async (t) => {
  copyFileSync(join(folder, FILE), join(folder, "noted.aarec"));
  const [taken] = info(FILE).tags;
  const page = await open(t, `${(await serve(t, "afteraction", "noted.aarec")).url}&tick=${taken.tick}`);
  await page.keyboard.press("m");
  await page.fill("#mark-note", "It sinks.");
  for (const [typed, tag] of [
    ["", "note"],
    [taken.name, `${taken.name}-2`],
  ]) {
    await page.fill("#mark-name", typed);
    await page.click("#save-clip");
    await page.shows("#mark-result", new RegExp(`with the note in its tag ${tag}$`));
    const [, path] = / as (.*), with/.exec(await page.textContent("#mark-result"));
    assert.equal(info(path).tags.find(({ name }) => name === tag).description, "It sinks.");
  }
});

test("tags on one tick or close together each have a flag, and their notes can be read", async (t) => {
  copyFileSync(join(folder, FILE), join(folder, "tagged.aarec"));
  const { url } = await serve(t, "afteraction", "tagged.aarec");
  const page = await open(t, url);
  const add = async (tick, name) => {
    await page.goTo(tick);
    await page.keyboard.press("m");
    await page.fill("#mark-name", name);
    await page.fill("#mark-note", `about ${name}`);
    await page.click("#add-tag");
    await page.locator("#mark").waitFor({ state: "hidden" });
  };
  for (const [tick, name] of [
    [100, "one"],
    [100, "two"],
    [110, "three"],
  ])
    await add(tick, name);
  for (const [name, notes] of [
    ["two", "one about one\ntwo about two"],
    ["three", "three about three"],
    ["one", /two/],
  ]) {
    await page.click(`#marks button:text-is("${name}")`);
    await page.shows("#tag-notes p", notes);
  }
  for (const name of ["four", "five"]) await add(100, name);
  await page.click('#marks button:text-is("+3")');
  await page.shows("#tag-notes .name", "one\ntwo\nfour\nfive");
});

test("the map has every actor where it last was, however and whenever it said so", async (t) => {
  const lines = [
    { tick: 0, type: "unit", actor: "tower", value: { pos: { x: 1, y: 2 } } },
    { tick: 0, type: "unit", actor: "late", value: { hp: 3 } },
    { tick: 0, type: "ship", actor: "boat", value: { hp: 3 } },
    { tick: 1, type: "unit", actor: "quiet", value: { pos: { x: 5, y: 6 } } },
    { tick: 2, type: "bird", actor: "gull", value: { location: [7, 8, 9], velocity: [0, 0, 1] } },
  ];
  for (let tick = 3; tick < 20_000; tick++) {
    lines.push({ tick, type: "unit", actor: "runner", value: { pos: { x: tick, y: 0, z: 4 } } });
    lines.push({ tick, type: "unit", actor: "quiet", value: { hp: 1 } });
    lines.push({ tick, type: "ship", actor: "boat", value: tick === 9001 ? { position: [3, 4] } : { hp: 3 } });
    if (tick === 12_345) lines.push({ tick, type: "unit", actor: "late", value: { pos: { x: 0, y: 1 } } });
    if (tick === 15_000) lines.push({ tick, type: "unit", actor: "tower", value: { pos: { x: 2, y: 2 } } });
  }
  importLog("mixed.aarec", lines);
  const { url } = await serve(t, "afteraction", "mixed.aarec");
  const page = await open(t, `${url}&tick=19999`);
  await page.pictures("#map-canvas", "Map of 6 actors");
  const places = async (tick) => {
    const field = { origin: "message", name: "*", path: "" };
    const { trails } = await ask(url, "map", { side: 0, field, tick, trail: 60 });
    return Object.fromEntries(trails.map(({ actor, points }) => [actor, points[0]]));
  };
  const always = { quiet: [5, 6], gull: [7, 8, 9] };
  await eventually(() => places(9000), { ...always, tower: [1, 2], runner: [9000, 0, 4] });
  await eventually(() => places(14_999), {
    ...always,
    tower: [1, 2],
    runner: [14_999, 0, 4],
    boat: [3, 4],
    late: [0, 1],
  });
  await eventually(() => places(19_999), {
    ...always,
    tower: [2, 2],
    runner: [19_999, 0, 4],
    boat: [3, 4],
    late: [0, 1],
  });
});

test("a page goes on with a restarted server, and takes the name of another file", async (t) => {
  const first = await serve(t, "afteraction", FILE);
  const { port } = new URL(first.url);
  const page = await open(t, first.url);
  await eventually(() => page.url(), /key=/);
  const reader = await open(t, page.url());
  const end = info(FILE).ticks;
  await first.stop();
  await page.keyboard.press("End");
  await page.shows("#notices", /server does not answer/);
  await eventually(() => page.url(), new RegExp(`tick=${end}`));

  const second = await serve(t, "afteraction", FILE, "--port", port);
  await page.shows("#state-note", `keyframe of tick ${end}`);
  await page.shows("#notices", "");
  assert(await page.isHidden("#state-problem"));
  await reader.shows("#notices", /Another server is on this port/);

  await second.stop();
  await serve(t, "afteraction", "tuned.aarec", "--port", port);
  await page.shows("#sides", "tuned.aarec");
  await page.isAt(0);
});

test("a page asks again for what it missed while the server could not be reached", async (t) => {
  const page = await view(t, "afteraction", FILE);
  await page.shows("#state-note", "keyframe of tick 0");
  await page.route("**/api/**", (route) => route.abort());
  await page.keyboard.press("End");
  await page.shows("#state-problem", /server does not answer/);
  await page.shows("#notices", /server does not answer/);
  await page.unrouteAll();
  await page.shows("#state-note", `keyframe of tick ${info(FILE).ticks}`);
});

test("a page asks again after a single request was lost", async (t) => {
  const page = await view(t, "afteraction", FILE);
  await page.shows("#state-note", "keyframe of tick 0");
  let lost = 0;
  await page.route("**/api/state*", (route) => (lost++ === 0 ? route.abort() : route.continue()));
  await page.keyboard.press("End");
  await page.shows("#state-note", `keyframe of tick ${info(FILE).ticks}`);
  assert(lost > 1);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a tick at which the player is dead has one picture, by any way to it and from `shot`", async (t) => {
  const death = info(FILE).tags.find(({ name }) => name === "death-1").tick;
  const page = await view(t, "tank", FILE);
  /** Those of a file, or else of the picture that is shown. */
  const pixels = (png = []) =>
    page.evaluate(
      async (bytes) => {
        const file = new Blob([new Uint8Array(bytes)]);
        const image = await createImageBitmap(bytes.length > 0 ? file : document.getElementById("picture-image"));
        const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
        pen.drawImage(image, 0, 0);
        const hash = await crypto.subtle.digest("SHA-256", pen.getImageData(0, 0, image.width, image.height).data);
        return String(new Uint8Array(hash));
      },
      [...png],
    );
  for (const tick of [death + 40, death + 150]) {
    const [{ files }] = run("tank", "shot", FILE, "--tick", tick, "-o", `shot-${tick}`);
    const shot = await pixels(readFileSync(join(folder, files[0])));
    for (const way of [[0], [death - 5, tick - 1], [tick + 700]]) {
      for (const stop of [...way, tick]) {
        await page.goTo(stop);
        await page.shows("#picture-note", `at tick ${stop}`);
      }
      assert.equal(await pixels(), shot, `by way of ${way}`);
    }
  }
});

test("a plot between two keyframes has the line that runs through there", async (t) => {
  const deaths = (tick) => run("tank", "state", FILE, "--tick", tick)[0].state.score.deaths;
  const { url } = await serve(t, "afteraction", FILE);
  const page = await open(t, `${url}&tick=700&range=700-800&plot=state//score.deaths`);
  await page.pictures(".plot canvas", `From ${deaths(600)} to ${deaths(1200)}`);
});

test("a link that is pasted into an open tab brings its own range", async (t) => {
  const page = await view(t, "afteraction", FILE);
  await page.evaluate(() => (location.hash = "tick=1500&range=100-200"));
  await page.isAt(1500);
  await page.fill("#actor", "player");
  await eventually(() => page.url(), /tick=1500&range=100-200&actor=player/);
});

test("a time can be typed as the ruler shows it", async (t) => {
  const page = await view(t, "afteraction", FILE);
  await page.goTo("0:10");
  await page.isAt(600);
});

test("after End on a live file, the list comes up to the cursor", async (t) => {
  start(t, "tank", "record", "--realtime", "--ticks", 20_000, "-o", "live.aarec");
  await eventually(() => existsSync(join(folder, "live.aarec")) && info("live.aarec").ticks > 130, true);
  const page = await view(t, "afteraction", "live.aarec");
  await page.keyboard.press("Home");
  await page.keyboard.press("End");
  const tick = Number(await page.inputValue("#go-to"));
  await eventually(() => cat("live.aarec", "--from", tick, "--to", tick + 1).length > 0, true);
  await page.lists("#rows .now", cat("live.aarec", "--from", tick, "--to", tick + 1));
});

test("a long plot of the state is drawn from keyframes first, and then from every tick", async (t) => {
  run("tank", "record", "--ticks", 9000, "--hashes-only", "-o", "long.aarec");
  const { url } = await serve(t, "tank", "long.aarec");
  const page = await open(t, url);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(/api\/series(?!.*is_rough)/, (route) => held.then(() => route.continue()));
  await page.evaluate(() => (location.hash = "tick=0&plot=state//score.deaths"));
  const { deaths } = run("tank", "state", "long.aarec", "--tick", 9000)[0].state.score;
  await page.pictures(".plot canvas", `From 0 to ${deaths}`);
  release();
  await page.evaluate(() => (location.hash = "tick=0&plot=state//tank.player.health"));
  await page.pictures(".plot canvas", "From 25 to 100");
});
