// The controls that choose which messages the list shows.

import { compact } from "./canvas.js";
import { byId, keyedChildren, make, options, span } from "./dom.js";
import { filterBy, messageTypes, side, toggleType, view, watch } from "./store.js";

const TYPING_PAUSE_MS = 200;

/** @param {"actor" | "conditions"} key */
function bindText(key) {
  const input = byId(key, "input");
  const apply = () => filterBy({ [key]: input.value.trim() });
  let timer = 0;
  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(apply, TYPING_PAUSE_MS);
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    apply();
    byId("list").focus();
  };
  watch(
    () => view.filter[key],
    () => input.value.trim() === view.filter[key] || (input.value = view.filter[key]),
  );
}

function startTypes() {
  const menu = byId("types", "details");
  const [summary, list] = /** @type {HTMLElement[]} */ ([...menu.children]);
  // Null stands for the switch that shows the bus's own messages.
  const showChoices = keyedChildren(list, (/** @type {string | null} */ type) => {
    const onchange = () => (type === null ? filterBy({ all: !view.filter.all }) : toggleType(type));
    const label = type === null ? make("i", {}, "Include the bus's own") : type;
    return make("label", {}, make("input", { type: "checkbox", onchange }), label, span("", "muted"));
  });
  watch(
    () => [messageTypes(), view.filter],
    () => {
      const [{ types, all }, known] = [view.filter, messageTypes()];
      // A type from the address may be in neither recording, and must still be removable.
      for (const type of types) if (known.every(([name]) => name !== type)) known.push([type, 0]);
      summary.textContent = types.length > 1 ? `${types.length} types` : (types[0] ?? "All types");
      showChoices([...known.map(([name]) => name), null]).forEach(({ children: [box, ...rest] }, index) => {
        const type = known[index];
        Object.assign(box, { checked: type ? types.includes(type[0]) : all });
        rest[rest.length - 1].textContent = type ? compact(type[1]) : "";
      });
    },
  );
  addEventListener("pointerdown", ({ target }) => (menu.open &&= target instanceof Node && menu.contains(target)));
}

export function startFilter() {
  bindText("actor");
  bindText("conditions");
  startTypes();
  const showActors = options(byId("actors"));
  watch(
    () => [view.side, side().actors.length],
    () => showActors(side().actors.map((name) => [name, ""])),
  );
}
