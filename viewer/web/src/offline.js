// Stands in for server.js in a page of one file, and answers the page's questions from what that holds.

import { tickAt } from "./clock.js";
import { explainMessage, listMessages, matcher } from "./offline-messages.js";
import { findStates, historyOf, shiftOf, stateTree } from "./offline-states.js";
import { branches, bytesOf, numberOf, stored, treeOf } from "./offline-values.js";

const POINTS_PER_TRAIL = 60;
const SECONDS = { h: 3600, m: 60, s: 1, ms: 0.001 };

export const isOffline = true;
export const readKey = () => "";
export const takeToken = () => false;
export const takeLoss = () => false;
export const signIn = async () => {};
export const isAddressOf = () => true;

/** @param {string} text */
function secondsIn(text) {
  if (/^\d+(:\d+){1,2}(\.\d*)?$/.test(text)) return text.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  const parts = [...text.matchAll(/([\d.]+)\s*(ms|h|m|s)\s*/g)];
  if (parts.length === 0 || parts.map(([whole]) => whole).join("") !== text) return NaN;
  return parts.reduce((sum, [, count, unit]) => sum + Number(count) * SECONDS[/** @type {keyof SECONDS} */ (unit)], 0);
}

/** @param {{ side: number, text: string }} question */
function position({ side, text }) {
  const { sides } = stored.status;
  const tagged = sides.flatMap(({ tags }, index) =>
    tags.filter(({ name }) => `tag:${name}` === text).map(({ tick }) => tick - shiftOf(index)),
  );
  const typed = /^(?:tick)?\s*(\d+)$/i.exec(text)?.[1];
  // The clock's times are rounded, which could put a tick's own start just before it.
  const tick = tagged.at(0) ?? Number(typed ?? Math.floor(tickAt(secondsIn(text.toLowerCase())) + 1e-3));
  if (Number.isNaN(tick))
    throw new Error(`"${text}" is no tick, time or tag of this page; write 120, 1:30, 1m30s or tag:NAME`);
  if (sides.every(({ start, end }, index) => tick + shiftOf(index) < start || tick + shiftOf(index) > end))
    throw new Error(`this page has only ticks ${sides[0].start} to ${sides[0].end}`);
  return tick + shiftOf(side);
}

/** @param {Bins} bins @param {number} tick */
function binOf({ start, step, count }, tick) {
  const bin = Math.floor((tick - start) / step);
  return bin >= 0 && bin < count ? bin : null;
}

/** @param {{ bins: Bins, types: string[] }} question @returns {Answers["timeline"]} */
function timeline({ bins, types }) {
  const sides = stored.sides.map(({ messages, states }, side) => {
    const lanes = new Map(types.map((type) => [type, Array(bins.count).fill(0)]));
    for (const { type, place } of messages) {
      const [lane, bin] = [lanes.get(type), binOf(bins, place[0] - shiftOf(side))];
      if (lane && bin !== null) lane[bin] += 1;
    }
    const hasEveryTick = states.length > 1 && states[1][0] === states[0][0] + 1;
    return { lanes: [...lanes.values()], keyframes: hasEveryTick ? [] : states.map(([tick]) => tick - shiftOf(side)) };
  });
  const differences = Array(stored.sides.length > 1 ? bins.count : 0).fill(0);
  for (const [tick, mark] of stored.differences) {
    const bin = binOf(bins, tick);
    if (bin !== null) differences[bin] = Math.max(differences[bin], mark);
  }
  return { sides, differences };
}

/** @param {Plot & { side: number, bins: Bins }} question @returns {Answers["series"]} */
function series({ side, field: { origin, name, path }, actor, bins }) {
  const { messages, states, notes } = stored.sides[side];
  const isWanted = matcher({ types: [name], actor, conditions: "", all: true });
  const values =
    origin === "message"
      ? messages.filter(isWanted).map(({ place, value }) => [place[0], value])
      : { state: states, note: notes }[origin];
  const whole = origin === "note" ? [name, path].filter(Boolean).join(".") : path;
  const all = values
    .filter(([tick]) => binOf(bins, tick) !== null)
    .flatMap(([tick, value]) => {
      const number = numberOf(branches(stored.values[value], whole).at(0));
      return number === null ? [] : [/** @type {Point} */ ([tick, number])];
    });
  const finite = all.filter(([, number]) => Number.isFinite(number));
  /** @type {Map<number | null, Point[]>} */
  const peaks = new Map();
  for (const point of finite) {
    const [low, high] = peaks.get(binOf(bins, point[0])) ?? [point, point];
    peaks.set(binOf(bins, point[0]), [point[1] < low[1] ? point : low, point[1] >= high[1] ? point : high]);
  }
  return {
    points: [...new Set([...peaks.values()].flat())].sort((a, b) => a[0] - b[0]),
    not_finite: all.filter(([, number]) => !Number.isFinite(number)).map(([tick]) => tick),
    ends: finite.length > 0 ? [finite[0], finite[finite.length - 1]] : null,
    next: null,
  };
}

