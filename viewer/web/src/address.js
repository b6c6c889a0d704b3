// Keeps the moment and the selection in the address, so that a link or a reload brings them back.

import { readKey, takeToken } from "./server.js";
import { clamp, extent, update, view, watch } from "./store.js";

/** Browsers limit how often the address may change. */
const WRITE_EVERY_MS = 350;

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

function read() {
  takeToken();
  const given = new URLSearchParams(location.hash.slice(1));
  const side = given.get("side") === "B" ? view.status.sides.length - 1 : 0;
  const { start, crash, complete } = view.status.sides[side];
  const tick = Number.parseInt(given.get("tick") ?? "");
  const range = readPair(given.get("range"));
  update({
    side,
    tick: clamp(Number.isNaN(tick) ? (crash?.tick ?? start) : tick, ...extent()),
    following: Number.isNaN(tick) && !complete && !crash,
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
  });
}

function fragment() {
  const { filter, position } = view;
  const entries = [
    ["tick", view.following ? "" : String(view.tick)],
    ["side", view.side ? "B" : ""],
    ["message", view.selected?.join("-") ?? ""],
    ["range", view.range?.map(Math.round).join("-") ?? ""],
    ...filter.types.map((type) => ["type", type]),
    ["actor", filter.actor],
    ["where", filter.conditions],
    ["all", filter.all ? "1" : ""],
    ...view.plots.map((plot) => ["plot", writePlot(plot)]),
    ["map", position ? writePlot({ field: position, actor: "" }) : ""],
    ["key", readKey()],
  ];
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`.replaceAll("%2F", "/");
}

export function startAddress() {
  let timer = 0;
  const write = () => {
    timer = 0;
    history.replaceState(null, "", fragment());
  };
  read();
  write();
  addEventListener("hashchange", () => {
    read();
    write();
  });
  watch(fragment, () => (timer ||= setTimeout(write, WRITE_EVERY_MS)));
}
