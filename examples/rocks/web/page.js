// Lends localStorage to the game, and lists the recordings in it. The list needs no game, so it works after a crash.

const ENDING = ".aarec";

/** A browser may forbid the storage, or find it full. The game learns that by reading back. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function download(name) {
  const bytes = Uint8Array.from(atob(localStorage.getItem(name)), (letter) => letter.charCodeAt(0));
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([bytes])) });
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

function button(text, onclick) {
  return Object.assign(document.createElement("button"), { textContent: text, onclick });
}

function listRecordings() {
  const names = withStorage(Object.keys) ?? [];
  const rows = names.filter((name) => name.endsWith(ENDING)).sort();
  document.querySelector("#recordings").replaceChildren(
    ...rows.map((name) => {
      const row = document.createElement("li");
      row.append(`${name} `, button("Download", () => download(name)), " ", button("Delete", () => change(name, null)));
      return row;
    }),
  );
}

function change(name, text) {
  withStorage((storage) => (text === null ? storage.removeItem(name) : storage.setItem(name, text)));
  if (name.endsWith(ENDING)) listRecordings();
}

/** The functions that the crate quad-storage-sys imports. */
function lendStorage({ env }) {
  const nameAt = (index) => withStorage((storage) => storage.key(index));
  const textOf = (name) => withStorage((storage) => storage.getItem(get_js_object(name)));
  Object.assign(env, {
    quad_storage_length: () => withStorage((storage) => storage.length) ?? 0,
    quad_storage_has_key: (index) => Number(nameAt(index) !== null),
    quad_storage_key: (index) => js_object(nameAt(index)),
    quad_storage_has_value: (name) => Number(textOf(name) !== null),
    quad_storage_get: (name) => js_object(textOf(name)),
    quad_storage_set: (name, text) => change(get_js_object(name), get_js_object(text)),
    quad_storage_remove: (name) => change(get_js_object(name), null),
  });
}

// The version is that crate's 0.1.0.
miniquad_add_plugin({ name: "quad_storage", version: 1 << 16, register_plugin: lendStorage });
addEventListener("storage", ({ key }) => key?.endsWith(ENDING) && listRecordings());
listRecordings();
load("rocks.wasm");
