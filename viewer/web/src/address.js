// Keeps the moment and the selection in the address, so that a link or a reload brings them back.

import { isAddressOf, readKey, takeToken } from "./server.js";
import { clamp, extent, isComparing, update, view, watch } from "./store.js";

/** Browsers limit how often the address may change. */
const WRITE_EVERY_MS = 350;
const SCENES = /** @type {const} */ (["map", "3d"]);
const UPS = /** @type {const} */ (["y", "z"]);

/** @param {string | null} text @returns {[number, number] | null} */
function readPair(text) {
  const pair = /^(\d{1,15})-(\d{1,15})$/.exec(text ?? "");
  return pair && [Number(pair[1]), Number(pair[2])];
}

/** @param {Plot} plot */
const writePlot = ({ field, actor }) => [field.origin, field.name, field.path, actor].map(encodeURIComponent).join("/");

/** @param {string} text @returns {Plot[]} Nothing if it is mistyped. */
function readPlot(text) {
  try {
    const [origin, name = "", path = "", actor = ""] = text.split("/").map(decodeURIComponent);
    const isKnown = origin === "message" || origin === "state" || origin === "note";
    return isKnown ? [{ field: { origin, name, path }, actor }] : [];
  } catch {
    return [];
  }
}

/** @param {string | null} text */
function readWhy(text) {
  const found = /^(\d{1,15})\/(.+)$/s.exec(text ?? "");
  return found && { tick: Number(found[1]), path: found[2] };
}

/** @param {string | null} text */
function readEye(text) {
  const numbers = (text ?? "").split("_").map(Number);
  return numbers.length === 6 && numbers.every(Number.isFinite) ? numbers : null;
}

/** @param {string} fragment */
function read(fragment) {
  const given = new URLSearchParams(fragment.slice(1));
  const side = given.get("side") === "B" ? view.status.sides.length - 1 : 0;
  const { start, crash, complete } = view.status.sides[side];
  const tick = Number.parseInt(given.get("tick") ?? "");
  const range = readPair(given.get("range"));
  const following = Number.isNaN(tick) && !complete && !crash;
  update({
    visits: view.visits + 1,
    playing: false,
    side,
    tick: clamp(Number.isNaN(tick) ? (crash?.tick ?? start) : tick, ...extent()),
    following,
    isUnplaced: Number.isNaN(tick) && !following && isComparing(),
    range: range && range[0] < range[1] ? range : null,
    selected: readPair(given.get("message")),
    filter: {
      types: given.getAll("type"),
      actor: given.get("actor") ?? "",
      conditions: given.get("where") ?? "",
      all: given.has("all"),
    },
    plots: given.getAll("plot").flatMap(readPlot),
    position: readPlot(given.get("map") ?? "")[0]?.field ?? null,
    find: given.get("find") ?? "",
    why: readWhy(given.get("why")),
    scene: SCENES.find((scene) => scene === given.get("scene")) ?? (given.has("map") ? "map" : null),
    isWide: given.has("wide"),
    hiddenLayers: given.getAll("hide"),
    up: UPS.find((up) => up === given.get("up")) ?? null,
    eye: readEye(given.get("eye")),
  });
}

function fragment() {
  const { filter, position } = view;
  const entries = [
    ["tick", view.following || view.isUnplaced ? "" : String(view.tick)],
    ["side", view.side ? "B" : ""],
    ["message", view.selected?.join("-") ?? ""],
    ["range", view.range?.map(Math.round).join("-") ?? ""],
    ...filter.types.map((type) => ["type", type]),
    ["actor", filter.actor],
    ["where", filter.conditions],
    ["all", filter.all ? "1" : ""],
    ...view.plots.map((plot) => ["plot", writePlot(plot)]),
    ["map", position ? writePlot({ field: position, actor: "" }) : ""],
    ["find", view.find],
    ["why", view.why ? `${view.why.tick}/${view.why.path}` : ""],
    ["scene", view.scene ?? ""],
    ["wide", view.isWide ? "1" : ""],
    ...view.hiddenLayers.map((layer) => ["hide", layer]),
    ["up", view.up ?? ""],
    ["eye", view.eye?.join("_") ?? ""],
    ["key", readKey()],
  ];
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`.replaceAll("%2F", "/");
}

export function startAddress() {
  let timer = 0;
  let written = "";
  const write = () => {
    history.replaceState(null, "", fragment());
    written = location.hash;
  };
  const writeLater = () => {
    timer = 0;
    // Otherwise the user has just pasted a link, which is yet to be read.
    if (location.hash === written) write();
  };
  read(isAddressOf(view.status.sides.map(({ id }) => id).join()) ? location.hash : "");
  write();
  addEventListener("hashchange", () => {
    // A link with another token is to another server.
    if (takeToken()) return location.reload();
    read(location.hash);
    write();
  });
  watch(fragment, () => (timer ||= setTimeout(writeLater, WRITE_EVERY_MS)));
}
