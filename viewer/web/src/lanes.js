// The timeline's drawn tracks: the ruler with keyframes, differences, and the density of each message type.

import { coalesced, get } from "./api.js";
import { bins, range, xOf } from "./axis.js";
import { begin, colour, compact, multiples, paletteOfSide, paletteOfType, roundStep, tail } from "./canvas.js";
import { secondsAt, tickAt, timeText } from "./clock.js";
import { byId, keyedChildren, make, span } from "./dom.js";
import { isComparing, messageTypes, toggleType, view, watch } from "./store.js";

const MAX_LANES = 64;
const LABEL_CHARACTERS = 20;
const LABEL_PIXELS = 90;
const ROUND_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const KEYFRAME_PIXELS = 7;

/** The last answer is drawn at the new scale until the next comes. @type {{ bins: Bins, types: string[], answer: Answers["timeline"] } | null} */
let loaded = null;

const showLanes = keyedChildren(byId("lanes"), (/** @type {string} */ type) => {
  const [canvas, count] = [make("canvas"), span("", "count")];
  const properties = { className: "quiet label", title: `List ${type}`, onclick: () => toggleType(type) };
  const label = make("button", properties, span(tail(type, LABEL_CHARACTERS)), count);
  return Object.assign(make("div", { className: "track lane" }, label, make("div", {}, canvas)), { canvas, count });
});

/** Of too many types, those in the filter and then the most frequent. */
function laneTypes() {
  const weight = (/** @type {[string, number]} */ [name, count]) =>
    view.filter.types.includes(name) ? Number.MAX_VALUE : count;
  const types = messageTypes();
  const kept = types.toSorted((a, b) => weight(b) - weight(a)).slice(0, MAX_LANES);
  return types.filter((type) => kept.includes(type));
}

/** The left edge and width of a bin, on whole pixels. @param {Bins} bins @param {number} index */
function edges({ start, step }, index) {
  const [left, right] = [index, index + 1].map((bin) => Math.round(xOf(start + bin * step)));
  return [left, Math.max(1, right - left - Number(right - left > 6))];
}

/** Times, or ticks once those are far enough apart to tell. @returns {[tick: number, text: string][]} */
function rulerLabels() {
  const [from, to] = range();
  const least = ((to - from) * LABEL_PIXELS) / view.width;
  const seconds = ((secondsAt(to) - secondsAt(from)) * LABEL_PIXELS) / view.width;
  if (least <= 20 || !(seconds > 0))
    return multiples(roundStep(Math.max(1, least)), from, to).map((tick) => [tick, `tick ${tick}`]);
  const step =
    seconds <= 0.5
      ? roundStep(seconds)
      : (ROUND_SECONDS.find((step) => step >= seconds) ?? 3600 * roundStep(seconds / 3600));
  const decimals = Math.min(9, Math.max(0, -Math.floor(Math.log10(step))));
  return multiples(step, secondsAt(from), secondsAt(to)).map((time) => [tickAt(time), timeText(time, decimals)]);
}

function drawRuler() {
  const { pen, width, height } = begin(byId("ruler", "canvas"));
  for (const [tick, text] of rulerLabels()) {
    pen.fillStyle = colour("line");
    pen.fillRect(Math.round(xOf(tick)), 2, 1, height);
    pen.fillStyle = colour("muted");
    if (xOf(tick) + 5 + pen.measureText(text).width < width) pen.fillText(text, xOf(tick) + 5, 13);
  }
  const keyframes = (loaded?.answer.sides[view.side].keyframes ?? []).map(xOf);
  const isCrowded = keyframes.length * KEYFRAME_PIXELS > width;
  pen.fillStyle = colour("muted");
  pen.globalAlpha = isCrowded ? 0.4 : 0.8;
  for (const x of keyframes) {
    if (isCrowded) pen.fillRect(Math.round(x), height - 4, 1, 3);
    else pen.fill(new Path2D(`M${x} ${height - 9}l3.5 3.5l-3.5 3.5l-3.5 -3.5z`));
  }
}

function drawDifferences() {
  const { pen, height } = begin(byId("differences-lane", "canvas"));
  if (!loaded) return;
  pen.fillStyle = colour("bad");
  for (const [index, mark] of loaded.answer.differences.entries()) {
    const [[left, width], thickness] = [edges(loaded.bins, index), [0, 3, height - 8][mark]];
    pen.fillRect(left, (height - thickness) / 2, width, thickness);
  }
}

/** A grows up from the middle and B down; a single recording grows from the bottom. @param {HTMLCanvasElement} canvas @param {string} type */
function drawLane(canvas, type) {
  const { pen, height } = begin(canvas);
  if (!loaded) return;
  const lane = loaded.types.indexOf(type);
  const sides = loaded.answer.sides.map(({ lanes }) => lanes[lane] ?? []);
  const [most, room] = [Math.max(...sides.flat()), (height - 6) / sides.length];
  for (const [side, counts] of sides.entries()) {
    pen.fillStyle = colour(isComparing() ? paletteOfSide(side) : paletteOfType(type));
    pen.globalAlpha = 0.7;
    for (const [index, count] of counts.entries()) {
      if (count === 0) continue;
      const [[left, width], size] = [edges(loaded.bins, index), Math.max(2, Math.round((count / most) * room))];
      pen.fillRect(left, side ? 3 + room : 3 + room - size, width, size);
    }
  }
}

function draw() {
  const [types, chosen] = [laneTypes(), view.filter.types];
  showLanes(types.map(([name]) => name)).forEach((lane, index) => {
    const [type, count] = types[index];
    lane.count.textContent = compact(count);
    lane.classList.toggle("dimmed", chosen.length > 0 && !chosen.includes(type));
    lane.children[0].ariaPressed = String(chosen.includes(type));
    drawLane(lane.canvas, type);
  });
  drawRuler();
  drawDifferences();
}

const load = coalesced(async () => {
  const question = { bins: bins(), types: laneTypes().map(([name]) => name) };
  loaded = { ...question, answer: await get("timeline", question) };
  draw();
});

export function startLanes() {
  byId("differences-track").hidden = !isComparing();
  watch(() => [bins(), view.status.version, view.filter.all, view.filter.types], load);
  watch(() => [range(), view.width, view.side, view.isDark], draw);
}
