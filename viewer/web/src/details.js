// The selected message: its fields, what caused it and what it caused.

import { coalesced, get } from "./api.js";
import { byId, make } from "./dom.js";
import { messageRow } from "./messages.js";
import { explain } from "./errors.js";
import { same, togglePlot, view, watch } from "./store.js";
import { tree } from "./tree.js";

/** @type {Row | null} */
let shown = null;

/** The last list of causes that the user has not reached by following another. */
let followed = { side: 0, causes: /** @type {Row[]} */ ([]) };

/**
 * A message with its causes. A tick is the cause of many things, so it leads on only as a link of another's chain.
 * @param {Place} place
 */
export async function explainMessage(place) {
  const { side } = view;
  const answer = await get("message", { side, place, unfolding: fields.unfolding });
  const index = followed.side === side ? followed.causes.findIndex((row) => same(row.place, place)) : -1;
  if (index < 0) followed = { side, causes: answer.causes };
  const rest = followed.causes.slice(index + 1);
  return rest.length > answer.causes.length ? { ...answer, causes: rest } : answer;
}

/** @param {string} id @param {string} heading @param {Row[]} rows */
function showRelatives(id, heading, rows) {
  const buttons = rows.map((row) => messageRow(row, "button"));
  byId(id).replaceChildren(...(rows.length > 0 ? [make("h3", {}, heading), ...buttons] : []));
}

/** @param {unknown} error */
function fail(error) {
  byId("details").hidden = !view.selected;
  byId("details-title").textContent = "Message";
  byId("details-note").textContent = "";
  fields.show([]);
  byId("causes").replaceChildren(make("p", { className: "problem" }, explain(error)));
  byId("effects").replaceChildren();
}

const load = coalesced(async () => {
  const answer = view.selected && (await explainMessage(view.selected));
  byId("details").hidden = !answer;
  if (!answer) return;
  const { message, causes, effects, effect_count } = answer;
  const { actor, sender, seq, place } = (shown = message);
  byId("details-title").textContent = message.type;
  const facts = [actor && `about ${actor}`, `from ${sender}`, `tick ${place[0]}`, `seq ${seq}`];
  byId("details-note").textContent = facts.filter(Boolean).join(" · ");
  fields.show(answer.fields);
  showRelatives("causes", "Caused by, nearest first", causes);
  showRelatives(
    "effects",
    effects.length < effect_count ? `Caused ${effect_count}, beginning with` : "Caused",
    effects,
  );
}, fail);

/** @param {string} path */
const plot = (path) =>
  shown && togglePlot({ field: { origin: "message", name: shown.type, path }, actor: shown.actor ?? "" });

const fields = tree(byId("fields"), load, { plot });

export const startDetails = () => watch(() => [view.side, view.selected], load);
