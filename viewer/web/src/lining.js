// The page counts in A's ticks, and the server in each recording's own. This translates for a B that is shifted.

/** @type {Lining} */
let lining = { shift: 0, pairs: [] };

/** @param {number} tick */
const toOwn = (tick) => Math.max(0, tick + lining.shift);
/** @param {number} tick */
const toPage = (tick) => tick - lining.shift;

/** A copy in which the numbers under some keys have moved. A place or a point has its tick first. @param {any} object @param {string[]} keys @param {(tick: number) => number} move */
function moved(object, keys, move) {
  const copy = { ...object };
  for (const key of keys.filter((key) => object[key] !== null && object[key] !== undefined)) {
    copy[key] = Array.isArray(object[key]) ? [move(object[key][0]), object[key][1]] : move(object[key]);
  }
  return copy;
}

/** @param {object[]} objects @param {string[]} keys */
const allToPage = (objects, ...keys) => objects.map((object) => moved(object, keys, toPage));

/** @param {Point[]} points @returns {Point[]} */
const pointsToPage = (points) => points.map(([tick, value]) => [toPage(tick), value]);

/** @param {any} question */
const isAboutB = (question) => (question.mark ?? question).side === 1;

/** A question as the server must be asked it. @param {any} question */
export function ownQuestion(question) {
  if (!isAboutB(question)) return question;
  const own = moved(question, ["tick", "place", "from", "to"], toOwn);
  if (own.bins) own.bins = moved(own.bins, ["start"], toOwn);
  if (own.mark) own.mark = moved(own.mark, ["tick"], toOwn);
  own.actor &&= lining.pairs.find(([a]) => a === own.actor)?.[1] ?? own.actor;
  return own;
}

/** @type {{ [Route in keyof Answers]?: (answer: Answers[Route], question: any) => Answers[Route] }} */
const ANSWERS_OF_B = {
  position: toPage,
  messages: (page) => ({ ...moved(page, ["next"], toPage), rows: allToPage(page.rows, "place") }),
  message: (answer) => ({
    ...answer,
    message: moved(answer.message, ["place"], toPage),
    causes: allToPage(answer.causes, "place"),
    effects: allToPage(answer.effects, "place"),
  }),
  state: (tree) => moved(tree, ["tick", "before"], toPage),
  map: (map) => moved(map, ["tick"], toPage),
  shapes: (sketch) => ({ ...sketch, origins: allToPage(sketch.origins, "tick") }),
  find: (search) => ({ ...search, matches: allToPage(search.matches, "tick", "until") }),
  history: (history) => ({
    ...history,
    changes: history.changes.map((change) => ({
      ...moved(change, ["tick"], toPage),
      links: allToPage(change.links, "tick"),
    })),
  }),
  series: ({ points, not_finite, ends, next }, { bins }) => {
    const isAsked = (/** @type {number} */ tick) => tick < bins.start + bins.step * bins.count;
    return {
      points: pointsToPage(points).filter(([tick]) => isAsked(tick)),
      not_finite: not_finite.map(toPage).filter(isAsked),
      ends: ends && pointsToPage(ends),
      next: next === null ? null : toPage(next),
    };
  },
};

/** An answer in the page's ticks. @template {keyof Answers} Route @param {Route} route @param {object} question @param {Answers[Route]} answer */
export const pageAnswer = (route, question, answer) =>
  isAboutB(question) ? (ANSWERS_OF_B[route]?.(answer, question) ?? answer) : answer;

/** Takes the lining from a status, and returns that in the page's ticks. @param {Status} status @returns {Status} */
export function lineUp(status) {
  const [a, b] = status.sides;
  lining = status.comparison?.lining ?? lining;
  if (lining.shift === 0) return status;
  const shifted = {
    ...moved(b, ["start", "end", "settled"], (tick) => Math.max(0, toPage(tick))),
    clock: pointsToPage(b.clock),
    tags: allToPage(b.tags, "tick"),
    crash: b.crash && moved(b.crash, ["tick"], toPage),
    gaps: allToPage(b.gaps, "start", "end"),
    screenshots: allToPage(b.screenshots, "tick"),
  };
  return { ...status, sides: [a, shifted] };
}
