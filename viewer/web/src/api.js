// Asks the server.

import { ownQuestion, pageAnswer } from "./lining.js";
import { report } from "./errors.js";
import { send } from "./server.js";

/** @param {string} route @param {object} question */
const ask = (route, question) => send(`api/${route}?q=${encodeURIComponent(JSON.stringify(ownQuestion(question)))}`);

/** @template {keyof Answers} Route @param {Route} route @param {object} question @returns {Promise<Answers[Route]>} */
export const get = async (route, question) => pageAnswer(route, question, await (await ask(route, question)).json());

/** @template {"tag" | "clip"} Route @param {Route} route @param {object} body @returns {Promise<Answers[Route]>} */
export const post = async (route, body) =>
  (await send(`api/${route}`, { method: "POST", body: JSON.stringify(ownQuestion(body)) })).json();

/** @param {HTMLImageElement} image @param {"frame" | "screenshot"} route @param {object} question */
export async function loadPicture(image, route, question) {
  const url = URL.createObjectURL(await (await ask(route, question)).blob());
  image.src = url;
  await image.decode().finally(() => URL.revokeObjectURL(url));
}

/**
 * Runs a job one at a time, and once more if it was asked for meanwhile. A scrub thus queues nothing.
 * @param {(isOutdated: () => boolean) => Promise<void>} job
 * @param {(error: unknown) => void} fail
 */
export function coalesced(job, fail = report) {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await job(() => isWanted).catch(fail);
    }
    isRunning = false;
  };
}
