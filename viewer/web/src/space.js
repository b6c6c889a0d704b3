// The 3D view: the shapes that the game draws at the cursor, among the actors and their trails.

import { coalesced, get } from "./api.js";
import { channels, palette, paletteOfSide, shortNumber } from "./canvas.js";
import { byId, closeOnPressOutside, keyedChildren, make, say, span } from "./dom.js";
import { explain } from "./errors.js";
import { Tracing } from "./space-lines.js";
import { isComparing, knownOfTick, ofSide, toggleActor, update, view, watch } from "./store.js";
import { onWhereabouts, positionField, whereabouts } from "./whereabouts.js";

/** The layer of the map's positions and trails. */
const ACTORS = "actors and trails";
const MAX_NAMED = 40;
const FADED = 0.25;
const CLICK_PIXELS = 4;
const HEADS_ACROSS = 40;
/** While the view is hidden, the game is asked for shapes only once the cursor has come to rest. */
const REST_MS = 200;

const overlay = byId("space-overlay", "canvas");
const upChoice = byId("space-up", "select");
/** @type {Answers["shapes"][]} */
let sketches = [];
/** In the order in which they were first seen, so that each keeps its colour. */
const layers = [ACTORS];
/** @type {import("./space-stage.js").Stage | null} */
let stage = null;
/** @type {"y" | "z" | null} */
let likelyUp = null;
let widestSpan = 0;
let hasSeenShapes = false;
let isAllFlat = true;

const isShown = () => view.scene === "3d" || (hasSeenShapes && (!view.scene || !positionField()));
const up = () => view.up ?? likelyUp ?? "z";

/** @param {string} layer */
function paletteOfLayer(layer) {
  if (!layers.includes(layer)) layers.push(layer);
  return palette(layers.indexOf(layer));
}

/** In a comparison, the colour says whose it is. What is about other actors than the listed one fades. */
function painter(/** @type {number} */ side) {
  const background = channels("panel");
  return (/** @type {string} */ layer, /** @type {string} */ actor, /** @type {number[] | null} */ own) => {
    const name = paletteOfLayer(layer);
    const full = isComparing() ? channels(paletteOfSide(side)) : (own?.map((byte) => byte / 255) ?? channels(name));
    const isFaded = view.filter.actor && actor && actor !== view.filter.actor;
    const color = isFaded ? full.map((level, index) => level * FADED + background[index] * (1 - FADED)) : full;
    return { color, textColour: isFaded ? "muted" : isComparing() ? paletteOfSide(side) : "text" };
  };
}

/** @param {number} side @returns {Figure[]} */
function figuresOf(side) {
  const paint = painter(side);
  const { origins = [], shapes = [] } = sketches[side] ?? {};
  const drawn = shapes.map(([index, kind, coordinates, radius, text, actor, own]) => {
    const origin = origins[index];
    const { color, textColour } = paint(origin.layer, actor, own);
    return {
      side,
      origin,
      layer: origin.layer,
      isFlat: origin.is_flat,
      kind,
      coordinates,
      radius,
      text,
      actor,
      color,
      textColour,
    };
  });
  const trails = whereabouts.maps[side]?.trails ?? [];
  const hasNames = side === view.side && trails.filter(({ is_named }) => is_named).length <= MAX_NAMED;
  const actors = trails.map(({ actor, is_named, is_item, points }) => ({
    side,
    origin: null,
    layer: ACTORS,
    isFlat: points[0].length < 3,
    kind: "actor",
    coordinates: points.flatMap(([x, y, z = 0]) => [x, y, z]),
    radius: 0,
    text: hasNames && is_named ? actor : "",
    actor: is_item ? "" : actor,
    ...paint(ACTORS, actor, null),
  }));
  return [...actors, ...drawn];
}

