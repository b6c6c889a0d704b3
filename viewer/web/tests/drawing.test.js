// The 3D view.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ask, eventually, open, recordBattle, root, run, serve } from "./support.js";

const FILE = "battle.aarec";
recordBattle(FILE);
const OVERLAY = "#space-overlay";
/** Four hunters with three shapes each, 22 rocks and the fence. */
const SHAPES = 35;

/** Clicks across the view until something fits. */
async function pick(page, wanted) {
  const found = await page.evaluate((source) => {
    const overlay = document.getElementById("space-overlay");
    const { left, top, width, height } = overlay.getBoundingClientRect();
    for (let y = 0; y < height; y += 9) {
      for (let x = 0; x < width; x += 9) {
        const at = { clientX: left + x, clientY: top + y };
        overlay.onpointerdown({ offsetX: x, offsetY: y });
        overlay.onclick({ offsetX: x, offsetY: y });
        if (new RegExp(source).test(document.getElementById("space-picked").textContent)) return at;
      }
    }
  }, wanted.source);
  assert(found, `nothing fits ${wanted}`);
  await page.fill("#actor", "");
  await page.press("#actor", "Enter");
  await page.mouse.click(found.clientX, found.clientY);
}

test("shapes are drawn for a recording that holds none, and can be hidden, picked and orbited", async (t) => {
  const page = await open(t, `${(await serve(t, "tank", FILE)).url}&tick=203&wide=1`);
  await page.pictures(OVERLAY, `${SHAPES} shapes at tick 203`);
  await pick(page, /^arrow in hunters' plans, about enemy-2/);
  await page.shows("#space-picked", /\ntick 200, examples\/tank\/src\/sim\/hunters.rs:\d+$/);
  assert.equal(await page.inputValue("#actor"), "enemy-2");

  const look = async () => (await page.locator("#space-canvas").screenshot()).toString("base64");
  const whole = await look();
  await page.click("#layers summary");
  await page.shows("#layer-list .name", "actors and trails\narena\nhunters' plans");
  await page.click("#layer-list label:has-text('arena')");
  await page.pictures(OVERLAY, "12 shapes at tick 203");
  await page.click("#layers summary");
  const hidden = await look();
  assert.notEqual(hidden, whole);

  const { x, y } = await page.locator(OVERLAY).boundingBox();
  await page.mouse.move(x + 200, y + 200);
  await page.mouse.down();
  await page.mouse.move(x + 320, y + 230, { steps: 3 });
  await page.mouse.up();
  assert.notEqual(await look(), hidden);
  await eventually(() => page.url(), /hide=arena&up=y&eye=/);
  const again = await open(t, page.url());
  await again.pictures(OVERLAY, "12 shapes at tick 203");
});

test("stored shapes are those of the game, need no game, and are no notes", async (t) => {
  run("tank", "replay", FILE, "--shapes", "-o", "drawn.aarec");
  const [game, file] = [await serve(t, "tank", "drawn.aarec"), await serve(t, "afteraction", "drawn.aarec")];
  for (const tick of [0, 605, 61]) {
    const [drawn, stored] = await Promise.all([game, file].map(({ url }) => ask(url, "shapes", { side: 0, tick })));
    assert.equal(drawn.shapes.length, SHAPES);
    assert.deepEqual(stored, drawn);
  }
  const page = await open(t, `${file.url}&tick=61`);
  await page.pictures(OVERLAY, `${SHAPES} shapes at tick 61`);
  assert(await page.isHidden("#notes"));
});

test("both runs of a comparison are in the view", async (t) => {
  run("tank", "replay", FILE, "--set", "enemies=2", "-o", "fewer.aarec");
  const page = await open(t, `${(await serve(t, "tank", FILE, "fewer.aarec")).url}&tick=100&wide=1`);
  await page.pictures(OVERLAY, `${SHAPES} and ${SHAPES - 6} shapes at tick 100`);
});

test("a marching soldier draws its way", async (t) => {
  run("soldier", "test", join(root, "examples/soldier/cases"), "--filter", "patrol", "--out", "report");
  const { url } = await serve(t, "soldier", "report/cases/patrol/actual.aarec");
  const { shapes } = await ask(url, "shapes", { side: 0, tick: 60 });
  assert.deepEqual([...new Set(shapes.map(([, kind]) => kind))], ["arrow", "path", "sphere", "label"]);
});
