// What the user is looking at. Panels change it and watch it, and know nothing of each other.

/** @type {View} */
export const view = {
  status: { version: -1, sides: [], comparison: null, frame_problem: null },
  side: 0,
  tick: 0,
  isUnplaced: false,
  visits: 0,
  range: null,
  width: 1,
  filter: { types: [], actor: "", conditions: "", all: false },
  selected: null,
  plots: [],
  position: null,
  find: "",
  why: null,
  scene: null,
  isWide: false,
  hiddenLayers: [],
  up: null,
  eye: null,
  playing: false,
  speed: 1,
  following: false,
  isDark: false,
};

/** @type {(() => void)[]} */
const watchers = [];
let isScheduled = false;
let refreshes = 0;

/** @param {Partial<View>} change */
export function update(change) {
  Object.assign(view, change);
  if (isScheduled) return;
  isScheduled = true;
  queueMicrotask(() => {
    isScheduled = false;
    watchers.forEach((watcher) => watcher());
  });
}

/** Has every watcher react again, since the server may have missed its questions. */
export function refreshAll() {
  refreshes += 1;
  update({});
}

/** Calls `react` now, and whenever what `select` gives has changed. @param {() => unknown} select @param {() => unknown} react */
export function watch(select, react) {
  /** @type {string | undefined} */
  let seen;
  const check = () => {
    const selected = JSON.stringify([refreshes, select()]);
    if (selected === seen) return;
    seen = selected;
    react();
  };
  watchers.push(check);
  check();
}

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** The recording that the panels show. */
export const side = () => view.status.sides[view.side];

export const isComparing = () => view.status.sides.length > 1;

/** Says in a comparison which recording a text is about. @param {string} text @param {number} index */
export const ofSide = (text, index) => (isComparing() ? `${"AB"[index]}: ${text}` : text);

/** The first and last tick of all recordings. @returns {[number, number]} */
export function extent() {
  const { sides } = view.status;
  return [Math.min(...sides.map(({ start }) => start)), Math.max(...sides.map(({ end }) => end))];
}

/** Changes whenever more becomes known of a tick. */
export const knownOfTick = (tick = view.tick) =>
  view.status.sides.map(({ settled, end }) => [Math.min(settled, tick + 1), Math.min(end, tick + 1)]);

/** @param {number} tick */
export const goTo = (tick) =>
  update({ tick: clamp(Math.round(tick), ...extent()), following: false, isUnplaced: false });

/** @param {number} tick */
export function stopAt(tick) {
  goTo(tick);
  update({ playing: false });
}

/** @param {Place} place */
export function select(place) {
  stopAt(place[0]);
  update({ selected: place });
}

/** @param {Partial<Filter>} change */
export const filterBy = (change) => update({ filter: { ...view.filter, ...change } });

/** Lists an actor's messages, or all again if it is the one that is listed. @param {string} actor */
export const toggleActor = (actor) => filterBy({ actor: actor === view.filter.actor ? "" : actor });

/** @param {string} type */
export function toggleType(type) {
  const { types } = view.filter;
  filterBy({ types: types.includes(type) ? types.filter((other) => other !== type) : [...types, type] });
}

/** @param {Plot} plot */
export function togglePlot(plot) {
  const others = view.plots.filter((other) => !same(other, plot));
  update({ plots: others.length < view.plots.length ? others : [...others, plot] });
}

/** Each message type of any recording, with its count in the one that is shown. @returns {[string, number][]} */
export function messageTypes() {
  const counts = new Map(side().types);
  const names = new Set(view.status.sides.flatMap(({ types }) => types.map(([name]) => name)));
  const isBus = (/** @type {string} */ name) => Number(name.startsWith("aa."));
  const listed = [...names].filter((name) => view.filter.all || !isBus(name) || view.filter.types.includes(name));
  return listed.sort((a, b) => isBus(a) - isBus(b) || a.localeCompare(b)).map((name) => [name, counts.get(name) ?? 0]);
}
