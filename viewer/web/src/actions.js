// What the buttons and keys do.

import { get } from "./api.js";
import { zoom } from "./axis.js";
import { tickAfter } from "./clock.js";
import { explainMessage } from "./details.js";
import { byId, toast } from "./dom.js";
import { toStateMatch } from "./find.js";
import { openMark } from "./mark.js";
import { extent, isComparing, same, select, side, stopAt, update, view } from "./store.js";
import { changeSpeed, togglePlaying } from "./transport.js";

/** @param {boolean} backwards */
function toTag(backwards) {
  const ticks = view.status.sides.flatMap(({ tags, crash }) =>
    [...tags, ...(crash ? [crash] : [])].map(({ tick }) => tick),
  );
  ticks.sort((a, b) => a - b);
  const tick = backwards ? ticks.findLast((tick) => tick < view.tick) : ticks.find((tick) => tick > view.tick);
  if (tick === undefined) toast(`There is no ${backwards ? "earlier" : "later"} tag`);
  else stopAt(tick);
}

/** Searches until it finds one, or the user does something else. @param {boolean} backwards */
async function toMessage(backwards) {
  update({ playing: false, following: false });
  const situation = () => [view.side, view.filter, view.tick, view.selected];
  const [began, { selected, tick }] = [situation(), view];
  /** @type {Place | null} */
  let from = selected?.[0] === tick ? [tick, selected[1] + (backwards ? 0 : 1)] : [tick, 0];
  while (from) {
    /** @type {Answers["messages"]} */
    const page = await get("messages", { side: view.side, filter: view.filter, from, backwards, limit: 1 });
    if (!same(began, situation())) return;
    if (page.rows.length > 0) return select(page.rows[0].place);
    from = page.next;
  }
  toast(`No ${backwards ? "earlier" : "later"} message matches`);
}

/** @param {boolean} backwards */
const toMatch = (backwards) => (view.find ? toStateMatch(backwards) : toMessage(backwards));

/** @param {number | null} tick @param {string} which */
function toDifference(tick, which) {
  const isDone = view.status.comparison?.progress === 1;
  if (tick === null) toast(isDone ? `There is no ${which}` : `No ${which} has been found so far`);
  else stopAt(tick);
}

/** @param {boolean} backwards */
const toNextDifference = async (backwards) =>
  toDifference(
    await get("next-difference", { tick: view.tick, backwards }),
    `${backwards ? "earlier" : "later"} difference`,
  );

async function selectCause() {
  if (!view.selected) return toast("Select a message first");
  const { causes } = await explainMessage(view.selected);
  if (causes.length > 0) select(causes[0].place);
  else toast("No other message caused this one");
}

/** Each press waits for the one before, and so goes one link further. @type {Promise<unknown>} */
let lastPress = Promise.resolve();
const toCause = () => (lastPress = lastPress.then(selectCause, selectCause));

/** @type {Record<string, () => unknown>} */
export const actions = {
  play: togglePlaying,
  stepBack: () => stopAt(view.tick - 1),
  stepOn: () => stopAt(view.tick + 1),
  secondBack: () => stopAt(tickAfter(view.tick, -1)),
  secondOn: () => stopAt(tickAfter(view.tick, 1)),
  toStart: () => stopAt(extent()[0]),
  toEnd: () => stopAt(extent()[1]),
  slower: () => changeSpeed(-1),
  faster: () => changeSpeed(1),
  follow: () => update({ following: !view.following && !side().complete }),
  goTo: () => byId("go-to").focus(),
  zoomIn: () => zoom(0.5, view.tick),
  zoomOut: () => zoom(2, view.tick),
  zoomToFit: () => update({ range: null }),
  nextTag: () => toTag(false),
  previousTag: () => toTag(true),
  filter: () => byId("conditions").focus(),
  nextMatch: () => toMatch(false),
  previousMatch: () => toMatch(true),
  nextMessage: () => toMessage(false),
  previousMessage: () => toMessage(true),
  cause: toCause,
  deselect: () => update({ selected: null }),
  closeHistory: () => update({ why: null }),
  showMap: () => update({ scene: "map" }),
  showSpace: () => update({ scene: "3d" }),
  widen: () => update({ isWide: !view.isWide }),
  fitSpace: () => update({ eye: null }),
  firstDifference: () => isComparing() && toDifference(view.status.comparison?.first ?? null, "difference"),
  nextDifference: () => toNextDifference(false),
  previousDifference: () => toNextDifference(true),
  otherSide: () => isComparing() && update({ side: 1 - view.side, selected: null }),
  mark: openMark,
  help: () => byId("help", "dialog").showModal(),
  closeDialog: () => document.querySelectorAll("dialog").forEach((dialog) => dialog.close()),
};
