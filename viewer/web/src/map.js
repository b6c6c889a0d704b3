// The actors seen from above, with their trails.

import { Camera } from "./camera.js";
import { begin, caption, colour, multiples, palette, paletteOfSide, roundStep, shortNumber } from "./canvas.js";
import { byId } from "./dom.js";
import { isComparing, toggleActor, view, watch } from "./store.js";
import { onWhereabouts, whereabouts } from "./whereabouts.js";

const MAX_LABELLED = 40;
const MAX_LEGEND = 8;
const GRID_PIXELS = 50;
const PICK_PIXELS = 14;

const canvas = byId("map-canvas", "canvas");
const planeChoice = byId("map-plane", "select");
const camera = new Camera(canvas, draw, pick);
/** @type {Answers["map"][]} */
let maps = [];
/** Actor types in the order in which they were first seen, so that each keeps its colour. @type {string[]} */
const groups = [];
let isPlaneSettled = false;
let axes = [0, 1];

/**
 * The second axis points down the screen if it is z, as it does seen from above where y is up.
 * A point of two coordinates lies in whichever plane is shown.
 * @param {number[]} point
 */
function flatten(point) {
  const [across, along] = point.length < 3 ? point : axes.map((axis) => point[axis]);
  return [across, axes[1] === 2 ? along : -along];
}

/** The ground is likely the plane across which the actors spread most. @param {number[][]} points */
function settlePlane(points) {
  planeChoice.hidden = points.every((point) => point.length < 3);
  if (isPlaneSettled) return;
  const spread = (/** @type {number} */ axis) =>
    points.reduce((sum, point) => sum + Math.abs((point[axis] ?? 0) - (points[0][axis] ?? 0)), 0);
  planeChoice.value = points.every((point) => point.length === 3) && spread(2) >= spread(1) ? "0,2" : "0,1";
  isPlaneSettled = spread(1) + spread(2) > 0;
}

/** @param {CanvasRenderingContext2D} pen @param {number} width @param {number} height */
function drawGrid(pen, width, height) {
  const [step, low, high] = [
    roundStep(GRID_PIXELS / camera.frame().scale),
    camera.toWorld(0, 0),
    camera.toWorld(width, height),
  ];
  pen.fillStyle = colour("hover");
  for (const at of multiples(step, low[0], high[0])) {
    const [x] = camera.toScreen([at, 0]);
    pen.fillRect(Math.round(x), 0, 1, height);
    if (x > 30) caption(pen, shortNumber(at, 13), x + 3, height - 4);
  }
  for (const at of multiples(step, low[1], high[1])) {
    const [, y] = camera.toScreen([0, at]);
    pen.fillRect(0, Math.round(y), width, 1);
    if (y < height - 16) caption(pen, shortNumber(axes[1] === 2 ? at : -at, 13), 4, y - 3);
  }
}

/** B is drawn as rings and dashes, so that A shows where they coincide. @param {CanvasRenderingContext2D} pen @param {Trail[]} trails @param {number} index */
function drawTrails(pen, trails, index) {
  const radius = trails.length > 200 ? 1.5 : 4;
  for (const group of new Set(trails.map(({ group }) => group))) {
    if (!groups.includes(group)) groups.push(group);
    const [lines, dots] = [new Path2D(), new Path2D()];
    for (const trail of trails.filter((trail) => trail.group === group)) {
      const [[x, y], ...earlier] = trail.points.map((point) => camera.toScreen(flatten(point)));
      lines.moveTo(x, y);
      earlier.forEach((point) => lines.lineTo(...point));
      dots.moveTo(x + radius + 2 * index, y);
      dots.arc(x, y, radius + 2 * index, 0, 2 * Math.PI);
    }
    pen.strokeStyle = pen.fillStyle = colour(isComparing() ? paletteOfSide(index) : palette(groups.indexOf(group)));
    [pen.globalAlpha, pen.lineWidth] = trails.length > 200 ? [0.3, 1] : [0.6, 1.5];
    pen.setLineDash(index ? [4, 3] : []);
    pen.stroke(lines);
    pen.setLineDash([]);
    pen.globalAlpha = 1;
    if (index) pen.stroke(dots);
    else pen.fill(dots);
  }
}

/** Each goes right of its actor, or else left, or is left out. @param {CanvasRenderingContext2D} pen @param {number} width @param {Trail[]} trails */
function drawNames(pen, width, trails) {
  const dots = trails.map(({ points }) => camera.toScreen(flatten(points[0])));
  const taken = dots.map(([x, y]) => [x - 4, x + 4, y]);
  trails.forEach(({ actor }, index) => {
    const [[x, y], length] = [dots[index], pen.measureText(actor).width];
    const isFree = (/** @type {number} */ left) =>
      left + length < width &&
      taken.every(([from, to, at]) => to < left || from > left + length || Math.abs(at - y) > 10);
    const left = [x + 9, x - 9 - length].find(isFree);
    if (left === undefined) return;
    taken.push([left, left + length, y]);
    caption(pen, actor, left, y + 4, actor === view.filter.actor ? "cursor" : "text");
  });
}

function draw() {
  canvas.ariaLabel = `Map of ${maps[view.side]?.trails.length ?? 0} actors`;
  if (canvas.clientWidth === 0) return;
  const { pen, width, height } = begin(canvas);
  const plane = planeChoice.value.split(",").map(Number);
  if (String(plane) !== String(axes)) camera.reset();
  axes = plane;
  for (const { trails } of maps)
    for (const { points } of trails) points.forEach((point) => camera.include(flatten(point)));
  camera.focus();
  drawGrid(pen, width, height);
  maps.forEach(({ trails }, index) => drawTrails(pen, trails, index));
  const trails = maps[view.side]?.trails ?? [];
  const named = trails.filter(({ is_named }) => is_named);
  const chosen = trails.filter(({ actor }) => actor && actor === view.filter.actor);
  drawNames(pen, width, [...new Set([...chosen, ...(named.length <= MAX_LABELLED ? named : [])])]);
  pen.textAlign = "right";
  const legend = isComparing() ? ["● A", "○ B"] : groups.map((group) => `● ${group}`);
  const colourOf = isComparing() ? paletteOfSide : palette;
  if (legend.length > 1)
    legend
      .slice(0, MAX_LEGEND)
      .forEach((text, index) => caption(pen, text, width - 8, 16 + 14 * index, colourOf(index)));
}

/** A click on an actor lists its messages, and a second one all again. @param {number} x @param {number} y */
function pick(x, y) {
  const distance = (/** @type {Trail} */ { points }) =>
    Math.hypot(...camera.toScreen(flatten(points[0])).map((at, axis) => at - [x, y][axis]));
  const [nearest] = (maps[view.side]?.trails ?? [])
    .filter((trail) => !trail.is_item && distance(trail) < PICK_PIXELS)
    .sort((a, b) => distance(a) - distance(b));
  if (nearest) toggleActor(nearest.actor);
}

let shownField = "";

function show() {
  ({ maps } = whereabouts);
  if (shownField !== whereabouts.field) {
    [shownField, isPlaneSettled] = [whereabouts.field, false];
    groups.length = 0;
    camera.reset();
  }
  settlePlane(maps[view.side]?.trails.flatMap(({ points }) => points) ?? []);
  draw();
}

export function startMap() {
  onWhereabouts(show);
  planeChoice.onchange = () => {
    isPlaneSettled = true;
    draw();
  };
  watch(() => [view.isDark, view.filter.actor], draw);
  new ResizeObserver(draw).observe(canvas);
}
