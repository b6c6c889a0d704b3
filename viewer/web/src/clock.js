// Converts between ticks and seconds, and writes times.

import { side } from "./store.js";

/** @param {number} value @param {0 | 1} from @param {0 | 1} to */
function interpolate(value, from, to) {
  const { clock } = side();
  const after = clock.findIndex((point, index) => index > 0 && point[from] > value);
  const [a, b] = after < 0 ? [clock.at(-2) ?? clock[0], clock[clock.length - 1]] : [clock[after - 1], clock[after]];
  return b[from] === a[from] ? b[to] : a[to] + ((value - a[from]) * (b[to] - a[to])) / (b[from] - a[from]);
}

/** @param {number} tick */
export const secondsAt = (tick) => interpolate(tick, 0, 1);

/** With a fraction. @param {number} seconds */
export const tickAt = (seconds) => interpolate(seconds, 1, 0);

/** The tick that lies some seconds after another. @param {number} tick @param {number} seconds */
export const tickAfter = (tick, seconds) => Math.max(0, Math.round(tickAt(secondsAt(tick) + seconds)));

/** As 1:02.500, with hours only where there are any. @param {number} seconds */
export function timeText(seconds, decimals = 3) {
  const [whole, fraction] = Math.max(0, seconds).toFixed(decimals).split(".");
  const [hours, minutes] = [Math.floor(Number(whole) / 3600), Math.floor(Number(whole) / 60) % 60];
  const padded = (/** @type {number} */ count) => String(count).padStart(2, "0");
  const head = hours ? `${hours}:${padded(minutes)}` : minutes;
  return `${head}:${padded(Number(whole) % 60)}${fraction ? `.${fraction}` : ""}`;
}
