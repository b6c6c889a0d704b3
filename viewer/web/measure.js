// Times the 3D view in headless Chromium: `npm run measure -- ADDRESS`, with the address that `view` has printed.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const ROUNDS = 40;

const candidates = process.env.PATH.split(delimiter).map((path) => join(path, "chromium"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? candidates.find(existsSync) });
const page = await browser.newPage({ viewport: { width: 1400, height: 850 } });
await page.goto(`${process.argv[2]}&tick=200&scene=3d&wide=1`);
const isAt = (tick) => page.locator(`#space-overlay[aria-label$='at tick ${tick}']`).waitFor();
// The second callback comes once the first one's frame has been drawn.
const drawn = () =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** The median and the 95th percentile, in milliseconds. */
async function time(work) {
  const times = [];
  for (let round = 1; round <= ROUNDS; round++) {
    const started = performance.now();
    await work(round);
    await drawn();
    times.push(Math.round(performance.now() - started));
  }
  times.sort((a, b) => a - b);
  return [times[ROUNDS / 2], times[ROUNDS * 0.95 - 1]];
}

await isAt(200);
const shown = await page.getAttribute("#space-overlay", "aria-label");
const idle = await time(() => {});
const step = await time(async (round) => {
  await page.keyboard.press("ArrowRight");
  await page.waitForFunction(
    (tick) => document.getElementById("space-overlay").ariaLabel.endsWith(` ${tick}`),
    200 + round,
  );
});
const { x, y, width, height } = await page.locator("#space-overlay").boundingBox();
const pick = await time((round) => page.mouse.click(x + width / 2 + 6 * round, y + height / 2));
await page.mouse.down();
const orbit = await time((round) => page.mouse.move(x + width / 2 - 5 * round, y + height / 2));
console.log(JSON.stringify({ shown, idle, step, pick, orbit }));
await browser.close();