/** @param {{ side: number, field: Field, tick: number, trail: number }} question @returns {Answers["map"]} */
function map({ side, field, tick, trail }) {
  const isIt = (/** @type {Field} */ { origin, name, path }) =>
    origin === field.origin && name === field.name && path === field.path;
  const all = stored.sides[side].maps[stored.status.sides[side].positions.findIndex(isIt)] ?? [];
  const [now, ...before] = all.filter(({ from }) => from <= tick).reverse();
  if (!now) return { tick, trails: [], is_partial: false, is_cut: false };
  const trails = now.trails.map((trail) => ({ ...trail, points: [...trail.points] }));
  const byActor = new Map(trails.map((trail) => [trail.actor, trail]));
  const recent = before.filter(({ from }) => from >= tick - trail);
  const every = Math.ceil(recent.length / POINTS_PER_TRAIL);
  for (const earlier of recent.filter((_, index) => index % every === 0)) {
    earlier.trails.forEach(({ actor, points }) => byActor.get(actor)?.points.push(...points));
  }
  // A map is stored only where it changes, so one that is not a keyframe's holds for each tick that was looked at.
  const looked = tick - ((tick - all[0].from) % now.every);
  const isKeyframe = field.origin === "state" && !stored.status.sides[side].simulated;
  return { ...now, tick: isKeyframe ? now.tick : Math.max(looked, now.from), trails };
}

/** @param {{ side: number, tick: number }} question @returns {Answers["shapes"]} */
function shapes({ side, tick }) {
  /** @type {Answers["shapes"]} */
  const all = { origins: [], shapes: [], problems: [] };
  for (const [drawnAt, { origins, shapes, problems }] of stored.sides[side].sketches) {
    const lasts = origins.map((origin) => drawnAt <= tick && tick < origin.tick + origin.ticks);
    if (drawnAt === tick) all.problems.push(...problems);
    if (!lasts.includes(true)) continue;
    for (const [origin, ...rest] of shapes) if (lasts[origin]) all.shapes.push([all.origins.length + origin, ...rest]);
    all.origins.push(...origins);
  }
  return all;
}

/** The nearest other tick in which messages differ, or in which the state begins to. @param {{ tick: number, backwards: boolean }} question */
function nextDifference({ tick, backwards }) {
  const { differences } = stored;
  const stops = differences.filter(([at, mark], index) => mark === 2 || differences[index - 1]?.[0] !== at - 1);
  return (backwards ? stops.findLast(([at]) => at < tick) : stops.find(([at]) => at > tick))?.[0] ?? null;
}

/** @param {{ side: number, tick: number, unfolding: Unfolding }} question */
function notes({ side, tick, unfolding }) {
  const found = stored.sides[side].notes.find(([at]) => at === tick);
  return found ? treeOf([stored.values[found[1]]], unfolding, 2) : [];
}

/** @param {string | undefined} base64 @param {string} type */
const picture = (base64, type) => new Blob([bytesOf(base64 ?? "")], { type });

/** @type {Record<string, (question: any) => unknown>} */
const ROUTES = {
  status: ({ known }) => (known === null ? stored.status : null),
  position,
  timeline,
  messages: listMessages,
  message: explainMessage,
  state: stateTree,
  history: historyOf,
  find: findStates,
  notes,
  series,
  map,
  shapes,
  differences: ({ tick }) => stored.differences.find(([at]) => at === tick)?.[2] ?? [],
  "next-difference": nextDifference,
  frame: ({ tick }) => picture(stored.frames.find(([at]) => at === tick)?.[1], "image/jpeg"),
  screenshot: ({ side, tick, name }) =>
    picture(stored.sides[side].screenshots.find((shot) => shot.tick === tick && shot.name === name)?.png, "image/png"),
};

/** @param {string} url */
export async function send(url) {
  const [, route, question] = /^api\/(.*)\?q=(.*)$/.exec(url) ?? [];
  const answer = ROUTES[route](JSON.parse(decodeURIComponent(question)));
  return answer instanceof Blob ? new Response(answer) : Response.json(answer);
}
