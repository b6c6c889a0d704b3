// What stands at single places of the timeline: screenshots and gaps.

import { loadPicture } from "./api.js";
import { range, xOf } from "./axis.js";
import { byId, keyedChildren, make } from "./dom.js";
import { clamp, ofSide, side, stopAt, view, watch } from "./store.js";

const SHOT_PIXELS = 62;

const showShots = keyedChildren(byId("shots"), (/** @type {Shot & { side: number }} */ shot) => {
  const image = make("img", { alt: shot.name, draggable: false });
  const button = make(
    "button",
    { title: `${shot.name} at tick ${shot.tick}`, onclick: () => stopAt(shot.tick) },
    image,
  );
  loadPicture(image, "screenshot", shot).catch(() => (button.title += " cannot be read"));
  return button;
});

/** Those in sight that have room. @template {{ tick: number }} T @param {T[]} items @param {number} pixels */
function spaced(items, pixels) {
  const [from, to] = range();
  let free = -Infinity;
  return items
    .filter(({ tick }) => from <= tick && tick <= to)
    .sort((a, b) => a.tick - b.tick)
    .filter(({ tick }) => {
      if (xOf(tick) < free) return false;
      free = xOf(tick) + pixels;
      return true;
    });
}

function placeShots() {
  const shots = spaced(side().screenshots, SHOT_PIXELS).map((shot) => ({ ...shot, side: view.side }));
  byId("shots-track").hidden = side().screenshots.length === 0;
  showShots(shots).forEach(
    (button, index) => (button.style.left = `${Math.min(xOf(shots[index].tick), view.width - SHOT_PIXELS)}px`),
  );
}

function placeGaps() {
  const [from, to] = range();
  const hatch = (/** @type {Side["gaps"][0]} */ { start, end, text }, /** @type {number} */ index) => {
    const [element, [left, right]] = [
      make("div", {}, ofSide(text, index)),
      [start, end].map((tick) => clamp(xOf(tick), 0, view.width)),
    ];
    Object.assign(element.style, { left: `${left}px`, width: `${right - left}px` });
    return element;
  };
  const inSight = (/** @type {Side} */ { gaps }) => gaps.filter(({ start, end }) => start <= to && end >= from);
  byId("gaps").replaceChildren(
    ...view.status.sides.flatMap((side, index) => inSight(side).map((gap) => hatch(gap, index))),
  );
}

export function startMarkers() {
  watch(
    () => [range(), view.width, view.side, view.status.version],
    () => {
      placeShots();
      placeGaps();
    },
  );
}
