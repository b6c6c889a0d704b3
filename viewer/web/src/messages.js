// The message list. Only the rows in sight are elements, and only those near them are loaded.

import { coalesced } from "./api.js";
import { paletteOfType, tail } from "./canvas.js";
import { byId, keyedChildren, make, say, span } from "./dom.js";
import { Excerpt } from "./excerpt.js";
import { explain } from "./errors.js";
import { clamp, extent, messageTypes, same, select, side, view, watch } from "./store.js";

/** As in panels.css. */
const ROW_PIXELS = 22;
const MAX_COLUMN_CHARACTERS = 22;
const SPARE_ROWS = 20;
const ROWS_ABOVE_CURSOR = 3;
const ENDS = /** @type {const} */ (["before", "after"]);

const [list, rows, note] = [byId("list"), byId("rows"), byId("list-note")];
/** @type {Excerpt | null} */
let excerpt = null;
/**
 * The place that stays so far below the top, while rows arrive and the panel is resized, until the user scrolls.
 * @type {{ place: Place, pixels: number } | null}
 */
let pin = null;
let drawnScrollTop = 0;

/** @param {Pick<Row, "place" | "type" | "actor" | "text" | "input">} row @param {"div" | "button"} tag */
export function messageRow({ place, type, actor, text, input }, tag) {
  const name = span(tail(type, MAX_COLUMN_CHARACTERS));
  name.style.color = `var(--${paletteOfType(type)})`;
  const className = `message${input ? " input" : ""}${tag === "button" ? " quiet" : ""}`;
  const properties = { className, title: `${input ? "input " : ""}${type} ${text}`, onclick: () => select(place) };
  return make(tag, properties, span(String(place[0])), name, span(actor ?? ""), span(text));
}

const showRows = keyedChildren(
  rows,
  (/** @type {Row} */ row) => Object.assign(messageRow(row, "div"), { role: "option" }),
  (row) => [row, view.filter.all, side().types.length],
);

/** The indexes of the first row in sight, and of the one after the last. */
const inSight = () => [
  Math.floor(list.scrollTop / ROW_PIXELS),
  Math.ceil((list.scrollTop + list.clientHeight) / ROW_PIXELS),
];

/** @param {Excerpt} excerpt @param {"before" | "after"} end */
function wantsMore({ ends, rows }, end) {
  const [first, last] = inSight();
  return ends[end] !== null && (end === "before" ? first : rows.length - last) < SPARE_ROWS;
}

/** @param {Excerpt} shown */
function describe(shown) {
  const searching = ENDS.filter((end) => wantsMore(shown, end)).map((end) => shown.ends[end]?.[0]);
  if (shown.rows.length >= SPARE_ROWS) return null;
  if (searching.length > 0) return `Searching at tick ${searching.join(" and ")}…`;
  return shown.rows.length > 0 ? null : "No message matches";
}

function hasUserScrolled() {
  const { scrollTop, scrollHeight, clientHeight } = list;
  // A panel that grows pulls the list back too, but only as far as its end.
  const isPulledBack = scrollTop < drawnScrollTop && scrollHeight - clientHeight - scrollTop < 1;
  return scrollTop !== drawnScrollTop && !isPulledBack;
}

/** @param {number} movedRows By how many places the rows have moved since they were drawn. */
function draw(movedRows = 0) {
  if (!excerpt) return;
  if (hasUserScrolled()) pin = null;
  const scrollTop = pin
    ? excerpt.indexOf(pin.place) * ROW_PIXELS - pin.pixels
    : list.scrollTop + movedRows * ROW_PIXELS;
  rows.style.height = `${excerpt.rows.length * ROW_PIXELS}px`;
  rows.style.paddingTop = "0";
  list.scrollTop = scrollTop;
  drawnScrollTop = list.scrollTop;
  const [first, last] = inSight();
  const [shown, ahead] = [excerpt.rows.slice(first, last), excerpt.indexOf([view.tick, 0])];
  rows.style.paddingTop = `${first * ROW_PIXELS}px`;
  showRows(shown).forEach((element, index) => {
    element.classList.toggle("now", shown[index].place[0] === view.tick);
    element.classList.toggle("first-ahead", first + index === ahead);
    element.ariaSelected = String(same(shown[index].place, view.selected));
  });
  say(note, describe(excerpt));
}

/** @param {unknown} error */
function fail(error) {
  excerpt = null;
  showRows([]);
  rows.style.cssText = "";
  note.className = "problem";
  say(note, explain(error));
}

const growers = ENDS.map((end) =>
  coalesced(async () => {
    for (const grown = excerpt; grown && grown === excerpt && wantsMore(grown, end);) {
      const moved = await grown.grow(end);
      if (grown !== excerpt) return;
      draw(moved);
      if (grown.isBehind()) catchUp();
    }
  }, fail),
);

function drawAndGrow() {
  draw();
  growers.forEach((grow) => grow());
}

/** Reads again what a growing file now has more of. */
function catchUp() {
  if (excerpt?.forgetUnsettled()) return drawAndGrow();
  excerpt = null;
  showCursor();
}

const showCursor = coalesced(async () => {
  const isAtSelection = view.selected?.[0] === view.tick;
  /** @type {Place} */
  const place = isAtSelection && view.selected ? view.selected : [view.tick, 0];
  const { side, filter } = view;
  const isKept = excerpt?.covers(place) && same([excerpt.question.side, excerpt.question.filter], [side, filter]);
  if (!excerpt || !isKept) {
    const fresh = new Excerpt(side, filter, place);
    await Promise.all(ENDS.map((end) => fresh.grow(end)));
    excerpt = fresh;
    note.className = "muted";
  }
  const [index, [first, last]] = [excerpt.indexOf(place), inSight()];
  const stays = isKept && isAtSelection && first <= index && index < last - 1;
  pin = { place, pixels: stays ? index * ROW_PIXELS - list.scrollTop : ROWS_ABOVE_CURSOR * ROW_PIXELS };
  drawnScrollTop = list.scrollTop;
  drawAndGrow();
  if (excerpt.isBehind()) catchUp();
}, fail);

/** @param {string} column @param {string[]} texts */
function fitColumn(column, texts) {
  const longest = Math.max(...texts.map(({ length }) => length));
  document.body.style.setProperty(`--${column}-width`, `${clamp(longest, 5, MAX_COLUMN_CHARACTERS) + 0.5}ch`);
}

export function startMessages() {
  watch(() => [side().settled, side().end], catchUp);
  watch(() => [view.side, view.tick, view.filter, view.selected], showCursor);
  watch(
    () => [messageTypes().length, side().actors.length, String(extent()[1]).length],
    () => {
      fitColumn("tick", [String(extent()[1])]);
      fitColumn(
        "type",
        messageTypes().map(([name]) => name),
      );
      fitColumn("actor", ["100v10", ...side().actors]);
      draw();
    },
  );
  list.onscroll = drawAndGrow;
  new ResizeObserver(() => (view.selected && pin ? showCursor() : drawAndGrow())).observe(list);
}
