// Tags and the crash: as flags on the timeline, and with their notes while the cursor stands on them.

import { range, xOf, zoom } from "./axis.js";
import { byId, keyedChildren, make, span } from "./dom.js";
import { ofSide, same, stopAt, view, watch } from "./store.js";

const MAX_ROWS = 3;
/** As in timeline.css. */
const ROW_PIXELS = 19;
const MAX_PIXELS = 180;
const LETTER_PIXELS = 6.5;
const MARGIN_PIXELS = 14;
const CLUSTER_PIXELS = 44;
const LISTED_IN_CLUSTER = 12;

/** @typedef {{ tick: number, name: string, note: string, isCrash?: boolean }} Flag */
/** One flag, or all in a stretch that have no room of their own. @typedef {{ flags: Flag[], row: number, left: number, right: number }} Spot */

/** @returns {Flag[]} */
function allFlags() {
  const { sides } = view.status;
  const crashes = sides.flatMap(({ crash }, index) =>
    crash ? [{ tick: crash.tick, name: ofSide("crash", index), note: crash.text, isCrash: true }] : [],
  );
  const known = sides.map(({ tags }) => new Set(tags.map((tag) => JSON.stringify(tag))));
  const tags = sides.flatMap(({ tags }, index) =>
    tags.flatMap((tag) => {
      const isShared = known.every((keys) => keys.has(JSON.stringify(tag)));
      if (isShared) return index === 0 ? [tag] : [];
      return [{ ...tag, name: ofSide(tag.name, index) }];
    }),
  );
  return [...crashes, ...tags.sort((a, b) => a.tick - b.tick)];
}

/** Near the right edge, a flag hangs to the left of its tick. @param {Flag} flag @param {number} width */
function edges({ tick }, width) {
  const left = xOf(tick) + width > view.width ? xOf(tick) - width : xOf(tick);
  return { left, right: left + width };
}

/** Each takes the first row with room. The last row gathers the rest. @param {Flag[]} flags */
function arrange(flags) {
  /** @type {Spot[][]} */
  const rows = Array.from({ length: MAX_ROWS }, () => []);
  for (const flag of flags) {
    const wanted = edges(flag, Math.min(MAX_PIXELS, flag.name.length * LETTER_PIXELS + MARGIN_PIXELS));
    const blocker = (/** @type {Spot[]} */ row) =>
      row.findLast(({ left, right }) => left < wanted.right && wanted.left < right);
    const row = rows.findIndex((row) => !blocker(row));
    const cluster = blocker(rows[MAX_ROWS - 1]);
    if (row >= 0) rows[row].push({ flags: [flag], row, ...wanted });
    else if (cluster) Object.assign(cluster, edges(cluster.flags[0], CLUSTER_PIXELS)).flags.push(flag);
  }
  return rows.flat();
}

/** @param {Flag} flag */
const describe = ({ tick, name, note }) => `${name} at tick ${tick}${note && `\n${note}`}`;

/** @param {Flag[]} flags */
function createFlag(flags) {
  const [{ tick, name, isCrash }] = flags;
  const title = flags.slice(0, LISTED_IN_CLUSTER).map(describe).join("\n");
  const onclick = () => {
    stopAt(tick);
    if (flags.some((flag) => flag.tick !== tick)) zoom(0.25, tick);
  };
  return make(
    "button",
    { className: isCrash ? "crash" : "tag", title, onclick },
    flags.length > 1 ? `+${flags.length}` : name,
  );
}

const showFlags = keyedChildren(byId("marks"), createFlag);
const showNotes = keyedChildren(byId("tag-notes"), (/** @type {Flag} */ { name, note }) =>
  make("p", {}, span(name, "name"), ` ${note}`),
);

/** @param {Flag[]} flags */
function place(flags) {
  const [from, to] = range();
  const spots = arrange(flags.filter(({ tick }) => from <= tick && tick <= to));
  const rows = Math.max(0, ...spots.map(({ row }) => row)) + 1;
  byId("marks-track").hidden = flags.length === 0;
  byId("marks-track").style.height = `${rows * ROW_PIXELS + 3}px`;
  showFlags(spots.map(({ flags }) => flags)).forEach((button, index) => {
    const { flags, row, left, right } = spots[index];
    const x = xOf(flags[0].tick);
    button.classList.toggle("flipped", left < x);
    Object.assign(button.style, { left: `${x}px`, top: `${row * ROW_PIXELS + 2}px`, maxWidth: `${right - left}px` });
  });
}

export function startFlags() {
  /** @type {Flag[]} */
  let flags = [];
  let changes = 0;
  watch(
    () => view.status.version,
    () => {
      const found = allFlags();
      if (!same(found, flags)) [flags, changes] = [found, changes + 1];
    },
  );
  watch(
    () => [range(), view.width, changes],
    () => place(flags),
  );
  watch(
    () => [view.tick, changes],
    () => showNotes(flags.filter(({ tick, note, isCrash }) => tick === view.tick && note && !isCrash)),
  );
}
