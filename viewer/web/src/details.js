// The selected message: its fields, what caused it and what it caused.

import { coalesced, get } from "./api.js";
import { byId, make } from "./dom.js";
import { messageRow } from "./messages.js";
import { explain } from "./server.js";
import { togglePlot, view, watch } from "./store.js";
import { tree } from "./tree.js";

/** @type {Row | null} */
let shown = null;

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
  const question = { side: view.side, place: view.selected, unfolding: fields.unfolding };
  const answer = view.selected && (await get("message", question));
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

const fields = tree(byId("fields"), load, plot);

export const startDetails = () => watch(() => [view.side, view.selected], load);
