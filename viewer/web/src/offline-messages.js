// Answers the questions about messages from a page of one file.

import { parseConditions, witnesses } from "./offline-conditions.js";
import { stored, treeOf } from "./offline-values.js";

const MAX_SPAWNS = 4;
const MAX_RELATIVES = 100;

/** @param {StoredMessage} message @returns {Row} */
const rowOf = ({ place, seq, type, actor, sender, input, value }) => ({
  place,
  seq,
  type,
  actor,
  sender,
  input,
  text: stored.values[value].t,
});

/** That of the first message at or after a place. @param {StoredMessage[]} messages @param {Place} place */
function indexOf(messages, [tick, offset]) {
  let [low, high] = [0, messages.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const { place } = messages[middle];
    if ((place[0] - tick || place[1] - offset) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {Filter} filter */
export function matcher({ types, actor, conditions, all }) {
  const parsed = parseConditions(conditions);
  return (/** @type {StoredMessage} */ message) =>
    (types.length > 0 ? types.includes(message.type) : all || !message.type.startsWith("aa.")) &&
    (!actor || message.actor === actor || message.id === actor) &&
    witnesses(parsed, stored.values[message.value]) !== null;
}

/** @param {{ side: number, filter: Filter, from: Place, backwards: boolean, limit: number }} question @returns {Answers["messages"]} */
export function listMessages({ side, filter, from, backwards, limit }) {
  const [{ messages }, matches] = [stored.sides[side], matcher(filter)];
  const rows = [];
  let index = indexOf(messages, from) - Number(backwards);
  for (; messages[index] && rows.length < limit; index += backwards ? -1 : 1) {
    if (matches(messages[index])) rows.push(rowOf(messages[index]));
  }
  const next = messages[index] ? messages[index + Number(backwards)].place : null;
  return { rows: backwards ? rows.reverse() : rows, next };
}

/** What an actor does on the tick alone goes on from its spawning. @param {StoredMessage[]} messages @param {StoredMessage} message */
function causesOf(messages, message) {
  const causes = [];
  for (let spawns = 0; message.cause !== null;) {
    const { cause, spawning } = message;
    causes.push((message = messages[cause]));
    if (spawning !== null && spawns++ < MAX_SPAWNS) causes.push((message = messages[spawning]));
  }
  return causes;
}

/** @param {{ side: number, place: Place, unfolding: Unfolding }} question @returns {Answers["message"]} */
export function explainMessage({ side, place, unfolding }) {
  const { messages } = stored.sides[side];
  const index = indexOf(messages, place);
  const message = messages[index];
  if (String(message?.place) !== String(place))
    throw new Error(`tick ${place[0]} has no such message; choose one from the list`);
  const effects = messages.slice(index, indexOf(messages, [place[0] + 1, 0])).filter(({ cause }) => cause === index);
  return {
    message: rowOf(message),
    fields: treeOf([stored.values[message.value]], unfolding, 2),
    causes: causesOf(messages, message).slice(0, MAX_RELATIVES).map(rowOf),
    effects: effects.slice(0, MAX_RELATIVES).map(rowOf),
    effect_count: effects.length,
  };
}
