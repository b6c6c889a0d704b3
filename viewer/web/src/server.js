// Sends requests with the token that the server wants. In a page of one file, offline.js takes its place.

export const isOffline = false;

/** That of the server which the page was loaded from. @type {string | null} */
let serverId = null;
/** Makes the token of a restarted server. It is kept from storage, which the next owner of the port could read. */
let renewalKey = "";
let hasLostRequest = false;

const token = () => sessionStorage.getItem("token") ?? "";
const addressed = () => new URLSearchParams(location.hash.slice(1));

/** The token's first half lets a page read. Only that stays in the address, so a copied link cannot write. */
export const readKey = () => token().slice(0, 32);

/** Returns whether the address has a token that is new to the page. */
export function takeToken() {
  const key = addressed().get("key");
  const given = addressed().get("token") ?? (key === readKey() ? null : key);
  const isNew = Boolean(given) && given !== token();
  if (given) sessionStorage.setItem("token", given);
  return isNew;
}

/** The answer's text, or nothing if it is refused. @param {string} route @param {string} secret */
async function exchange(route, secret) {
  const headers = { "x-afteraction-token": secret };
  const response = await fetch(`api/${route}`, { method: "POST", headers }).catch(() => null);
  return response?.ok ? response.text() : "";
}

/** A browser that the command starts is given a ticket, which is good for the token once. */
export async function signIn() {
  const ticket = addressed().get("ticket");
  const redeemed = ticket && (await exchange("token", ticket));
  if (redeemed) sessionStorage.setItem("token", redeemed);
  takeToken();
  if (token() !== readKey()) renewalKey = await exchange("renewal", token());
}

/** As in renewal.rs. @param {string} id */
async function tokenOf(id) {
  const bytes = (/** @type {string} */ text) => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(renewalKey), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  const hash = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(id)));
  return [...hash].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Loads the page anew from a restarted server. It returns only if that is not this user's. @param {string} id */
async function renew(id) {
  const renewed = renewalKey && isSecureContext && (await tokenOf(id));
  if (!renewed || !(await exchange("renewal", renewed))) return;
  sessionStorage.setItem("token", renewed);
  sessionStorage.setItem("renewed", "yes");
  const address = addressed();
  address.set("key", readKey());
  history.replaceState(null, "", `#${address}`);
  location.reload();
  await new Promise(() => {});
}

/** False if a restart has brought other recordings, of which the address says nothing. @param {string} recordings */
export function isAddressOf(recordings) {
  const isOther = sessionStorage.getItem("renewed") && sessionStorage.getItem("recordings") !== recordings;
  sessionStorage.removeItem("renewed");
  sessionStorage.setItem("recordings", recordings);
  return !isOther;
}

/** Whether a request has gone unanswered since the last call. */
export function takeLoss() {
  const hasLost = hasLostRequest;
  hasLostRequest = false;
  return hasLost;
}

/** @param {string} url @param {RequestInit} init */
export async function send(url, init = {}) {
  const response = await fetch(url, { ...init, headers: { "x-afteraction-token": token() } }).catch(() => {
    hasLostRequest = true;
    throw new Error("the server does not answer; start its command again");
  });
  const id = response.headers.get("x-afteraction-server") ?? "";
  serverId ??= id;
  if (id !== serverId) {
    await renew(id);
    throw new Error("another server is on this port now; open the address that it printed");
  }
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(refusal.error);
}
