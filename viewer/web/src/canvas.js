// What all drawings share: sharp pixels, the theme's colours, and round steps for scales.

import { clamp, messageTypes, view } from "./store.js";

const PALETTE_SIZE = 8;

/** Reading one makes the browser compute styles, so each is read once for each theme. @type {Record<string, string>} */
const colours = {};

/** @param {string} name */
export const colour = (name) =>
  (colours[`${view.isDark} ${name}`] ??= getComputedStyle(document.documentElement).getPropertyValue(`--${name}`));

/** @type {Record<string, number[]>} */
const levels = {};

/** The red, green and blue of a colour, from 0 to 1. The theme writes each as #rrggbb. @param {string} name */
export const channels = (name) =>
  (levels[colour(name)] ??= (colour(name).match(/\w\w/g) ?? []).map((digits) => Number.parseInt(digits, 16) / 255));

/** The name of a colour. @param {number} index */
export const palette = (index) => `c${Math.max(0, index) % PALETTE_SIZE}`;

/** The name of a colour. @param {string} type */
export const paletteOfType = (type) => palette(messageTypes().findIndex(([name]) => name === type));

/** The name of a colour, and of a class. @param {number} side */
export const paletteOfSide = (side) => (side ? "b" : "a");

/** Clears a canvas, to be drawn on in CSS pixels. @param {HTMLCanvasElement} canvas */
export function begin(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (size.width !== canvas.width || size.height !== canvas.height) Object.assign(canvas, size);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.lineJoin = "round";
  return { pen, width, height };
}

/** Text that stays readable over lines. @param {CanvasRenderingContext2D} pen @param {string} text @param {number} x @param {number} y */
export function caption(pen, text, x, y, name = "muted") {
  if (!text) return;
  pen.save();
  const { width } = pen.measureText(text);
  [pen.fillStyle, pen.globalAlpha] = [colour("panel"), 0.8];
  pen.fillRect(x - (pen.textAlign === "right" ? width : 0) - 1, y - 10, width + 2, 13);
  [pen.fillStyle, pen.globalAlpha] = [colour(name), 1];
  pen.fillText(text, x, y);
  pen.restore();
}

/** The least of 1, 2 or 5 times a power of ten that is at least this. @param {number} least */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
}

/** The multiples of a step within a range. @param {number} step @param {number} from @param {number} to */
export function multiples(step, from, to) {
  const first = Math.ceil(from / step);
  const length = Math.min(1000, Math.floor(to / step) - first + 1);
  return Array.from({ length }, (_, index) => (first + index) * step);
}

/** @param {number} value */
export function shortNumber(value, digits = 5) {
  const rounded = Number(value.toPrecision(digits));
  return rounded !== 0 && (Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= 1e15)
    ? rounded.toExponential()
    : String(rounded);
}

export const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;

/** Enough to tell apart numbers of this size that lie this far apart. @param {number} size @param {number} span */
export const digitsFor = (size, span) => (span > 0 ? clamp(Math.ceil(Math.log10(size / span)) + 4, 5, 15) : 7);

/** A double cannot hold every 64-bit integer. @param {number} value */
export function reading(value) {
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return `≈ ${shortNumber(value, 7)}`;
  return Number.isInteger(value) ? String(value) : shortNumber(value, Math.fround(value) === value ? 7 : 13);
}

/** Long names, such as paths, mostly differ at the end. @param {string} name @param {number} length */
export const tail = (name, length) => (name.length > length ? `…${name.slice(1 - length)}` : name);
