// Keeps the status current, and shows it in the header: names, progress and problems.

import { get } from "./api.js";
import { paletteOfSide } from "./canvas.js";
import { byId, keyedChildren, make, pause, span } from "./dom.js";
import { lineUp } from "./lining.js";
import { explain } from "./errors.js";
import { isOffline, takeLoss } from "./server.js";
import { isComparing, ofSide, refreshAll, side, update, view, watch } from "./store.js";

const POLL_MS = 250;
const showNotices = keyedChildren(byId("notices"), (/** @type {string} */ text) =>
  make("p", { className: "problem" }, text),
);
/** @type {string | null} */
let connectionProblem = null;

export async function refreshStatus() {
  const status = await get("status", { known: view.status.version < 0 ? null : view.status.version });
  if (!status) return;
  const { lining, problem } = status.comparison ?? {};
  // Nothing can be placed until the server has found out how B lines up.
  if (lining === null && !problem) return;
  const known = view.status.comparison?.lining;
  if (known && lining && known.shift !== lining.shift) location.reload();
  update({ status: lineUp(status) });
}

function notices() {
  const ofSides = view.status.sides.flatMap(({ problem, crash, gaps }, index) => {
    const here = gaps.filter(({ start, end }) => start <= view.tick && view.tick < Math.max(end, start + 1));
    const texts = [
      problem,
      crash && view.tick >= crash.tick && `the game crashed in tick ${crash.tick}: ${crash.text}`,
      ...here.map(({ text }) => `lost ${text}`),
    ];
    return texts.flatMap((text) => (text ? [ofSide(explain(text), index)] : []));
  });
  return connectionProblem ? [connectionProblem] : ofSides;
}

/** Resolves once there is a status, and goes on asking. */
export async function connect() {
  do {
    const wasLost = connectionProblem !== null;
    connectionProblem = await refreshStatus().then(() => null, explain);
    if (connectionProblem === null && (takeLoss() || wasLost)) refreshAll();
    showNotices(notices());
    if (view.status.sides.length === 0) await pause(POLL_MS);
  } while (view.status.sides.length === 0);
  setTimeout(connect, POLL_MS);
}

function showNames() {
  const names = view.status.sides.map(({ name }) => name);
  document.title = `${names.join(" and ")} · afteraction`;
  const choice = (/** @type {string} */ name, /** @type {number} */ index) => {
    const onclick = () => update({ side: index, selected: null });
    const properties = { onclick, ariaPressed: String(index === view.side), title: "Show this one in the panels (B)" };
    return make("button", properties, span("AB"[index], paletteOfSide(index)), ` ${name}`);
  };
  byId("sides").replaceChildren(...(isComparing() ? names.map(choice) : [span(names[0])]));
}

function describe() {
  const { game, simulated, complete, gaps, start, end } = side();
  const source = simulated ? "simulated by the game" : "as stored in the file";
  return [
    game,
    isOffline && `ticks ${start} to ${end - 1}`,
    source,
    !complete && "not closed",
    gaps.length > 0 && "damaged",
    side().private.length > 0 && `left out as private: ${side().private.join(", ")}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function showProgress() {
  const reading = Math.min(...view.status.sides.map(({ progress }) => progress));
  const [label, value] = reading < 1 ? ["Reading", reading] : ["Comparing", view.status.comparison?.progress ?? 1];
  byId("progress").hidden = value >= 1;
  byId("progress").replaceChildren(label, make("progress", { value }));
}

export function startStatus() {
  watch(() => view.side, showNames);
  watch(describe, () => (byId("mode").textContent = byId("mode").title = describe()));
  watch(() => view.status.version, showProgress);
  watch(notices, () => showNotices(notices()));
}
