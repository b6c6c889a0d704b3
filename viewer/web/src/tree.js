// Shows a value as a tree. The server sends only what is unfolded.

import { paletteOfSide } from "./canvas.js";
import { keyedChildren, make, span } from "./dom.js";
import { view } from "./store.js";

const CHILDREN_AT_ONCE = 50;

/** A node, or the line after its last shown child. @typedef {{ node: TreeNode, isMore: boolean }} Line */

/** @param {TreeNode[]} nodes */
function linesOf(nodes) {
  /** @type {Line[]} */
  const lines = [];
  /** @type {TreeNode[]} */
  const cut = [];
  for (const node of [...nodes, null]) {
    while (cut.length > 0 && (!node || cut[cut.length - 1].depth >= node.depth)) {
      lines.push({ node: /** @type {TreeNode} */ (cut.pop()), isMore: true });
    }
    if (node) lines.push({ node, isMore: false });
    if (node && node.shown > 0 && node.shown < node.children) cut.push(node);
  }
  return lines;
}

function createLine() {
  const [key, value] = [make("button", { className: "quiet key" }), make("button", { className: "quiet value" })];
  const [other, before] = [span(""), span("", "before")];
  return Object.assign(make("div", { className: "node" }, key, value, other, before), {
    parts: { key, value, other, before },
  });
}

/**
 * @param {HTMLElement} parent
 * @param {() => unknown} reload Called when the unfolding has changed.
 * @param {{ plot: (path: string) => void, ask?: (path: string) => void }} clicks A number is plotted, and any value asked about.
 */
export function tree(parent, reload, { plot, ask }) {
  /** @type {Unfolding} */
  const unfolding = { shown: Object.create(null), find: "" };
  const showLines = keyedChildren(parent, createLine, (/** @type {Line} */ { node, isMore }) => [node.path, isMore]);
  const unfold = (/** @type {TreeNode} */ node, /** @type {number} */ count) => () => {
    unfolding.shown[node.path] = count;
    reload();
  };

  /** @param {ReturnType<typeof createLine>} element @param {Line} line */
  function fill(element, { node, isMore }) {
    const { key, value, other, before } = element.parts;
    element.style.setProperty("--depth", String(node.depth + Number(isMore)));
    if (isMore) {
      const textContent = `Show more (${node.children - node.shown} left)`;
      Object.assign(key, { className: "link more", textContent, onclick: unfold(node, node.shown * 4) });
      value.hidden = true;
      return;
    }
    const [isLeaf, isOpen] = [node.children === 0, node.shown > 0];
    const ariaExpanded = isLeaf ? null : String(isOpen);
    Object.assign(key, {
      textContent: node.key,
      disabled: isLeaf,
      ariaExpanded,
      onclick: unfold(node, isOpen ? 0 : CHILDREN_AT_ONCE),
    });
    Object.assign(value, {
      className: `quiet value${isLeaf ? " leaf" : ""}${node.is_number ? " number" : ""}`,
      textContent: node.text,
      title: [node.text, node.is_number && `Plot ${node.path}`, ask && "Show its history"].filter(Boolean).join("\n"),
      hidden: isOpen,
      disabled: !node.is_number && !ask,
      onclick: () => {
        if (node.is_number) plot(node.path);
        ask?.(node.path);
      },
    });
    const differs = node.other !== null && !isOpen;
    other.className = `other ${paletteOfSide(1 - view.side)}`;
    other.textContent = differs ? `${"BA"[view.side]}: ${node.other}` : "";
    before.textContent = isLeaf && node.before !== null ? `was ${node.before}` : "";
    element.classList.toggle("changed", node.before !== null);
    element.dataset.path = node.path;
  }

  /** @param {TreeNode[]} nodes */
  function show(nodes) {
    const lines = linesOf(nodes).filter(({ node, isMore }) => !(isMore && unfolding.find && node.depth === 0));
    showLines(lines).forEach((element, index) => fill(element, lines[index]));
  }
  return { unfolding, show };
}