/** What both runs have is drawn once, in grey, so that the rest stands out. @param {Figure[][]} sides */
function mergeAlike(sides) {
  if (sides.length < 2) return sides;
  const keyOf = (/** @type {Figure} */ { layer, kind, coordinates, radius, origin, text }) =>
    [layer, kind, coordinates, radius, origin && text].join();
  const keys = sides.map((figures) => figures.map(keyOf));
  const known = keys.map((own) => new Set(own));
  const grey = { color: channels("muted"), textColour: "text" };
  return sides.map((figures, side) =>
    figures.flatMap((figure, index) => {
      if (!known[1 - side].has(keys[side][index])) return [figure];
      return side === view.side ? [{ ...figure, ...grey }] : [];
    }),
  );
}

/** The ground is likely the plane across which things spread most. @param {Figure[]} figures */
function survey(figures) {
  const [low, high] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  for (const { coordinates } of figures) {
    for (let index = 0; index < coordinates.length; index++) {
      low[index % 3] = Math.min(low[index % 3], coordinates[index]);
      high[index % 3] = Math.max(high[index % 3], coordinates[index]);
    }
  }
  const [x, y, z] = low.map((least, axis) => Math.max(0, high[axis] - least));
  widestSpan = Math.max(widestSpan, x, y, z);
  // Flat shapes say nothing of which way is up in a world that turns out to have depth.
  if (isAllFlat && z > 0) likelyUp = null;
  isAllFlat &&= z === 0;
  if (y + z > 0) likelyUp ??= z > y ? "y" : "z";
}

const showLayers = keyedChildren(byId("layer-list"), (/** @type {string} */ layer) => {
  const onchange = () => {
    const others = view.hiddenLayers.filter((other) => other !== layer);
    update({ hiddenLayers: others.length < view.hiddenLayers.length ? others : [...others, layer] });
  };
  const [box, count, swatch] = [make("input", { type: "checkbox", onchange }), span("", "muted"), span("●")];
  swatch.style.color = `var(--${paletteOfLayer(layer)})`;
  return Object.assign(make("label", {}, box, ...(isComparing() ? [] : [swatch]), span(layer, "name"), count), {
    box,
    count,
  });
});

/** @param {Figure[]} figures */
function listLayers(figures) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { layer } of figures) counts.set(layer, (counts.get(layer) ?? 0) + 1);
  const listed = [...new Set([ACTORS, ...[...layers, ...view.hiddenLayers].sort()])].filter(
    (layer) => layer !== ACTORS || positionField(),
  );
  showLayers(listed).forEach(({ box, count }, index) => {
    box.checked = !view.hiddenLayers.includes(listed[index]);
    count.textContent = String(counts.get(listed[index]) ?? 0);
  });
}

/** @param {Figure | undefined} figure */
function describe(figure) {
  if (!figure) return null;
  const { side, origin, layer, kind, actor, coordinates, isFlat, radius, text } = figure;
  const pointAt = (/** @type {number} */ index) =>
    `(${coordinates
      .slice(index, index + (isFlat ? 2 : 3))
      .map((number) => shortNumber(number))
      .join(", ")})`;
  const where = coordinates.length > 3 && origin ? `${pointAt(0)} to ${pointAt(coordinates.length - 3)}` : pointAt(0);
  const what = origin ? [`${kind} in ${layer}`, actor && `about ${actor}`] : [actor || text || "position"];
  const lines = [
    ofSide(what.filter(Boolean).join(", "), side),
    [where, kind === "sphere" && `radius ${shortNumber(radius)}`, kind === "label" && text].filter(Boolean).join(", "),
    origin && `tick ${origin.tick}, ${origin.place}`,
  ];
  return lines.filter(Boolean).join("\n");
}

function startPicking() {
  let press = [0, 0];
  overlay.onpointerdown = ({ offsetX, offsetY }) => (press = [offsetX, offsetY]);
  overlay.onclick = ({ offsetX, offsetY }) => {
    if (Math.hypot(offsetX - press[0], offsetY - press[1]) > CLICK_PIXELS) return;
    const figure = stage?.pick(offsetX, offsetY);
    say(byId("space-picked"), describe(figure));
    if (figure?.actor) toggleActor(figure.actor);
  };
  overlay.ondblclick = () => update({ eye: null });
}

