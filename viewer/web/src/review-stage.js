// The pictures of one change: all together or one at a time, whole or zoomed.

import { byId, make } from "./dom.js";
import { send } from "./server.js";

/** @type {HTMLElement[]} */
let figures = [];
/** @type {string[]} */
let labels = [];
/** The label of the only picture that is shown, if it is not all of them. */
let alone = "";
/** @type {number[]} */
let focus = [];
let requests = 0;

/** @param {number[]} point Shares of the width and height. */
export function toggleZoom([x, y] = focus) {
  const stage = byId("stage");
  stage.style.setProperty("--x", String(x));
  stage.style.setProperty("--y", String(y));
  stage.classList.toggle("zoomed");
}

function arrange() {
  const only = labels.indexOf(alone);
  byId("stage").replaceChildren(...(only < 0 ? figures : [figures[only]]));
  const buttons = ["All", ...labels].map((label, number) => {
    const ariaPressed = String(number === only + 1);
    return make("button", { ariaPressed, onclick: () => showAlone(number) }, make("kbd", {}, String(number)), label);
  });
  byId("modes").replaceChildren(...(labels.length > 1 ? buttons : []));
  for (const image of byId("stage").querySelectorAll("img")) {
    image.classList.toggle("reduced", image.clientWidth < image.naturalWidth);
  }
}

/** @param {number} number That of a picture from 1, or 0 for all. */
export function showAlone(number) {
  alone = labels[number - 1] ?? "";
  arrange();
}

export const flip = () => showAlone(labels.indexOf(alone === "Actual" ? "Reference" : "Actual") + 1);

/** @param {string} label @param {object} question */
async function figure(label, question) {
  const answer = await send(`api/picture?q=${encodeURIComponent(JSON.stringify(question))}`);
  const image = make("img", { alt: label, src: URL.createObjectURL(await answer.blob()) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  image.style.setProperty("--aspect", String(image.naturalWidth / image.naturalHeight));
  image.onclick = (click) => toggleZoom([click.offsetX / image.clientWidth, click.offsetY / image.clientHeight]);
  return make("figure", {}, make("figcaption", {}, label), make("div", { className: "frame" }, image));
}

/** @param {number} caseIndex @param {number} change @param {ReviewChange} [shown] */
export async function showPictures(caseIndex, change, shown) {
  const request = ++requests;
  // The last change's pictures must never stand under this one's name.
  [figures, labels] = [[], []];
  byId("stage").classList.remove("zoomed");
  arrange();
  const wanted = shown?.pictures ?? [];
  const loaded = await Promise.all(wanted.map((label, picture) => figure(label, { case: caseIndex, change, picture })));
  if (request !== requests) return;
  [figures, labels, focus] = [loaded, wanted, shown?.focus ?? [0.5, 0.5]];
  arrange();
}
