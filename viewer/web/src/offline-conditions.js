// The conditions of compare/src/conditions.rs, for a page of one file. A test holds the two against each other.

import { children, join, numberOf, stepInto } from "./offline-values.js";

const OPERATOR = /^[^"]*?(==|!=|<=|>=|=|<|>|~)/;
const FLOAT = /^[+-]?(inf|infinity|nan|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)$/;

/** @param {string} text @returns {Condition} */
function parseOne(text) {
  const [head, operator] = OPERATOR.exec(text) ?? ["", "~"];
  const given = text.slice(head.length).trim();
  const isQuoted = given.startsWith('"');
  const quoted = JSON.stringify(text);
  if (!given) throw new Error(`${quoted} has no value; write it like damage > 20`);
  if (OPERATOR.test(given) || (!isQuoted && given.includes("||")))
    throw new Error(`${quoted} has a second operator; put a comma between conditions, or quotes around a text`);
  if (operator !== "~" && !isQuoted && /[([{]/.test(given))
    throw new Error(`${quoted} compares with a whole list or variant; name what is inside it, as in pos.0 = 2`);
  const wanted = given.replace(/^"+|"+$/g, "").toLowerCase();
  return {
    path: head.slice(0, -operator.length).trim(),
    operator,
    wanted,
    float: FLOAT.test(wanted) ? Number(wanted.replace(/inf.*/, "Infinity")) : null,
    integer: /^[+-]?\d+$/.test(wanted) ? BigInt(wanted) : null,
  };
}

/** @param {string} text */
export function parseConditions(text) {
  if (text.split('"').some((piece, index) => index % 2 === 0 && /\d,\d/.test(piece)))
    throw new Error(`${JSON.stringify(text)} has a comma between digits; write 0.5 or 1000`);
  const pieces = text.match(/("[^"]*"?|[^,"])+/g) ?? [];
  return pieces
    .map((piece) => piece.trim())
    .filter(Boolean)
    .map(parseOne);
}

/** @template {number | bigint | string} T @param {T} a @param {T} b */
const compare = (a, b) => (a < b ? -1 : a > b ? 1 : a === b ? 0 : NaN);

/** @param {StoredValue} value */
const keyOf = (value) => (value.k ?? value.t).toLowerCase();

/** NaN where neither comes first. @param {Condition} condition @param {StoredValue} value */
function order({ wanted, float, integer }, value) {
  const found = numberOf(value);
  if (value.s === "i" && integer !== null) return compare(BigInt(value.n ?? 0), integer);
  if (found !== null && float !== null) {
    if (Number.isNaN(found)) return Number.isNaN(float) ? 0 : NaN;
    return compare(found, value.s === "f" ? Math.fround(float) : float);
  }
  if (value.s === "n" && wanted === "null") return 0;
  if (value.s === "t" && value.c?.[0][0].toLowerCase() === wanted) return 0;
  const byText = compare(keyOf(value), wanted);
  return byText === 0 || (float === null && !"ifd".includes(value.s)) ? byText : NaN;
}

/** The text of a large value is cut short, so what is inside is searched too. @param {StoredValue} value @param {string} text @returns {boolean} */
const contains = (value, text) =>
  keyOf(value).includes(text) || children(value).some((child) => contains(child.value, text));

/** @param {Condition} condition @param {StoredValue} value */
function passes(condition, value) {
  const { operator, wanted } = condition;
  if (operator === "~") return contains(value, wanted);
  const sign = order(condition, value);
  return { "!=": sign !== 0, "<": sign < 0, "<=": sign <= 0, ">": sign > 0, ">=": sign >= 0 }[operator] ?? sign === 0;
}

/** Whether a value is of a sort that could ever meet a condition. @param {Condition} condition @param {StoredValue} value */
export function fits({ operator, wanted, float }, { s: sort }) {
  if (operator === "~") return true;
  if ("lc".includes(sort)) return false;
  return float !== null || (sort === "b" ? ["true", "false"].includes(wanted) : !"ifd".includes(sort));
}

/**
 * The values that meet some conditions, or null if they do not hold. Those below one `*` are about the same item.
 * @param {Condition[]} conditions
 * @param {StoredValue} value
 * @returns {[path: string, value: StoredValue][] | null}
 */
export function witnesses(conditions, value, at = "") {
  /** @type {[string, StoredValue][]} */
  const found = [];
  /** @type {Condition[]} */
  const ofAnyItem = [];
  /** @type {Map<string, { child: StoredValue, below: Condition[] }>} */
  const byChild = new Map();
  for (const condition of conditions) {
    const { path } = condition;
    if (!path) {
      if (!passes(condition, value)) return null;
      found[0] = [at, value];
    } else if (`${path}.`.startsWith("*.")) {
      ofAnyItem.push({ ...condition, path: path.slice(2) });
    } else {
      const next = stepInto(value, path);
      if (!next) return null;
      const below = [...(byChild.get(next.step)?.below ?? []), { ...condition, path: next.rest }];
      byChild.set(next.step, { child: next.child, below });
    }
  }
  for (const [step, { child, below }] of byChild) {
    const inside = witnesses(below, child, join(at, step));
    if (!inside) return null;
    found.push(...inside);
  }
  if (ofAnyItem.length === 0) return found;
  const items = children(value).flatMap((item) => witnesses(ofAnyItem, item.value, join(at, item.step)) ?? []);
  return items.length > 0 ? [...found, ...items] : null;
}
