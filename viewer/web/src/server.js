// Sends requests with the token that the server wants.

import { toast } from "./dom.js";

/** The token's first half lets a page read. Only that stays in the address, so a copied link cannot write. */
export const readKey = () => (sessionStorage.getItem("token") ?? "").slice(0, 32);

export function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1));
  const key = given.get("key");
  const token = given.get("token") ?? (key === readKey() ? null : key);
  if (token) sessionStorage.setItem("token", token);
}

/** A browser that the command starts is given a ticket, which is good for the token once. */
export async function redeemTicket() {
  const ticket = new URLSearchParams(location.hash.slice(1)).get("ticket");
  if (!ticket) return;
  const response = await fetch("api/token", { method: "POST", headers: { "x-afteraction-token": ticket } });
  if (response.ok) sessionStorage.setItem("token", await response.text());
}

/** @param {string} url @param {RequestInit} init */
export async function send(url, init = {}) {
  const headers = { "x-afteraction-token": sessionStorage.getItem("token") ?? "" };
  const response = await fetch(url, { ...init, headers }).catch(() => {
    throw new Error("the server does not answer; start its command again");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(refusal.error);
}

/** An error as a sentence. @param {unknown} error */
export function explain(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {unknown} error */
export const report = (error) => toast(explain(error));
