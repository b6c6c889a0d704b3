// Where the actors are at the cursor and where they have just been, for the map and the 3D view.

import { coalesced, get } from "./api.js";
import { tickAfter } from "./clock.js";
import { byId, options, pause } from "./dom.js";
import { explain } from "./errors.js";
import { fieldName } from "./series.js";
import { knownOfTick, side, update, view, watch } from "./store.js";

/** As a field's name, it stands for the likeliest position of every type. */
const EVERYONE = "*";
const RETRY_MS = 10;

const [fieldChoice, trailChoice] = ["map-field", "map-trail"].map((id) => byId(id, "select"));

/** The latest answer for each recording, and the field that it is of. */
export const whereabouts = { maps: /** @type {Answers["map"][]} */ ([]), field: "" };

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export const onWhereabouts = (listener) => listeners.push(listener);

/** The likeliest first: one that is named like a position or else has many, and is known at every tick. */
function positionFields() {
  const likeness = (/** @type {Field} */ { name, path }) => {
    if (name === EVERYONE) return 5;
    return /pos(?!sess)|transl|locat/i.test(`${name} ${path}`) ? 4 : Number(path.includes("*"));
  };
  const score = (/** @type {Field} */ field) =>
    likeness(field) + 2 * Number((field.origin === "state") === side().simulated);
  return side().positions.toSorted((a, b) => score(b) - score(a));
}

export const positionField = () => view.position ?? positionFields().at(0);

/** @param {Field} field */
function labelOf(field) {
  const name = field.name === EVERYONE ? "every actor" : fieldName(field);
  return field.origin === "state" ? `state: ${name}` : name;
}

/** @param {Answers["map"][]} maps @param {string} note */
function show(maps, note) {
  whereabouts.maps = maps;
  byId("map-note").textContent = byId("map-note").title = note;
  listeners.forEach((listener) => listener());
}

const load = coalesced(
  async (isOutdated) => {
    const trail = Math.max(0, view.tick - tickAfter(view.tick, -Number(trailChoice.value)));
    const question = { field: positionField(), tick: view.tick, trail };
    if (!question.field) return;
    const maps = await Promise.all(view.status.sides.map((_, side) => get("map", { ...question, side })));
    whereabouts.field = JSON.stringify(question.field);
    const { tick, is_cut } = maps[view.side];
    show(
      maps,
      [tick !== question.tick && `at tick ${tick}`, is_cut && "too many to show all"].filter(Boolean).join(", "),
    );
    if (maps.some(({ is_partial }) => is_partial) && !isOutdated()) pause(RETRY_MS).then(load);
  },
  (error) => show([], explain(error)),
);

export function startWhereabouts() {
  const showFields = options(fieldChoice);
  watch(
    () => [positionFields(), positionField()],
    () => {
      fieldChoice.hidden = trailChoice.hidden = !positionField();
      showFields(positionFields().map((field) => [JSON.stringify(field), labelOf(field)]));
      fieldChoice.value = JSON.stringify(positionField());
    },
  );
  fieldChoice.onchange = () => update({ position: JSON.parse(fieldChoice.value) });
  trailChoice.onchange = load;
  // A field for everyone takes in each type as the server finds it.
  watch(() => [positionField(), side().positions.length, view.side, view.tick, knownOfTick()], load);
}
