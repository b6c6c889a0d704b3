// The ticks at which the state meets the search box's conditions, as a track of the timeline.

import { coalesced, get } from "./api.js";
import { range, xOf } from "./axis.js";
import { begin, colour } from "./canvas.js";
import { byId, pause, say, toast } from "./dom.js";
import { explain } from "./errors.js";
import { side, stopAt, view, watch } from "./store.js";

const POLL_MS = 100;
const LEAST_PIXELS = 3;

/** @type {Answers["find"]} */
const NOTHING = { matches: [], count: 0, progress: 0, is_done: false, is_sampled: false, remarks: [], problem: null };
let search = NOTHING;

/** @param {boolean} backwards */
export function toStateMatch(backwards) {
  const { matches, is_done } = search;
  const match = backwards
    ? matches.findLast(({ tick }) => tick < view.tick)
    : matches.find(({ tick }) => tick > view.tick);
  if (match) stopAt(match.tick);
  else toast(`No ${backwards ? "earlier" : "later"} state matches${is_done ? "" : " so far"}`);
}

function countText() {
  const { count, progress, is_done, problem } = search;
  if (problem) return "No search";
  if (!is_done) return `Searching ${Math.round(progress * 100)}%`;
  return `${count || "No"} match${count === 1 ? "" : "es"}`;
}

function showNote() {
  const { matches, count, remarks, problem } = search;
  const here = matches.find(({ tick, until }) => tick <= view.tick && view.tick < (until ?? Infinity));
  const from = search.is_sampled ? "At the keyframes from tick" : "From tick";
  const stretch = here && `${from} ${here.tick} ${here.until === null ? "on" : `to ${here.until - 1}`}: ${here.text}`;
  const cut = count > matches.length && `Only the first ${matches.length} are marked.`;
  const lines = [stretch || `${countText()} in the state`, cut, ...remarks.map(explain)];
  byId("find-note").className = problem ? "problem" : "muted";
  say(byId("find-note"), view.find && (problem ? explain(problem) : lines.filter(Boolean).join("\n")));
}

function draw() {
  byId("matches-track").hidden = !view.find;
  byId("matches-count").textContent = countText();
  const canvas = byId("matches-lane", "canvas");
  const { pen, height } = begin(canvas);
  pen.fillStyle = colour("c1");
  for (const { tick, until } of search.matches) {
    pen.globalAlpha = 1;
    pen.fillRect(xOf(tick), 4, LEAST_PIXELS, height - 8);
    // Between keyframes it may not hold.
    pen.globalAlpha = search.is_sampled ? 0.25 : 1;
    pen.fillRect(xOf(tick), 4, Math.max(LEAST_PIXELS, xOf(until ?? side().end) - xOf(tick)), height - 8);
  }
  canvas.ariaLabel = `Matches from ticks ${search.matches
    .slice(0, 20)
    .map(({ tick }) => tick)
    .join(", ")}`;
}

/** @param {Answers["find"]} found */
function show(found) {
  search = found;
  draw();
  showNote();
}

const load = coalesced(
  async (isOutdated) => {
    while (view.find && !isOutdated()) {
      const found = await get("find", { side: view.side, conditions: view.find });
      if (isOutdated()) return;
      show(found);
      if (found.is_done) return;
      await pause(POLL_MS);
    }
  },
  (error) => show({ ...NOTHING, problem: explain(error) }),
);

export function startFind() {
  watch(
    () => [view.find, view.side],
    () => show(NOTHING),
  );
  watch(() => [view.find, view.side, side().settled], load);
  watch(() => view.find && [range(), view.width, view.isDark], draw);
  watch(() => view.find && view.tick, showNote);
}