/** Three.js is large, so it is loaded only when the view is first shown. */
async function createStage() {
  const { Stage } = await import("./space-stage.js");
  try {
    return new Stage(byId("space-canvas", "canvas"), overlay, (eye) => update({ eye, up: up() }));
  } catch (cause) {
    throw new Error("this browser has no WebGL 2, which the 3D view needs; the map does without", { cause });
  }
}

let framed = "";

const draw = coalesced(
  async () => {
    if (!isShown()) return;
    const isNew = !stage;
    stage ??= await createStage();
    if (isNew) stage.place(view.eye);
    // The shapes and the trails of a tick arrive apart, and one drawing a frame does for both.
    await new Promise(requestAnimationFrame);
    const all = view.status.sides.map((_, side) => figuresOf(side));
    const shown = all.map((figures) => figures.filter(({ layer }) => !view.hiddenLayers.includes(layer)));
    survey(shown.flat());
    const frame = JSON.stringify([up(), view.hiddenLayers, whereabouts.field]);
    if (frame !== framed) stage.forgetBounds();
    framed = frame;
    stage.show(mergeAlike(shown).map((figures) => new Tracing(figures, up(), widestSpan / HEADS_ACROSS || Infinity)));
    listLayers(all[view.side]);
    const labels = isAllFlat ? ["y down", "y up"] : ["y up", "z up"];
    [...upChoice.options].forEach((option, index) => (option.label = labels[index]));
    upChoice.value = up();
    const problems = sketches.flatMap(({ problems }, side) => problems.map((text) => ofSide(text, side)));
    say(byId("space-problem"), problems.join("\n"));
    const counts = shown.map((figures) => figures.filter(({ origin }) => origin).length);
    overlay.ariaLabel = `${counts.join(" and ")} shapes at tick ${loadedTick}`;
  },
  (error) => say(byId("space-problem"), explain(error)),
);

function showScene() {
  const hasMap = Boolean(positionField());
  byId("map").hidden = !hasMap && !isShown();
  byId("map").classList.toggle("in-3d", isShown());
  byId("show-map").hidden = !hasMap;
  byId("show-map").ariaPressed = String(!isShown());
  byId("show-space").ariaPressed = String(isShown());
  byId("widen").ariaPressed = String(view.isWide);
  byId("scene").classList.toggle("wide", view.isWide && !byId("map").hidden);
}

let loadedTick = 0;

const load = coalesced(
  async () => {
    const { tick, status } = view;
    const none = { origins: [], shapes: [], problems: [] };
    sketches = await Promise.all(
      status.sides.map((it, side) => (it.may_have_shapes ? get("shapes", { side, tick }) : none)),
    );
    loadedTick = tick;
    hasSeenShapes ||= sketches.some(({ shapes }) => shapes.length > 0);
    showScene();
    draw();
  },
  (error) => {
    sketches = [{ origins: [], shapes: [], problems: [explain(error)] }];
    draw();
  },
);

export function startSpace() {
  closeOnPressOutside(byId("layers", "details"));
  startPicking();
  upChoice.onchange = () => update({ up: upChoice.value === "y" ? "y" : "z", eye: null });
  onWhereabouts(draw);
  let timer = 0;
  watch(
    () => [view.tick, knownOfTick(), view.scene, view.status.sides.map(({ may_have_shapes }) => may_have_shapes)],
    () => {
      clearTimeout(timer);
      say(byId("space-picked"), null);
      if (isShown()) load();
      else if (!view.scene) timer = setTimeout(load, REST_MS);
    },
  );
  watch(() => [view.scene, view.isWide, positionField()], showScene);
  watch(() => [view.isDark, view.filter.actor, view.hiddenLayers, view.up, view.side], draw);
  watch(
    () => view.eye,
    () => {
      if (!view.eye) stage?.forgetBounds();
      stage?.place(view.eye);
      draw();
    },
  );
  new ResizeObserver(() => stage?.draw()).observe(overlay);
}
