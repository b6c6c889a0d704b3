// How the two recordings differ: at the cursor, and overall.

import { coalesced, get } from "./api.js";
import { byId, make, span } from "./dom.js";
import { explain } from "./errors.js";
import { clamp, extent, isComparing, stopAt, togglePlot, update, view, watch } from "./store.js";

const LISTED_PAIRS = 200;

/** @param {string} text */
const remark = (text, className = "muted") => make("p", { className }, text);

/** @param {string} kind */
const wording = (kind) =>
  ({ hash: "state differs", state: "state differs", crash: "differs", added: "only in B", removed: "only in A" })[
    kind
  ] ?? kind;

/** @param {Difference} difference */
function describe({ kind, type, actor, fields, remark: open }) {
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
  return make("div", { className: "difference" }, title, ...cells, ...(open ? [span(open, "title muted")] : []));
}

const showHere = coalesced(
  async () => {
    const { tick } = view;
    const differences = await get("differences", { tick });
    const lines =
      differences.length > 0 ? differences.map(describe) : [remark("Nothing that could be compared differs.")];
    byId("differences-here").replaceChildren(make("h3", {}, `At tick ${tick}`), ...lines);
  },
  (error) => byId("differences-here").replaceChildren(remark(explain(error), "problem")),
);

function showOverall() {
  const { first = null, problem, lining, report } = view.status.comparison ?? {};
  const outcome = report ? { same: "none", different: "types only", incomplete: "incomplete" }[report.outcome] : "";
  byId("differences-note").textContent = first !== null ? `from tick ${first}` : outcome;
  const incomplete = report?.incomplete.flatMap(({ reason, remedy, commands }) => [
    remark(`Not compared: ${reason}`, "problem"),
    ...[explain(remedy), ...commands].map((text) => remark(text)),
  ]);
  const pairs = lining?.pairs.map(([a, b]) =>
    make("div", { className: "difference" }, span("paired actors"), span(a, "a"), span(b, "b")),
  );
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
    ...(incomplete ?? []),
    ...(changes ?? []),
    ...(tallies ?? []),
    ...(report ? [...report.notes, ...report.warnings].map((text) => remark(text)) : []),
    ...(pairs?.slice(0, LISTED_PAIRS) ?? []),
  ];
  if (problem) lines.unshift(remark(explain(problem), "problem"));
  byId("differences-overall").replaceChildren(...(lines.length > 0 ? [make("h3", {}, "Overall"), ...lines] : []));
}

/** Until the user moves it, the cursor stands on the first difference that is known. */
function goToFirst() {
  const { first = null, progress = 0 } = view.status.comparison ?? {};
  if (!view.isUnplaced) return;
  update({ tick: clamp(first ?? view.tick, ...extent()), isUnplaced: progress < 1 });
}

export function startDifferences() {
  if (!isComparing()) return;
  byId("differences").hidden = false;
  watch(() => [view.isUnplaced, view.status.version], goToFirst);
  watch(() => [view.tick, view.status.comparison?.progress], showHere);
  watch(() => ({ ...view.status.comparison, progress: 0 }), showOverall);
}
