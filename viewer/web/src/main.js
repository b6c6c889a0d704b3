// Starts every part of the page, once the server has said what there is to show.

import { startAddress } from "./address.js";
import { startDetails } from "./details.js";
import { startDifferences } from "./differences.js";
import { startFilter } from "./filter.js";
import { startFind } from "./find.js";
import { startFlags } from "./flags.js";
import { startHistory } from "./history.js";
import { startKeys } from "./keys.js";
import { startLanes } from "./lanes.js";
import { startMap } from "./map.js";
import { startMark } from "./mark.js";
import { startMarkers } from "./markers.js";
import { startMessages } from "./messages.js";
import { startNotes } from "./notes.js";
import { startPicture } from "./picture.js";
import { startPlots } from "./plots.js";
import { signIn } from "./server.js";
import { startSpace } from "./space.js";
import { startState } from "./state.js";
import { connect, startStatus } from "./status.js";
import { update } from "./store.js";
import { startTimeline } from "./timeline.js";
import { startTransport } from "./transport.js";
import { startWhereabouts } from "./whereabouts.js";

await signIn();
await connect();

const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.onchange = () => update({ isDark: darkness.matches });
update({ isDark: darkness.matches });

const parts = [
  startAddress,
  startStatus,
  startTransport,
  startTimeline,
  startMessages,
  startState,
  startNotes,
  startLanes,
  startFlags,
  startMarkers,
  startPlots,
  startFilter,
  startDetails,
  startDifferences,
  startPicture,
  startMap,
  startSpace,
  startWhereabouts,
  startFind,
  startHistory,
  startMark,
  startKeys,
];
parts.forEach((start) => start());
