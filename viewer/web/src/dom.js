// Builds elements. Strings only ever become text nodes, so nothing from a recording can be markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[NoInfer<Tag>]>} properties
 * @param {(Node | string)[]} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} text @param {string} className */
export const span = (text, className = "") => make("span", { className }, text);

/**
 * @template {keyof HTMLElementTagNameMap} [Tag="div"]
 * @param {string} id
 * @param {Tag} [tag]
 */
export function byId(id, tag) {
  const element = document.getElementById(id);
  if (!element || (tag && element.localName !== tag)) throw new Error(`the page has no ${tag ?? "element"} #${id}`);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** Shows an element only if it has something to say. @param {HTMLElement} element @param {string | null} text */
export function say(element, text) {
  element.hidden = !text;
  element.textContent = text;
}

/**
 * Keeps one child for each item. A child whose key stays is left in place, and so keeps its focus and clicks.
 * @template Item
 * @template {HTMLElement} Child
 * @param {HTMLElement} parent
 * @param {(item: Item) => Child} create
 * @param {(item: Item) => unknown} keyOf
 * @returns {(items: Item[]) => Child[]}
 */
export function keyedChildren(parent, create, keyOf = (item) => item) {
  /** @type {Map<string, Child>} */
  let known = new Map();
  return (items) => {
    const kept = new Map();
    for (const item of items) {
      let key = JSON.stringify(keyOf(item));
      while (kept.has(key)) key += "+";
      kept.set(key, known.get(key) ?? create(item));
    }
    for (const [key, child] of known) if (!kept.has(key)) child.remove();
    known = kept;
    let next = parent.firstChild;
    for (const child of kept.values()) {
      if (child === next) next = child.nextSibling;
      else parent.insertBefore(child, next);
    }
    return [...kept.values()];
  };
}

/** @param {HTMLElement} list A select or datalist, whose options are then given as values with labels. */
export const options = (list) =>
  keyedChildren(list, (/** @type {string[]} */ [value, label]) => new Option(label, value));

/** Closes a menu when the user presses anywhere else. @param {HTMLDetailsElement} menu */
export const closeOnPressOutside = (menu) =>
  addEventListener("pointerdown", ({ target }) => (menu.open &&= target instanceof Node && menu.contains(target)));

/** Calls `move` from a press until its release. @param {PointerEvent} press @param {(event: PointerEvent) => void} move */
export function drag(press, move) {
  const listening = new AbortController();
  const { signal } = listening;
  addEventListener("pointermove", move, { signal });
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => listening.abort(), { signal });
  move(press);
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const TOAST_MS = 5000;
let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  say(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => say(byId("toast"), null), TOAST_MS);
}
