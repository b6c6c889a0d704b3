// The timeline under the pointer: scrubbing, zooming, panning and resizing.

import { pan, range, reveal, tickAtX, whole, xOf, zoom } from "./axis.js";
import { secondsAt, timeText } from "./clock.js";
import { byId, drag } from "./dom.js";
import { clamp, stopAt, update, view, watch } from "./store.js";

const WHEEL_PIXELS_PER_DOUBLING = 300;
const PIXELS_PER_LINE = 30;
const HINT_PIXELS = 170;

const [timeline, area, overview, pointer] = ["timeline", "ruler-area", "overview", "pointer"].map((id) => byId(id));

/** @param {MouseEvent} event */
const xAt = ({ clientX }) => clientX - area.getBoundingClientRect().left;

/** @param {PointerEvent} press */
function dragOverview(press) {
  const [start, end] = whole();
  drag(press, (event) => pan(start + (xAt(event) / view.width) * (end - start) - (range()[0] + range()[1]) / 2));
}

/** @param {PointerEvent} press */
function onPress(press) {
  const { target } = press;
  if (press.button !== 0 || !(target instanceof Element) || target.closest("button")) return;
  if (overview.contains(target)) dragOverview(press);
  else if (xAt(press) >= 0 && target !== timeline)
    drag(press, (event) => stopAt(tickAtX(clamp(xAt(event), 0, view.width))));
}

/** Over the labels, the wheel scrolls the tracks. @param {WheelEvent} event */
function onWheel(event) {
  if (xAt(event) < 0) return;
  event.preventDefault();
  const [across, along] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode ? PIXELS_PER_LINE : 1));
  if (event.shiftKey || Math.abs(across) > Math.abs(along)) pan(tickAtX(across || along) - tickAtX(0));
  else zoom(2 ** (along / WHEEL_PIXELS_PER_DOUBLING), tickAtX(xAt(event)));
}

/** @param {PointerEvent} event */
function showPointer(event) {
  const [x, tick] = [xAt(event), Math.round(tickAtX(xAt(event)))];
  pointer.hidden = x < 0 || x > view.width || event.buttons > 0;
  pointer.style.left = `${xOf(tick)}px`;
  pointer.classList.toggle("flipped", x > view.width - HINT_PIXELS);
  pointer.children[0].textContent = `${tick} · ${timeText(secondsAt(tick))}`;
}

function placeCursorAndThumb() {
  const [[start, end], [from, to], x] = [whole(), range(), xOf(view.tick)];
  byId("cursor").style.left = `${x >= 0 && x <= view.width ? clamp(x, 1, view.width - 1) : -10}px`;
  const percent = (/** @type {number} */ ticks) => `${(100 * ticks) / (end - start)}%`;
  Object.assign(byId("thumb").style, { left: percent(from - start), width: percent(to - from) });
  overview.classList.toggle("whole", !view.range);
}

/** @param {PointerEvent} press */
function resize(press) {
  const footer = /** @type {HTMLElement} */ (timeline.parentElement);
  drag(press, ({ clientY }) =>
    Object.assign(footer.style, { maxHeight: "80vh", height: `${Math.max(80, innerHeight - clientY)}px` }),
  );
  press.preventDefault();
}

export function startTimeline() {
  const measure = () => update({ width: Math.max(1, area.clientWidth) });
  measure();
  new ResizeObserver(measure).observe(area);
  timeline.onpointerdown = onPress;
  timeline.onpointermove = showPointer;
  timeline.onpointerleave = () => (pointer.hidden = true);
  timeline.addEventListener("wheel", onWheel, { passive: false });
  byId("splitter").onpointerdown = resize;
  // An address may give a range that the cursor is outside of.
  let { tick, visits } = view;
  watch(
    () => [view.tick, view.visits],
    () => {
      if (view.visits === visits && view.tick !== tick) reveal(view.tick);
      ({ tick, visits } = view);
    },
  );
  watch(() => [view.tick, range(), whole(), view.width], placeCursorAndThumb);
}
