// A stretch of the matching messages that grows at either end and stays bounded.

import { get } from "./api.js";
import { view } from "./store.js";

const PAGE_ROWS = 60;
const MAX_ROWS = 1200;

/** Negative if `a` comes first. @param {Place} a @param {Place} b */
export const order = (a, b) => a[0] - b[0] || a[1] - b[1];

export class Excerpt {
  /** @type {Row[]} */
  rows = [];

  /** @param {number} side @param {Filter} filter @param {Place} place Where it begins to grow. */
  constructor(side, filter, place) {
    this.question = { side, filter, limit: PAGE_ROWS };
    /** Where to go on from, or null where the recording ends. @type {{ before: Place | null, after: Place | null }} */
    this.ends = { before: place, after: place };
    /** Rows may be lacking from this tick on, where the file was still being written when they were asked for. */
    this.settled = this.settledNow();
  }

  settledNow() {
    return view.status.sides[this.question.side].settled;
  }

  isBehind() {
    return this.settled < this.settledNow();
  }

  /** @param {Place} place */
  covers(place) {
    const { before, after } = this.ends;
    return (!before || order(before, place) <= 0) && (!after || order(place, after) <= 0);
  }

  /** That of the first row at or after a place. @param {Place} place */
  indexOf(place) {
    const index = this.rows.findIndex((row) => order(row.place, place) >= 0);
    return index < 0 ? this.rows.length : index;
  }

  /** Reads one more page, and returns by how many places the earlier rows have moved. @param {"before" | "after"} end */
  async grow(end) {
    const [from, settled] = [this.ends[end], this.settledNow()];
    const page = await get("messages", { ...this.question, from, backwards: end === "before" });
    if (from !== this.ends[end]) return 0;
    this.settled = Math.min(this.settled, settled);
    this.ends[end] = page.next;
    if (end === "before") {
      this.rows.unshift(...page.rows);
      this.ends.after = this.rows.splice(MAX_ROWS)[0]?.place ?? this.ends.after;
      return page.rows.length;
    }
    this.rows.push(...page.rows);
    const dropped = this.rows.splice(0, this.rows.length - MAX_ROWS).length;
    if (dropped > 0) this.ends.before = this.rows[0].place;
    return -dropped;
  }

  /** Forgets ticks of which a growing file now has more. Returns false if nothing is left. */
  forgetUnsettled() {
    const tick = this.settled;
    this.settled = this.settledNow();
    if (this.ends.before && order(this.ends.before, [tick, 0]) > 0) return false;
    if (this.covers([tick, 0])) {
      this.rows.length = this.indexOf([tick, 0]);
      this.ends.after = [tick, 0];
    }
    return true;
  }
}
