// The frame that the game draws for the cursor, or else the last screenshot before it.

import { coalesced, loadPicture } from "./api.js";
import { byId, say } from "./dom.js";
import { explain } from "./errors.js";
import { clamp, isComparing, side, view, watch } from "./store.js";

const [source, image, empty] = [byId("picture-source", "select"), byId("picture-image", "img"), byId("picture-empty")];

const canRender = () => view.status.frame_problem === null;
const hasScreenshots = () => side().screenshots.length > 0;

/** @returns {{ route: "frame" | "screenshot", side: number, tick: number, name: string } | null} */
function wanted() {
  if (canRender() && (source.value === "rendered" || !hasScreenshots())) {
    const [{ start, end }] = view.status.sides;
    // A page of one file has only some frames.
    const { frames } = view.status;
    const tick = frames ? (frames.findLast((tick) => tick <= view.tick) ?? frames[0]) : clamp(view.tick, start, end);
    return { route: "frame", side: 0, tick, name: "" };
  }
  const shot = side().screenshots.findLast(({ tick }) => tick <= view.tick);
  return shot ? { route: "screenshot", side: view.side, ...shot } : null;
}

/** @param {string} reason */
function showNone(reason) {
  image.hidden = true;
  byId("picture-note").textContent = "";
  say(empty, reason);
}

const load = coalesced(
  async () => {
    const picture = wanted();
    if (!picture) return showNone("There is no screenshot up to this tick.");
    await loadPicture(image, picture.route, picture);
    image.hidden = false;
    say(empty, null);
    const subject = [isComparing() && "AB"[picture.side], picture.name].filter(Boolean).join(", ");
    byId("picture-note").textContent = `${subject} at tick ${picture.tick}`.trim();
  },
  (error) => showNone(explain(error)),
);

export function startPicture() {
  source.onchange = load;
  watch(
    () => [canRender(), hasScreenshots()],
    () => {
      byId("picture").hidden = !canRender() && !hasScreenshots();
      source.hidden = !canRender() || !hasScreenshots();
    },
  );
  watch(wanted, load);
}
