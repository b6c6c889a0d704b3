// How a value of the state came to be: each change, with the handler and the message that made it.

import { coalesced, get } from "./api.js";
import { byId, make, span } from "./dom.js";
import { explain } from "./errors.js";
import { messageRow } from "./messages.js";
import { knownOfTick, select, stopAt, update, view, watch } from "./store.js";

const CHANGES_AT_FIRST = 10;
const MAX_CHANGES = 500;

const list = byId("changes");
let limit = CHANGES_AT_FIRST;

/** The replay may have a message that the recording has left out. @param {Link} link */
function goToLink({ tick, offset }) {
  if (offset !== null) return select([tick, offset]);
  stopAt(tick);
  update({ selected: null });
}

/** @param {Link} link */
function linkRow(link) {
  const row = messageRow({ ...link, place: [link.tick, 0], input: false }, "button");
  return Object.assign(row, { onclick: () => goToLink(link) });
}

/** @param {Change} change */
function createChange({ tick, before, after, writer, place, links: [handled, ...causes] }) {
  const onclick = () => (handled ? goToLink(handled) : stopAt(tick));
  const summary = make(
    "button",
    { className: "quiet summary", title: `Go to tick ${tick}`, onclick },
    span(String(tick), "muted"),
    span(`${before} → ${after}`, "values"),
    span(writer, "muted"),
    span(place ?? "", "place"),
  );
  const count = `${causes.length} cause${causes.length === 1 ? "" : "s"}`;
  const more = make("details", {}, make("summary", {}, count), ...causes.map(linkRow));
  return make(
    "div",
    { className: "change" },
    summary,
    ...(handled ? [linkRow(handled)] : []),
    ...(causes.length > 0 ? [more] : []),
  );
}

function showMore() {
  limit = Math.min(MAX_CHANGES, limit * 4);
  load();
}

const load = coalesced(
  async (isOutdated) => {
    if (!view.why) return;
    const { changes, has_more, last_keyframe, remarks } = await get("history", { ...view.why, side: view.side, limit });
    if (isOutdated()) return;
    const unseen = last_keyframe !== null && `Nothing is known of it after the keyframe of tick ${last_keyframe}.`;
    const isUnchanged = changes.length === 0 && !unseen;
    const texts = [unseen, isUnchanged && "Nothing has changed it up to this tick.", ...remarks.map(explain)];
    const earlier = make("button", { className: "link more", onclick: showMore }, "Show earlier changes");
    list.replaceChildren(
      ...changes.map(createChange),
      ...(has_more && limit < MAX_CHANGES ? [earlier] : []),
      ...(has_more && limit >= MAX_CHANGES
        ? [make("p", { className: "muted" }, "For earlier changes, ask at an earlier tick.")]
        : []),
      ...texts.flatMap((text) => (text ? [make("p", { className: "muted" }, text)] : [])),
    );
  },
  (error) => list.replaceChildren(make("p", { className: "problem" }, explain(error))),
);

export function startHistory() {
  watch(
    () => [view.why, view.side],
    () => {
      byId("history").hidden = !view.why;
      byId("history-title").textContent = byId("history-title").title = view.why?.path ?? "";
      byId("history-note").textContent = `up to tick ${view.why?.tick}`;
      list.replaceChildren(make("p", { className: "muted" }, "Looking…"));
      limit = CHANGES_AT_FIRST;
    },
  );
  watch(() => view.why && [view.why, view.side, knownOfTick(view.why.tick)], load);
}
