// Which ticks the timeline shows, and where.

import { clamp, extent, update, view } from "./store.js";

const MIN_TICKS = 8;

/** @returns {[number, number]} */
export function whole() {
  const [start, end] = extent();
  return [start, Math.max(end, start + 1)];
}

export const range = () => view.range ?? whole();

/** In pixels from the left of the tracks. @param {number} tick */
export function xOf(tick) {
  const [from, to] = range();
  return ((tick - from) / (to - from)) * view.width;
}

/** With a fraction. @param {number} x */
export function tickAtX(x) {
  const [from, to] = range();
  return from + (x / view.width) * (to - from);
}

/** Bins of a pixel or two. They lie on a fixed grid, so that panning moves the picture and does not change it. */
export function bins() {
  const [from, to] = range();
  const step = 2 ** Math.max(0, Math.ceil(Math.log2((to - from) / view.width)));
  const start = Math.floor(from / step) * step;
  return { start, step, count: Math.floor((to - start) / step) + 2 };
}

/** @param {number} from @param {number} length */
function show(from, length) {
  const [start, end] = whole();
  const first = clamp(from, start, end - length);
  update({ range: length >= end - start ? null : [first, first + length] });
}

/** @param {number} ticks */
export function pan(ticks) {
  const [from, to] = range();
  show(from + ticks, to - from);
}

/** A factor under 1 zooms in. The pivot stays where it is. @param {number} factor @param {number} pivot */
export function zoom(factor, pivot) {
  const [from, to] = range();
  const length = Math.max(MIN_TICKS, (to - from) * factor);
  show(pivot - clamp((pivot - from) / (to - from), 0, 1) * length, length);
}

/** @param {number} tick */
export function reveal(tick) {
  const [from, to] = range();
  if (tick < from || tick > to) show(tick - (to - from) * (view.playing ? 0.1 : 0.5), to - from);
}
