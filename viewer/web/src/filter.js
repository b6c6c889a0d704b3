// The controls that choose which messages the list shows, and the search box, which searches the state too.

import { compact } from "./canvas.js";
import { byId, closeOnPressOutside, keyedChildren, make, options, span } from "./dom.js";
import { filterBy, messageTypes, side, toggleType, update, view, watch } from "./store.js";

const TYPING_PAUSE_MS = 200;

/** @param {string} id @param {() => string} read @param {(text: string) => void} write */
function bindText(id, read, write) {
  const input = byId(id, "input");
  const apply = () => write(input.value.trim());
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
  watch(read, () => input.value.trim() === read() || (input.value = read()));
}

/** Whether the first condition's path begins with a part of the state. @param {string} conditions */
function namesAPart(conditions) {
  const path = /^([^<>=!~"]*)[<>=!~]/.exec(conditions)?.[1].trim();
  const { parts, simulated, has_keyframes } = side();
  return (simulated || has_keyframes) && parts.some((part) => `${path}.`.startsWith(`${part}.`));
}

function startSearch() {
  const scope = byId("search-scope", "select");
  const typed = () => view.find || view.filter.conditions;
  const search = (/** @type {string} */ text, /** @type {boolean} */ isInState) =>
    update({ find: isInState ? text : "", filter: { ...view.filter, conditions: isInState ? "" : text } });
  // A message may have a field that is named like a part, so the user's choice holds while both could be meant.
  bindText("conditions", typed, (text) => search(text, namesAPart(text) && (scope.hidden || scope.value === "state")));
  scope.onchange = () => search(typed(), scope.value === "state");
  watch(
    () => [view.find, view.filter.conditions],
    () => {
      scope.hidden = !view.find && !namesAPart(typed());
      scope.value = view.find ? "state" : "messages";
    },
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
  closeOnPressOutside(menu);
}

export function startFilter() {
  bindText(
    "actor",
    () => view.filter.actor,
    (actor) => filterBy({ actor }),
  );
  startSearch();
  startTypes();
  const showActors = options(byId("actors"));
  watch(
    () => [view.side, side().actors.length],
    () => showActors(side().actors.map((name) => [name, ""])),
  );
}
