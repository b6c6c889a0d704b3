// Goes through the changes of a test run, and tells the server what is decided about each.

import { byId, make, say } from "./dom.js";
import { flip, showAlone, showPictures, toggleZoom } from "./review-stage.js";
import { explain, report } from "./errors.js";
import { send, signIn } from "./server.js";

/** @type {ReviewCase[]} */
let cases = [];
let place = 0;
/** The places at which something was decided, with what those changes had before. @type {ReviewStep[]} */
const steps = [];

/** A case without changes has one row, for its faults. */
const rows = () =>
  cases.flatMap((owner) =>
    (owner.changes.length ? owner.changes : [undefined]).map((change, index) => ({ owner, change, index })),
  );

/** @param {ReturnType<typeof rows>[number]} row */
const stateOf = ({ owner, change }) => change?.decision ?? (owner.faults.length || !change ? "barred" : "undecided");

function tally() {
  const states = rows().map(stateOf);
  const count = (/** @type {string} */ state) => states.filter((it) => it === state).length;
  const barred = count("barred") ? `, ${count("barred")} that cannot be accepted` : "";
  return `${count("accepted")} accepted, ${count("rejected")} rejected, ${count("undecided")} to go${barred}`;
}

function drawList() {
  const entries = rows().flatMap((row, at) => {
    const properties = { className: `quiet ${stateOf(row)}`, ariaCurrent: String(at === place), title: stateOf(row) };
    const button = make(
      "button",
      { ...properties, onclick: () => inTurn(() => goTo(at)) },
      row.change?.name ?? "the run",
    );
    return row.index ? [button] : [make("h3", {}, row.owner.name), button];
  });
  byId("list").replaceChildren(...entries);
  byId("list").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  byId("count").textContent = tally();
}

/** @param {number} wanted */
async function goTo(wanted) {
  place = Math.max(0, Math.min(wanted, rows().length - 1));
  const { owner, change, index } = rows()[place];
  const tick = typeof change?.tick === "number" ? `at tick ${change.tick}. ` : "";
  byId("title").textContent = change ? `${owner.name}: ${change.name}` : owner.name;
  byId("about").textContent = tick + owner.description;
  const bar = "Nothing of this case can be accepted, since the run itself failed:";
  say(byId("faults"), owner.faults.length ? [bar, ...owner.faults].join("\n") : null);
  say(byId("notes"), owner.notes.join("\n"));
  byId("lines").textContent = change?.lines.join("\n") ?? "";
  drawList();
  await showPictures(owner.index, index, change);
}

/** @param {string} route @param {object} body */
async function post(route, body = {}) {
  cases = await (await send(`api/${route}`, { method: "POST", body: JSON.stringify(body) })).json();
}

/** @param {ReviewDecision} decision @param {boolean} isWholeCase What was decided singly then stays. */
async function decide(decision, isWholeCase) {
  const { owner, change, index } = rows()[place];
  if (!change) return;
  const undecided = [...owner.changes.keys()].filter((at) => !owner.changes[at].decision);
  const changes = isWholeCase ? undecided : [index];
  await post("decide", { case: owner.index, changes, decision });
  steps.push({ place, case: owner.index, changes, decision: isWholeCase ? null : change.decision });
  const states = rows().map(stateOf);
  const next = [states.indexOf("undecided", place), states.indexOf("undecided")].find((at) => at >= 0);
  await goTo(next ?? place);
}

async function undo() {
  const step = steps.pop();
  if (!step) return;
  await post("decide", step);
  await goTo(step.place);
}

/** @param {string} text */
const end = (text) => say(byId("ended"), text);

async function finish() {
  await post("finish");
  end(`Finished: ${tally()}. You can close this page.`);
}

/** @type {Record<string, () => unknown>} */
const ACTIONS = {
  a: () => decide("accepted", false),
  r: () => decide("rejected", false),
  A: () => decide("accepted", true),
  R: () => decide("rejected", true),
  u: undo,
  j: () => goTo(place + 1),
  ArrowDown: () => goTo(place + 1),
  k: () => goTo(place - 1),
  ArrowUp: () => goTo(place - 1),
  f: flip,
  z: () => toggleZoom(),
  q: finish,
  ...Object.fromEntries([0, 1, 2, 3, 4].map((number) => [number, () => showAlone(number)])),
};

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** Keys may come faster than the server answers, and each is meant for the state that the last one leaves. */
function inTurn(/** @type {() => unknown} */ action) {
  queue = queue.then(() => byId("ended").hidden && action()).catch(report);
}

/** @param {KeyboardEvent} press */
function onKey(press) {
  // Caps Lock must not turn one accepted picture into a whole case.
  const letter = press.shiftKey ? press.key.toUpperCase() : press.key.toLowerCase();
  const key = press.key.length === 1 ? letter : press.key;
  const isHeldDecision = press.repeat && "arAR".includes(key);
  if (!Object.hasOwn(ACTIONS, key) || isHeldDecision || press.ctrlKey || press.metaKey || press.altKey) return;
  press.preventDefault();
  inTurn(ACTIONS[key]);
}

try {
  await signIn();
  history.replaceState(null, "", location.pathname);
  cases = await (await send("api/cases")).json();
  addEventListener("keydown", onKey);
  for (const button of document.querySelectorAll("button")) {
    button.onclick = () => inTurn(ACTIONS[button.dataset.key ?? ""]);
  }
  inTurn(() => goTo(rows().map(stateOf).indexOf("undecided")));
} catch (error) {
  end(explain(error));
}
