// Unpacks a page of one file, and follows paths into its values as the server does.

import { byId } from "./dom.js";

const CHILDREN_AT_FIRST = 50;
const MAX_NODES = 5000;
const LONGEST_TEXT = 160;

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
}

const packed = new Blob([bytesOf(byId("packed", "script").text)]).stream();
/** @type {StoredPage} */
export const stored = await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json();

/** As `composed` in values.rs. @param {StoredValue} container */
function composed({ s: sort, c: inside = [] }) {
  const item = (/** @type {string} */ name, /** @type {string} */ text) => (sort === "l" ? text : `${name}: ${text}`);
  const items = inside.slice(0, LONGEST_TEXT).map(([name, index]) => item(name, stored.values[index].t));
  const whole = sort === "l" ? `[${items.join(", ")}]` : `{${items.join(", ")}}`;
  const letters = whole.length > LONGEST_TEXT ? [...whole.slice(0, 2 * LONGEST_TEXT + 2)] : [];
  return letters.length > LONGEST_TEXT ? `${letters.slice(0, LONGEST_TEXT).join("")}...` : whole;
}

// What is inside a value comes before it.
for (const value of stored.values) {
  value.t ??= composed(value);
  if ("ifd".includes(value.s)) value.n ??= value.t;
}

/** @param {string} path @param {string} step */
export const join = (path, step) => (path && step ? `${path}.${step}` : path || step);

/** @param {StoredValue | undefined} value */
export const children = (value) =>
  (value?.c ?? []).map(([name, index, step]) => ({ name, step: step ?? name, value: stored.values[index] }));

/** @param {StoredValue | undefined} value @param {string} name */
const childNamed = (value, name) => stored.values[value?.c?.find((child) => child[0] === name)?.[1] ?? -1];

/** Each way to part a path at a dot, the shortest first step first. @param {string} path */
function splits(path) {
  const dots = [...path.matchAll(/\\.|\./g)].filter(([found]) => found === ".").map(({ index }) => index);
  return [...dots, path.length].map((dot) => [path.slice(0, dot), path.slice(dot + 1)]);
}

/** The child that a path begins with. A name may hold plain dots. @param {StoredValue} value @param {string} path */
export function stepInto(value, path) {
  const named = (/** @type {StoredValue} */ parent, /** @type {string} */ step) =>
    childNamed(parent, step.replace(/\\([.\\])/g, "$1"));
  const found = splits(path)
    .map(([step, rest]) => ({ step, rest, child: named(value, step) }))
    .filter(({ child }) => child);
  return found.find(({ child, rest }) => splits(rest).some(([step]) => named(child, step))) ?? found.at(-1);
}

/** All that a path leads to, with `*` for any item. @param {StoredValue} value @param {string} path @returns {StoredValue[]} */
export function branches(value, path) {
  if (!path) return [value];
  if (`${path}.`.startsWith("*.")) return children(value).flatMap((child) => branches(child.value, path.slice(2)));
  const next = stepInto(value, path);
  return next ? branches(next.child, next.rest) : [];
}

/** @param {StoredValue | undefined} value */
export function numberOf(value) {
  if (value?.n === undefined) return null;
  const number = Number(value.n.replace("inf", "Infinity"));
  return value.s === "f" ? Math.fround(number) : number;
}

/** @param {StoredValue | undefined} value */
export const textOf = (value) => value?.t ?? "nothing";

/**
 * The rows of a tree, as tree.rs makes them. Equal values are one object, so they differ where they are not.
 * @param {(StoredValue | undefined)[]} roots A value, what it was before, and what it is in the other recording.
 * @param {Unfolding} unfolding
 * @param {number} openDepth
 */
export function treeOf(roots, { shown: unfolded, find }, openDepth) {
  /** @type {TreeNode[]} */
  const nodes = [];

  /** @param {(StoredValue | undefined)[]} versions @param {string} key @param {string} path @param {number} depth */
  function add(versions, key, path, depth) {
    const [value] = versions;
    const count = value?.c?.length ?? 0;
    const startsOpen = depth < openDepth && !path.startsWith("aa.");
    const shown = Math.min(
      count,
      Object.hasOwn(unfolded, path) ? unfolded[path] : Number(startsOpen) * CHILDREN_AT_FIRST,
    );
    const [before, other] = [1, 2].map((index) =>
      roots[index] && versions[index] !== value ? textOf(versions[index]) : null,
    );
    const is_number = numberOf(value) !== null;
    nodes.push({ depth, key, path, text: textOf(value), is_number, children: count, shown, before, other });
    if (shown > 0) addChildren(versions, path, depth + 1, shown);
  }

  /** @param {(StoredValue | undefined)[]} versions @param {string} path @param {number} depth @param {number} limit */
  function addChildren(versions, path, depth, limit) {
    const wanted = depth === 1 ? find.toLowerCase() : "";
    versions.forEach((version, index) => {
      const found = children(version).filter(({ name }) => name.toLowerCase().includes(wanted));
      for (const { name, step, value } of found.slice(0, wanted ? Math.max(limit, CHILDREN_AT_FIRST) : limit)) {
        const below = versions.map((parent, at) => (at === index ? value : childNamed(parent, name)));
        if (nodes.length < MAX_NODES && !below.slice(0, index).some(Boolean)) add(below, name, join(path, step), depth);
      }
    });
  }

  if (roots[0] && !roots[0].c) add(roots, "value", "", 0);
  else addChildren(roots, "", 0, MAX_NODES);
  return nodes;
}
