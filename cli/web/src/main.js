// Starts every part of the page, once the server has said what there is to show.

import { startAddress } from "./address.js";
import { takeToken } from "./api.js";
import { startDetails } from "./details.js";
import { startDifferences } from "./differences.js";
import { byId } from "./dom.js";
import { startFilter } from "./filter.js";
import { startKeys } from "./keys.js";
import { startLanes } from "./lanes.js";
import { positionFields, startMap } from "./map.js";
import { startMark } from "./mark.js";
import { startMarkers } from "./markers.js";
import { startMessages } from "./messages.js";
import { hasPicture, startPicture } from "./picture.js";
import { startPlots } from "./plots.js";
import { startState } from "./state.js";
import { connect, startStatus } from "./status.js";
import { update, watch } from "./store.js";
import { startTimeline } from "./timeline.js";
import { startTransport } from "./transport.js";

takeToken();
await connect();

const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.onchange = () => update({ isDark: darkness.matches });

const hasScene = () => hasPicture() || positionFields().length > 0;
startAddress();
watch(hasScene, () => {
  byId("scene").hidden = !hasScene();
  byId("scene").parentElement?.classList.toggle("sceneless", !hasScene());
});

const parts = [
  startStatus, startTransport, startTimeline, startMessages, startState, startLanes, startMarkers, startPlots,
  startFilter, startDetails, startDifferences, startPicture, startMap, startMark, startKeys,
];
parts.forEach((start) => start());
