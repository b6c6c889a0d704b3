// Answers the questions about the state from a page of one file.

import { fits, parseConditions, witnesses } from "./offline-conditions.js";
import { branches, children, join, stored, textOf, treeOf } from "./offline-values.js";

const LISTED_VALUES = 3;
const PRIVATE = '"[private]"';

/** How many ticks later than the page's a side's own are. @param {number} side */
export const shiftOf = (side) => (side ? (stored.status.comparison?.lining?.shift ?? 0) : 0);

/** The states up to a tick. @param {number} side @param {number} tick */
const statesUntil = (side, tick) => stored.sides[side]?.states.filter(([at]) => at <= tick) ?? [];

/** @param {number} side */
const hasEveryTick = (side) => stored.status.sides[side].has_every_state;

/** @param {{ side: number, tick: number, unfolding: Unfolding }} question @returns {Answers["state"]} */
export function stateTree({ side, tick, unfolding }) {
  const [now, before] = statesUntil(side, tick).reverse();
  const inOther = now?.[0] + shiftOf(1 - side) - shiftOf(side);
  const other = stored.sides[1 - side]?.states.find(([at]) => at === inOther);
  const nodes = treeOf(
    [now, before, other].map((state) => state && stored.values[state[1]]),
    unfolding,
    1,
  );
  const is_simulated = now?.[0] === tick && hasEveryTick(side);
  return { tick: now?.[0] ?? null, before: before?.[0] ?? null, is_simulated, problem: null, diverged: [], nodes };
}

/** @param {{ side: number, path: string, tick: number, limit: number }} question @returns {Answers["history"]} */
export function historyOf({ side, path, tick, limit }) {
  const values = statesUntil(side, tick).map(([at, state]) => ({
    at,
    value: branches(stored.values[state], path).at(0),
  }));
  if (values.some(({ value }) => value?.t === PRIVATE)) throw new Error("it is private, so this page does not have it");
  const changes = values.slice(1).flatMap(({ at, value }, index) => {
    const earlier = values[index];
    if (earlier.value === value) return [];
    const isExact = earlier.at === at - 1;
    const [before, after] = [textOf(earlier.value), textOf(value)];
    return [
      {
        tick: isExact ? earlier.at : at,
        before,
        after,
        writer: isExact ? "" : `since tick ${earlier.at}`,
        place: null,
        links: [],
      },
    ];
  });
  const remarks = [
    "this page has only its own ticks; `view` from the game gives each change's message and source line",
  ];
  const last_keyframe = hasEveryTick(side) ? null : (values.at(-1)?.at ?? null);
  return { changes: changes.reverse().slice(0, limit), has_more: changes.length > limit, last_keyframe, remarks };
}

/** The path of an actor type may leave out the actor, and then means each. @param {StoredValue} state @param {string} path */
function spell(state, path) {
  const part = children(state).find(({ name }) => path.startsWith(`${name}.`));
  if (!part || branches(state, path).length > 0) return path;
  const each = join(`${part.name}.*`, path.slice(part.name.length + 1));
  return branches(state, each).length > 0 ? each : path;
}

/** @param {{ side: number, conditions: string }} question @returns {Answers["find"]} */
export function findStates({ side, conditions }) {
  const parsed = parseConditions(conditions);
  const unseen = new Set(parsed);
  /** @type {Match[]} */
  const matches = [];
  const states = stored.sides[side].states.filter(([tick]) => tick >= stored.status.sides[side].start);
  for (const [tick, index] of states) {
    const state = stored.values[index];
    const spelt = parsed.map((condition) => ({ ...condition, path: spell(state, condition.path) }));
    spelt.forEach((it, at) => {
      if (branches(state, it.path).some((value) => value.t !== PRIVATE && fits(it, value))) unseen.delete(parsed[at]);
    });
    const found = witnesses(spelt, state);
    const open = matches.findLast(({ until }) => until === null);
    const text = found?.slice(0, LISTED_VALUES).map(([path, value]) => `${path} = ${value.t}`);
    if (text && !open) matches.push({ tick, until: null, text: text.join(", ") });
    if (!found && open) open.until = tick;
  }
  const [stray] = unseen;
  const advice =
    stored.status.sides[side].private.length > 0 ? "check the path, which may be private" : "check the path";
  const lack =
    stray && `no state of this page has anything at "${stray.path}" that could meet its condition; ${advice}`;
  const problem = states.length === 0 ? "this page has the state of none of its ticks" : (lack ?? null);
  const remarks = hasEveryTick(side) ? [] : ["only the keyframes were searched"];
  return {
    matches,
    count: matches.length,
    progress: 1,
    is_done: true,
    is_sampled: !hasEveryTick(side),
    remarks,
    problem,
  };
}
