// The points of one plot in one recording. New ones replace old ones as they arrive, so a zoom never blanks it.

import { get } from "./api.js";
import { view } from "./store.js";

/** @param {Field} field */
export const fieldName = ({ name, path }) => [name, path].filter(Boolean).join(".");

/** Beyond this many ticks, the game takes long enough for keyframes to be shown first. */
const ROUGH_FROM_TICKS = 6000;
const FIRST_REACH_TICKS = 1024;

/** The ticks from `start` until `until` are known in bins of `step`. @typedef {{ start: number, until: number, step: number }} Known */

export class Series {
  /** @type {Point[]} */
  points = [];
  /** @type {number[]} */
  notFinite = [];
  /** @type {Known} */
  known = { start: 0, until: 0, step: 0 };
  /** The widest view so far, which is the slowest to read again. @type {{ known: Known, points: Point[], notFinite: number[] } | null} */
  widest = null;

  /** @param {Plot} plot @param {number} side */
  constructor(plot, side) {
    this.question = { ...plot, side };
  }

  /**
   * Reads what is missing of some bins, and yields the share that is done after each piece.
   * @param {Bins} bins
   * @param {number} settled Later ticks may yet change.
   */
  async *read(bins, settled) {
    const { start, step, count } = bins;
    const leadsIn = (/** @type {Known} */ known) => known.step === step && known.start <= start && start <= known.until;
    if (this.widest && leadsIn(this.widest.known) && !leadsIn(this.known)) Object.assign(this, this.widest);
    if (!leadsIn(this.known)) this.known = { start, until: start, step };
    const end = start + step * count;
    if (this.isSimulated() && end - this.known.until > ROUGH_FROM_TICKS) yield* this.readRoughly(bins);
    for (let from = this.known.until; from < end;) {
      const { points, not_finite, next } = await get("series", { ...this.question, bins, from });
      const until = next ?? end;
      this.replace(from, until, points);
      this.notFinite = [...this.notFinite.filter((tick) => tick < from || tick >= until), ...not_finite];
      this.known = { ...this.known, until: Math.max(this.known.start, Math.min(until, settled)) };
      if (step >= (this.widest?.known.step ?? 0))
        this.widest = { known: this.known, points: this.points, notFinite: this.notFinite };
      from = until;
      yield (until - start) / (end - start);
    }
    if (!this.isSimulated()) await this.readNeighbours(start, end);
  }

  /** Whether every tick has its own value. */
  isSimulated() {
    const { field, side } = this.question;
    return field.origin === "state" && view.status.sides[side].simulated;
  }

  /** Whether the value may be any other between its points. */
  isSampled() {
    const { field, side } = this.question;
    return field.origin === "state" && !view.status.sides[side].has_every_state;
  }

  /** Fills what is not known yet from keyframes. @param {Bins} bins */
  async *readRoughly(bins) {
    const end = bins.start + bins.step * bins.count;
    for (let from = this.known.until; from < end;) {
      const { points, next } = await get("series", { ...this.question, bins, from, is_rough: true });
      this.replace(from, next ?? end, points);
      from = next ?? end;
      yield 0;
    }
  }

  /** @param {number} from @param {number} until @param {Point[]} points */
  replace(from, until, points) {
    const [before, after] = [
      this.points.filter(([tick]) => tick < from),
      this.points.filter(([tick]) => tick >= until),
    ];
    this.points = [...before, ...points, ...after];
  }

  /** The earliest or the latest point of some ticks. @param {number} start @param {number} until @param {boolean} isLatest */
  async endOf(start, until, isLatest) {
    const bins = { start, step: until - start, count: 1 };
    let found = null;
    for (let from = start; from < until && (isLatest || !found);) {
      const { ends, next } = await get("series", { ...this.question, bins, from });
      found = ends?.[Number(isLatest)] ?? found;
      from = next ?? until;
    }
    return found;
  }

  /** The line runs to the nearest point outside the ticks in sight, however far off that is. @param {number} start @param {number} end */
  async readNeighbours(start, end) {
    const side = view.status.sides[this.question.side];
    for (
      let [until, reach] = [start, FIRST_REACH_TICKS];
      until > side.start;
      [until, reach] = [until - reach, reach * 4]
    ) {
      const point = await this.endOf(Math.max(0, until - reach), until, true);
      if (!point) continue;
      this.replace(point[0], start, [point]);
      break;
    }
    const point = end <= side.end && (await this.endOf(end, side.end + 1, false));
    if (point) this.replace(end, point[0] + 1, [point]);
    this.known = { ...this.known, start, until: Math.min(this.known.until, end) };
  }

  /** A game gives the state of every tick, so a hole there means that the field did not exist. @param {number} from @param {number} to */
  isAbsentBetween(from, to) {
    const { start, until, step } = this.known;
    return this.isSimulated() && start <= from && to < until && to - from > 2 * step;
  }

  /** The lowest and highest value at one tick. @param {number} tick */
  async valuesAt(tick) {
    const { points, not_finite } = await get("series", {
      ...this.question,
      bins: { start: tick, step: 1, count: 1 },
      from: tick,
    });
    return { values: points.map(([, value]) => value), isFinite: not_finite.length === 0 };
  }
}
