// The state at the cursor, with what just changed marked.

import { coalesced, get } from "./api.js";
import { byId, say } from "./dom.js";
import { explain } from "./errors.js";
import { isOffline } from "./server.js";
import { knownOfTick, side, togglePlot, update, view, watch } from "./store.js";
import { tree } from "./tree.js";

const [source, find] = [byId("state-source", "select"), byId("state-find", "input")];

/** @param {string} text */
const isCondition = (text) => /[<>=~]/.test(text);

/** @param {Answers["state"]} answer */
function problemOf({ problem, diverged }) {
  if (problem) return `The game cannot simulate this tick: ${problem}`;
  return diverged.length > 0
    ? `This build does not reproduce the recorded ${diverged.join(", ")}. Choose Keyframes to see what was recorded.`
    : null;
}

const load = coalesced(
  async () => {
    const simulate = source.value === "simulated";
    const answer = await get("state", { side: view.side, tick: view.tick, simulate, unfolding: parts.unfolding });
    const { tick, before, is_simulated } = answer;
    const note = byId("state-note");
    note.textContent = tick === null ? "" : `${is_simulated ? "at" : "keyframe of"} tick ${tick}`;
    note.title = before === null ? "" : `What changed since tick ${before} is marked`;
    say(byId("state-problem"), problemOf(answer));
    const isMissed = parts.unfolding.find && answer.nodes.every(({ depth }) => depth === 0);
    const missed = isMissed ? "No actor, and no field of a component, has that in its name." : null;
    say(byId("state-empty"), answer.nodes.length > 0 ? missed : "The recording holds no state up to this tick.");
    parts.show(answer.nodes);
  },
  (error) => {
    parts.show([]);
    say(byId("state-problem"), explain(error));
  },
);

const parts = tree(byId("state-tree"), load, {
  plot: (path) => togglePlot({ field: { origin: "state", name: "", path }, actor: "" }),
  ask: (path) => update({ why: { path, tick: view.tick } }),
});

export function startState() {
  source.onchange = load;
  find.oninput = () => {
    parts.unfolding.find = isCondition(find.value) ? "" : find.value.trim();
    load();
  };
  find.onkeydown = ({ key }) => {
    if (key !== "Enter" || !isCondition(find.value)) return;
    update({ find: find.value.trim(), filter: { ...view.filter, conditions: "" } });
    find.value = "";
    find.blur();
  };
  watch(
    () => [side().simulated, side().has_keyframes],
    () => {
      byId("state").hidden = !side().simulated && !side().has_keyframes;
      source.hidden = isOffline || !side().simulated || !side().has_keyframes;
    },
  );
  watch(() => [view.side, view.tick, knownOfTick()], load);
}
