// The points of one plot in one recording. New ones replace old ones as they arrive, so a zoom never blanks it.

import { get } from "./api.js";
import { view } from "./store.js";

/** @param {Field} field */
export const fieldName = ({ name, path }) => [name, path].filter(Boolean).join(".");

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
    for (let from = this.known.until; from < end;) {
      const { points, not_finite, next } = await get("series", { ...this.question, bins, from });
      const until = next ?? end;
      this.points = [
        ...this.points.filter(([tick]) => tick < from),
        ...points,
        ...this.points.filter(([tick]) => tick >= until),
      ];
      this.notFinite = [...this.notFinite.filter((tick) => tick < from || tick >= until), ...not_finite];
      this.known = { ...this.known, until: Math.max(this.known.start, Math.min(until, settled)) };
      if (step >= (this.widest?.known.step ?? 0))
        this.widest = { known: this.known, points: this.points, notFinite: this.notFinite };
      from = until;
      yield (until - start) / (end - start);
    }
  }

  /** A game gives the state of every tick, so a hole there means that the field did not exist. @param {number} from @param {number} to */
  isAbsentBetween(from, to) {
    const [{ field, side }, { start, until, step }] = [this.question, this.known];
    return (
      field.origin === "state" &&
      view.status.sides[side].simulated &&
      start <= from &&
      to < until &&
      to - from > 2 * step
    );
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
