// Numeric fields over time, as tracks of the timeline.

import { coalesced } from "./api.js";
import { bins, range, xOf } from "./axis.js";
import { begin, caption, colour, digitsFor, paletteOfSide, reading, shortNumber } from "./canvas.js";
import { byId, keyedChildren, make, options, span } from "./dom.js";
import { fieldName, Series } from "./series.js";
import { explain } from "./errors.js";
import { isComparing, knownOfTick, side, togglePlot, view, watch } from "./store.js";

const PADDING_PIXELS = 7;
const PIXELS_PER_DOT = 8;

/** The points in sight, and one more at each end for the line to run to. @param {Point[]} points */
function inSight(points) {
  const [from, to] = range();
  const after = points.findIndex(([tick]) => tick > to);
  return points.slice(
    Math.max(
      0,
      points.findLastIndex(([tick]) => tick < from),
    ),
    after < 0 ? undefined : after + 1,
  );
}

/** @param {HTMLCanvasElement} canvas @param {Series[]} sides @param {string} remark */
function draw(canvas, sides, remark) {
  const { pen, width, height } = begin(canvas);
  const lines = sides.map(({ points }) => inSight(points));
  const values = lines.flat().map(([, value]) => value);
  const [low, high] = [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
  // Halved first, since the span of two large doubles can overflow.
  const share = (/** @type {number} */ value) => (high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5);
  const yOf = (/** @type {number} */ value) => height - PADDING_PIXELS - share(value) * (height - 2 * PADDING_PIXELS);
  pen.fillStyle = colour("line");
  if (low < 0 && high > 0) pen.fillRect(0, Math.round(yOf(0)), width, 1);
  lines.forEach((points, index) => {
    pen.strokeStyle = pen.fillStyle = colour(paletteOfSide(index));
    pen.lineWidth = isComparing() && index === 0 ? 2.5 : 1.25;
    pen.setLineDash(sides[index].isSampled() ? [2, 4] : []);
    pen.beginPath();
    // A value holds until the next, since a slope would show values that never were.
    points.forEach(([tick, value], at) => {
      const [earlier, held] = points[at - 1] ?? [tick, value];
      if (sides[index].isAbsentBetween(earlier, tick)) pen.moveTo(xOf(tick), yOf(value));
      else pen.lineTo(xOf(tick), yOf(held));
      pen.lineTo(xOf(tick), yOf(value));
    });
    pen.stroke();
    if (points.length * PIXELS_PER_DOT < width)
      points.forEach(([tick, value]) => pen.fillRect(xOf(tick) - 2, yOf(value) - 2, 4, 4));
    pen.fillStyle = colour("bad");
    sides[index].notFinite.forEach((tick) => pen.fillRect(xOf(tick) - 1, 0, 2, height));
  });
  const digits = digitsFor(Math.max(-low, high), high - low);
  if (values.length > 0) caption(pen, shortNumber(high, digits), 4, 13);
  if (high > low) caption(pen, shortNumber(low, digits), 4, height - 5);
  const hasNotFinite = sides.some(({ notFinite }) => notFinite.length > 0);
  pen.textAlign = "right";
  const captions = [
    remark,
    hasNotFinite && "Red marks NaN or infinity",
    values.length === 0 && "No values here",
    sides.some((series) => series.isSampled()) && "Known only at keyframes",
  ];
  caption(pen, captions.find(Boolean) || "", width - 4, 13);
  canvas.ariaLabel =
    values.length > 0 ? `From ${shortNumber(low, digits)} to ${shortNumber(high, digits)}` : "No values";
}

/** @param {Plot} plot */
function createTrack(plot) {
  const name = [fieldName(plot.field), plot.actor].filter(Boolean).join(" of ");
  const [canvas, sides] = [make("canvas", { role: "img" }), view.status.sides.map((_, side) => new Series(plot, side))];
  const readings = sides.map((_, side) => span("", `reading ${paletteOfSide(side)}`));
  const remove = make(
    "button",
    { className: "quiet", title: "Remove this plot", onclick: () => togglePlot(plot) },
    "×",
  );
  const label = make("div", { className: "label", title: name }, span(name, "name"), remove, ...readings);
  const track = make("div", { className: "track plot" }, label, make("div", {}, canvas));

  const load = coalesced(
    async (isOutdated) => {
      const read = async (/** @type {Series} */ series, /** @type {number} */ index) => {
        const { complete, settled } = view.status.sides[index];
        for await (const done of series.read(bins(), complete ? Infinity : settled)) {
          if (isOutdated() || !track.isConnected) return;
          draw(canvas, sides, done < 1 ? `Reading ${Math.round(done * 100)}%` : "");
        }
      };
      await Promise.all(sides.map(read));
      draw(canvas, sides, "");
    },
    (error) => draw(canvas, sides, explain(error)),
  );
  const showReadings = coalesced(
    async () => {
      const found = await Promise.all(sides.map((series) => series.valuesAt(view.tick)));
      found.forEach(({ values, isFinite }, side) => {
        const texts = [...new Set(values.sort((a, b) => a - b))].map(reading);
        readings[side].textContent =
          (isComparing() ? `${"AB"[side]} ` : "") + (isFinite ? texts.join(" to ") || "–" : "not finite");
      });
    },
    () => readings.forEach((element) => (element.textContent = "–")),
  );
  const refresh = () => {
    draw(canvas, sides, "");
    load();
  };
  return Object.assign(track, { refresh, showReadings });
}

function startNotes() {
  const list = byId("plot-note", "select");
  const showOptions = options(list);
  list.onchange = () => {
    togglePlot({ field: side().notes[list.selectedIndex - 1], actor: "" });
    list.selectedIndex = 0;
    list.blur();
  };
  watch(
    () => side().notes,
    () => {
      list.hidden = side().notes.length === 0;
      showOptions([["", "Plot a note"], ...side().notes.map((field) => [fieldName(field), fieldName(field)])]);
    },
  );
}

export function startPlots() {
  const showTracks = keyedChildren(byId("plots"), createTrack);
  const growth = () => view.status.sides.map(({ settled }) => settled);
  watch(
    () => [view.plots, range(), view.width, view.isDark, growth()],
    () => {
      byId("plot-hint").hidden = view.plots.length > 0;
      showTracks(view.plots).forEach((track) => track.refresh());
    },
  );
  watch(
    () => [view.plots, view.tick, knownOfTick()],
    () => showTracks(view.plots).forEach((track) => track.showReadings()),
  );
  startNotes();
}
