// What observers noted in the tick at the cursor.

import { coalesced, get } from "./api.js";
import { byId, say } from "./dom.js";
import { explain } from "./errors.js";
import { knownOfTick, side, togglePlot, view, watch } from "./store.js";
import { tree } from "./tree.js";

/** @param {TreeNode[]} nodes @param {string} ifEmpty */
function show(nodes, ifEmpty) {
  notes.show(nodes);
  say(byId("notes-empty"), nodes.length > 0 ? null : ifEmpty);
}

const load = coalesced(
  async () => {
    if (!side().has_notes) return;
    const nodes = await get("notes", { side: view.side, tick: view.tick, unfolding: notes.unfolding });
    show(nodes, "Nothing was noted in this tick.");
  },
  (error) => show([], explain(error)),
);

/** A note's name may hold dots, so it is looked up among the known ones. @param {string} path */
function plot(path) {
  const note = side().notes.find(({ name }) => `${path}.`.startsWith(`${name}.`));
  if (note) togglePlot({ field: { ...note, path: path.slice(note.name.length + 1) }, actor: "" });
}

const notes = tree(byId("notes-tree"), load, { plot });

export function startNotes() {
  watch(
    () => [side().has_notes],
    () => (byId("notes").hidden = !side().has_notes),
  );
  watch(() => [view.side, view.tick, knownOfTick(), side().has_notes], load);
}
