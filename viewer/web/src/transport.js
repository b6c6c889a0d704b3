// Moves the cursor: playing, following a growing file, and going to a typed position or a tag.

import { get } from "./api.js";
import { secondsAt, tickAt, timeText } from "./clock.js";
import { byId, options } from "./dom.js";
import { report } from "./errors.js";
import { clamp, extent, goTo, side, stopAt, update, view, watch } from "./store.js";

const SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 16, 64];
/** A tab that was hidden goes on from where it was. */
const MAX_FRAME_SECONDS = 0.25;

/** @param {number} steps */
export const changeSpeed = (steps) =>
  update({ speed: SPEEDS[clamp(SPEEDS.indexOf(view.speed) + steps, 0, SPEEDS.length - 1)] });

export function togglePlaying() {
  const [start, end] = extent();
  if (!view.playing && view.tick >= end) goTo(start);
  update({ playing: !view.playing, following: false });
}

let nextFrame = 0;

function playOrPause() {
  byId("play-icon").setAttribute("href", view.playing ? "#i-pause" : "#i-play");
  cancelAnimationFrame(nextFrame);
  let [shown, seconds, before] = [-1, 0, performance.now()];
  const advance = (/** @type {number} */ now) => {
    if (shown !== view.tick) seconds = secondsAt(view.tick);
    seconds += clamp((now - before) / 1000, 0, MAX_FRAME_SECONDS) * view.speed;
    goTo(Math.max(view.tick, Math.floor(tickAt(seconds))));
    [shown, before] = [view.tick, now];
    if (view.tick < extent()[1]) nextFrame = requestAnimationFrame(advance);
    else update({ playing: false, following: !side().complete });
  };
  if (view.playing) nextFrame = requestAnimationFrame(advance);
}

function follow() {
  const { complete, settled } = side();
  byId("follow").hidden = complete;
  byId("follow").ariaPressed = String(view.following);
  if (view.following) update({ tick: settled, playing: false, following: !complete });
}

function startGoTo() {
  const input = byId("go-to", "input");
  const show = () => (input.value = String(view.tick));
  input.onfocus = () => input.select();
  input.onblur = show;
  input.onkeydown = async ({ key }) => {
    if (key !== "Enter") return;
    try {
      stopAt(await get("position", { side: view.side, text: input.value.trim() }));
      input.blur();
    } catch (error) {
      report(error);
    }
  };
  watch(
    () => view.tick,
    () => document.activeElement === input || show(),
  );
}

function startTags() {
  const list = byId("tags", "select");
  const showOptions = options(list);
  list.onchange = () => {
    stopAt(Number(list.value));
    list.selectedIndex = 0;
    list.blur();
  };
  watch(
    () => [view.side, side().tags.length],
    () => {
      list.hidden = side().tags.length === 0;
      showOptions([["", "Go to tag"], ...side().tags.map(({ tick, name }) => [String(tick), `${name} (${tick})`])]);
    },
  );
}

export function startTransport() {
  const speed = byId("speed", "select");
  options(speed)(SPEEDS.map((factor) => [String(factor), `${factor}×`]));
  speed.onchange = () => update({ speed: Number(speed.value) });
  watch(
    () => view.speed,
    () => (speed.value = String(view.speed)),
  );
  watch(() => view.playing, playOrPause);
  watch(() => [view.following, side().settled, side().complete], follow);
  const time = () => `${timeText(secondsAt(view.tick))} / ${timeText(secondsAt(extent()[1]))}`;
  watch(time, () => (byId("time").textContent = time()));
  startGoTo();
  startTags();
}
