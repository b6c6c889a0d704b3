// Lends localStorage to the game, and lists the recordings in it. The list needs no game, so it works after a crash.

/* global get_js_object, js_object, load, miniquad_add_plugin */

const ENDING = ".aarec";

/**
 * A browser may forbid the storage, or find it full. The game learns that by reading back.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** @param {string} name */
function download(name) {
  const text = localStorage.getItem(name);
  if (text === null) return listRecordings();
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/**
 * @param {string} textContent
 * @param {() => void} onclick
 */
function button(textContent, onclick) {
  return Object.assign(document.createElement("button"), { textContent, onclick });
}

/** @param {string} name */
function rowOf(name) {
  const row = document.createElement("li");
  const save = button("Download", () => download(name));
  const remove = button("Delete", () => change(name, null));
  row.append(name, " ", save, " ", remove);
  return row;
}

function listRecordings() {
  const names = withStorage((storage) => Object.keys(storage)) ?? [];
  const recordings = names.filter((name) => name.endsWith(ENDING)).sort();
  document.querySelector("#recordings")?.replaceChildren(...recordings.map(rowOf));
}

/**
 * @param {string} name
 * @param {string | null} text
 */
function change(name, text) {
  withStorage((storage) => (text === null ? storage.removeItem(name) : storage.setItem(name, text)));
  if (name.endsWith(ENDING)) listRecordings();
}

/** @param {number} index */
const nameAt = (index) => withStorage((storage) => storage.key(index));
/** @param {number} name */
const textOf = (name) => withStorage((storage) => storage.getItem(get_js_object(name)));

/**
 * What the crate quad-storage-sys imports. A text crosses as the number of an object.
 * @type {Record<string, (first: number, second: number) => unknown>}
 */
const STORAGE_FUNCTIONS = {
  quad_storage_length: () => withStorage((storage) => storage.length) ?? 0,
  quad_storage_has_key: (index) => Number(nameAt(index) !== null),
  quad_storage_key: (index) => js_object(nameAt(index)),
  quad_storage_has_value: (name) => Number(textOf(name) !== null),
  quad_storage_get: (name) => js_object(textOf(name)),
  quad_storage_set: (name, text) => change(get_js_object(name), get_js_object(text)),
  quad_storage_remove: (name) => change(get_js_object(name), null),
};

miniquad_add_plugin({
  name: "quad_storage",
  // That crate's 0.1.0.
  version: 1 << 16,
  register_plugin: ({ env }) => Object.assign(env, STORAGE_FUNCTIONS),
});
addEventListener("storage", ({ key }) => key?.endsWith(ENDING) && listRecordings());
listRecordings();
load("rocks.wasm");

export {};
