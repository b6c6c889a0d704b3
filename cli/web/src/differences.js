// How the two recordings differ: at the cursor, and overall.

import { coalesced, explain, get } from "./api.js";
import { byId, make, span } from "./dom.js";
import { isComparing, stopAt, togglePlot, view, watch } from "./store.js";

/** @param {string} text */
const remark = (text, className = "muted") => make("p", { className }, text);

/** @param {string} kind */
const wording = (kind) =>
  ({ hash: "state differs", state: "keyframe differs", added: "only in B", removed: "only in A" })[kind] ?? kind;

/** @param {Difference} difference */
function describe({ kind, type, actor, fields }) {
  const title = make(
    "div",
    { className: "title" },
    [type, actor].filter(Boolean).join(" of "),
    span(` ${wording(kind)}`, "muted"),
  );
  const cells = fields.flatMap(([path, a, b, isNumber]) => {
    /** @type {Plot} */
    const plot =
      kind === "state"
        ? { field: { origin: "state", name: "", path: [type, actor, path].filter(Boolean).join(".") }, actor: "" }
        : { field: { origin: "message", name: type, path }, actor: actor ?? "" };
    const [name, onclick] = [path || "value", () => togglePlot(plot)];
    return [
      isNumber ? make("button", { className: "link", title: "Plot both", onclick }, name) : span(name),
      span(a, "a"),
      span(b, "b"),
    ];
  });
  return make("div", { className: "difference" }, title, ...cells);
}

const showHere = coalesced(
  async () => {
    const { tick } = view;
    const differences = await get("differences", { tick });
    const lines = differences.length > 0 ? differences.map(describe) : [remark("No message or keyframe differs.")];
    byId("differences-here").replaceChildren(make("h3", {}, `At tick ${tick}`), ...lines);
  },
  (error) => byId("differences-here").replaceChildren(remark(explain(error), "problem")),
);

function showOverall() {
  const { first = null, problem, report } = view.status.comparison ?? {};
  byId("differences-note").textContent = first !== null ? `from tick ${first}` : report ? "none" : "";
  const changes = report?.changes.map(([what, a, b]) =>
    make("div", { className: "difference" }, span(what), span(a, "a"), span(b, "b")),
  );
  const tallies = report?.summary.map(({ kind, what, count, first }) => {
    const properties = {
      className: "quiet tally",
      title: `Go to the first, at tick ${first}`,
      onclick: () => stopAt(first),
    };
    return make("button", properties, span(what), span(wording(kind), "muted"), span(count.toLocaleString("en")));
  });
  const lines = [
    ...(changes ?? []),
    ...(tallies ?? []),
    ...(report?.warnings.map((text) => remark(explain(text))) ?? []),
  ];
  if (problem) lines.unshift(remark(explain(problem), "problem"));
  byId("differences-overall").replaceChildren(...(lines.length > 0 ? [make("h3", {}, "Overall"), ...lines] : []));
}

export function startDifferences() {
  if (!isComparing()) return;
  byId("differences").hidden = false;
  watch(() => [view.tick, view.status.comparison?.progress], showHere);
  watch(() => ({ ...view.status.comparison, progress: 0 }), showOverall);
}
