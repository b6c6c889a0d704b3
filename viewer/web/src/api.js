// Asks the server.

import { toast } from "./dom.js";
import { ownQuestion, pageAnswer } from "./lining.js";

/** The token's first half lets a page read. Only that stays in the address, so a copied link cannot write. */
export const readKey = () => (sessionStorage.getItem("token") ?? "").slice(0, 32);

export function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1));
  const key = given.get("key");
  const token = given.get("token") ?? (key === readKey() ? null : key);
  if (token) sessionStorage.setItem("token", token);
}

/** A browser that `view` starts is given a ticket, which is good for the token once. */
export async function redeemTicket() {
  const ticket = new URLSearchParams(location.hash.slice(1)).get("ticket");
  if (!ticket) return;
  const response = await fetch("api/token", { method: "POST", headers: { "x-afteraction-token": ticket } });
  if (response.ok) sessionStorage.setItem("token", await response.text());
}

/** @param {string} url @param {RequestInit} init */
async function send(url, init = {}) {
  const headers = { "x-afteraction-token": sessionStorage.getItem("token") ?? "" };
  const response = await fetch(url, { ...init, headers }).catch(() => {
    throw new Error("the viewer's server does not answer; start `view` again");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(refusal.error);
}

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

/** An error as a sentence. @param {unknown} error */
export function explain(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {unknown} error */
export const report = (error) => toast(explain(error));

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
