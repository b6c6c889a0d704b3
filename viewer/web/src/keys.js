// Binds keys and buttons to actions, and lists the keys.

import { actions } from "./actions.js";
import { byId, make } from "./dom.js";
import { report } from "./errors.js";

/** @type {[meaning: string, actionOfKey: Record<string, string>][]} */
const KEYS = [
  ["Play or pause", { Space: "play" }],
  ["One tick back or on", { "←": "stepBack", "→": "stepOn" }],
  ["One second back or on", { "Shift+←": "secondBack", "Shift+→": "secondOn" }],
  ["To the start or end", { Home: "toStart", End: "toEnd" }],
  ["Slower or faster", { "[": "slower", "]": "faster" }],
  ["Go to a tick, time or tag", { G: "goTo" }],
  ["Zoom to fit, in or out", { 0: "zoomToFit", "+": "zoomIn", "-": "zoomOut" }],
  ["Next or previous tag", { T: "nextTag", "Shift+T": "previousTag" }],
  ["Search the messages or the state", { "/": "filter" }],
  ["Next or previous match", { N: "nextMatch", "Shift+N": "previousMatch" }],
  ["Select the message's cause", { C: "cause" }],
  ["Select nothing", { Escape: "deselect" }],
  [
    "First, next or previous difference",
    { 1: "firstDifference", D: "nextDifference", "Shift+D": "previousDifference" },
  ],
  ["Show the other recording", { B: "otherSide" }],
  ["Widen the map or the 3D view", { W: "widen" }],
  ["Tag, or save a clip", { M: "mark" }],
  ["Follow a growing file", { F: "follow" }],
  ["These keys", { "?": "help" }],
];
const ACTION_OF_KEY = new Map(KEYS.flatMap(([, keys]) => Object.entries(keys)));
const ACTION_OF_LIST_KEY = new Map([
  ["ArrowUp", "previousMessage"],
  ["ArrowDown", "nextMessage"],
]);
const KEY_NAMES = new Map([
  [" ", "Space"],
  ["ArrowLeft", "←"],
  ["ArrowRight", "→"],
  ["=", "+"],
]);

/** @param {string} name */
const act = (name) => Promise.resolve(actions[name]()).catch(report);

/** @param {KeyboardEvent} event */
function actionOf({ key, shiftKey, target }) {
  const name = KEY_NAMES.get(key) ?? (key.length === 1 ? key.toUpperCase() : key);
  const inList = target === byId("list") ? ACTION_OF_LIST_KEY.get(key) : undefined;
  return inList ?? (shiftKey ? ACTION_OF_KEY.get(`Shift+${name}`) : undefined) ?? ACTION_OF_KEY.get(name);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target, key } = event;
  if (!(target instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  if (target.matches("input, select")) {
    if (key === "Escape") target.blur();
    return;
  }
  const action = actionOf(event);
  if (!action || (key === " " && target.matches("button, summary"))) return;
  event.preventDefault();
  act(action);
}

/** @param {MouseEvent} event */
function onClick({ target, detail }) {
  const button = target instanceof Element ? target.closest("button") : null;
  // After a click with the mouse, Space should play and not press the button again.
  if (detail > 0) button?.blur();
  if (button?.dataset.action) act(button.dataset.action);
}

export function startKeys() {
  addEventListener("keydown", onKey);
  addEventListener("click", onClick);
  // Likewise after choosing from a menu with the mouse.
  for (const menu of document.querySelectorAll("select")) {
    let isByPointer = false;
    menu.addEventListener("pointerdown", () => (isByPointer = true));
    menu.addEventListener("blur", () => (isByPointer = false));
    menu.addEventListener("change", () => isByPointer && menu.blur());
  }
  for (const [meaning, keys] of KEYS) {
    byId("keys").append(
      make("dt", {}, ...Object.keys(keys).map((key) => make("kbd", {}, key))),
      make("dd", {}, meaning),
    );
  }
}
