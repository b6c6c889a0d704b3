// The dialog that tags the current moment, or saves a clip around it.

import { post } from "./api.js";
import { tickAfter } from "./clock.js";
import { byId, say, toast } from "./dom.js";
import { explain } from "./errors.js";
import { isOffline } from "./server.js";
import { refreshStatus } from "./status.js";
import { clamp, side, stopAt, view } from "./store.js";

const [dialog, form, result] = [byId("mark", "dialog"), byId("mark-form", "form"), byId("mark-result")];

export function openMark() {
  if (isOffline) return;
  stopAt(clamp(view.tick, side().start, side().end));
  byId("mark-title").textContent = `Mark tick ${view.tick} of ${side().name}`;
  say(result, null);
  dialog.showModal();
}

const mark = () => ({
  side: view.side,
  tick: view.tick,
  name: byId("mark-name", "input").value.trim(),
  note: byId("mark-note", "textarea").value,
});

/** A failure leaves what was typed. @param {() => Promise<string | null>} write */
async function attempt(write) {
  const buttons = [byId("add-tag", "button"), byId("save-clip", "button")];
  buttons.forEach((button) => (button.disabled = true));
  result.className = "";
  say(result, "Writing…");
  try {
    say(result, await write());
  } catch (error) {
    result.className = "problem";
    say(result, explain(error));
  }
  buttons.forEach((button) => (button.disabled = false));
}

async function addTag() {
  const tag = mark();
  await post("tag", tag);
  await refreshStatus();
  form.reset();
  dialog.close();
  toast(`Tagged tick ${tag.tick} as ${tag.name}`);
  return null;
}

async function saveClip() {
  const seconds = (/** @type {string} */ id) => Math.max(0, byId(id, "input").valueAsNumber || 0);
  const [from, to] = [tickAfter(view.tick, -seconds("mark-before")), tickAfter(view.tick, seconds("mark-after"))];
  const { path, start, end, tag } = await post("clip", { mark: mark(), from, to: Math.min(to, side().end) });
  const renamed = tag && tag !== mark().name ? `, with the note in its tag ${tag}` : "";
  return `Saved ticks ${start} to ${end - 1} as ${path}${renamed}`;
}

export function startMark() {
  byId("open-mark").hidden = isOffline;
  byId("save-clip").onclick = () => attempt(saveClip);
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(addTag);
  };
}
