// Turns shapes into the lines, dots and labels that the 3D view draws, in coordinates whose y is up.

const CIRCLE_SEGMENTS = 24;
const CROWD_CIRCLE_SEGMENTS = 10;
const CROWD_SHAPES = 1000;
const HEAD_SHARE = 0.2;

/** @typedef {[x: number, y: number, z: number]} Vector */

/** Floats that grow as they are added to. */
class Floats {
  all = new Float32Array(1024);
  length = 0;

  /** @param {ArrayLike<number>} three */
  add(three) {
    if (this.length + 3 > this.all.length) {
      const grown = new Float32Array(this.all.length * 4);
      grown.set(this.all);
      this.all = grown;
    }
    this.all[this.length++] = three[0];
    this.all[this.length++] = three[1];
    this.all[this.length++] = three[2];
  }

  used = () => this.all.subarray(0, this.length);
}

/** Points with a colour each, and for each primitive the figure that it belongs to. */
export class Batch {
  positions = new Floats();
  colors = new Floats();
  /** @type {Figure[]} */
  owners = [];
}

/** @param {Vector} at @param {Vector} by @param {number} times @returns {Vector} */
const moved = (at, by, times) => [at[0] + by[0] * times, at[1] + by[1] * times, at[2] + by[2] * times];

/** A flat shape lies on the ground. @param {Figure} figure @param {"y" | "z"} up */
function pointsOf({ coordinates, isFlat }, up) {
  /** @type {Vector[]} */
  const points = [];
  for (let index = 0; index < coordinates.length; index += 3) {
    const [x, y, z] = [coordinates[index], coordinates[index + 1], coordinates[index + 2]];
    points.push(up === "z" ? [x, z, -y] : isFlat ? [x, 0, y] : [x, y, z]);
  }
  return points;
}

/** All that one recording shows. */
export class Tracing {
  lines = new Batch();
  dots = new Batch();
  /** @type {{ at: Vector, text: string, figure: Figure }[]} */
  labels = [];

  /** @param {Figure[]} figures @param {"y" | "z"} up @param {number} longestHead */
  constructor(figures, up, longestHead) {
    const segments = figures.length > CROWD_SHAPES ? CROWD_CIRCLE_SEGMENTS : CIRCLE_SEGMENTS;
    const angles = Array.from({ length: segments + 1 }, (_, index) => (index / segments) * 2 * Math.PI);
    this.circle = angles.map((angle) => [Math.cos(angle), Math.sin(angle)]);
    this.longestHead = longestHead;
    for (const figure of figures) this.add(figure, pointsOf(figure, up));
  }

  /** @param {Figure} figure @param {Vector[]} points */
  add(figure, points) {
    const [first, second = first] = points;
    const { kind, text } = figure;
    if (kind === "point" || kind === "actor" || (points.length === 1 && kind === "path")) this.dot(figure, first);
    if (text) this.labels.push({ at: first, text, figure });
    if (kind === "arrow") this.arrow(figure, first, second);
    if (kind === "box") this.box(figure, first, second);
    if (kind === "sphere") this.sphere(figure, first);
    if (kind === "path" || kind === "actor") this.path(figure, points);
    for (let index = 1; kind === "line" && index < points.length; index += 2)
      this.line(figure, points[index - 1], points[index]);
  }

  /** @param {Figure} figure @param {Vector} at */
  dot(figure, at) {
    this.dots.positions.add(at);
    this.dots.colors.add(figure.color);
    this.dots.owners.push(figure);
  }

  /** @param {Figure} figure @param {Vector} from @param {Vector} to */
  line(figure, from, to) {
    const { positions, colors, owners } = this.lines;
    positions.add(from);
    positions.add(to);
    colors.add(figure.color);
    colors.add(figure.color);
    owners.push(figure);
  }

  /** @param {Figure} figure @param {Vector[]} points */
  path(figure, points) {
    for (let index = 1; index < points.length; index++) this.line(figure, points[index - 1], points[index]);
  }

  /** @param {Figure} figure @param {Vector} from @param {Vector} to */
  arrow(figure, from, to) {
    const [x, y, z] = moved(to, from, -1);
    const [length, level] = [Math.hypot(x, y, z), Math.hypot(x, z)];
    if (length === 0) return this.dot(figure, to);
    const head = Math.min(length * HEAD_SHARE, this.longestHead);
    const base = moved(to, [x, y, z], -head / length);
    /** @type {Vector} */
    const across = level > 0 ? [-z / level, 0, x / level] : [1, 0, 0];
    this.line(figure, from, to);
    this.path(figure, [moved(base, across, head / 2.5), to, moved(base, across, -head / 2.5)]);
  }

  /** @param {Figure} figure @param {Vector} low @param {Vector} high */
  box(figure, low, high) {
    /** Each bit chooses one axis's end. @param {number} bits @returns {Vector} */
    const corner = (bits) => [(bits & 1 ? high : low)[0], (bits & 2 ? high : low)[1], (bits & 4 ? high : low)[2]];
    for (let bits = 0; bits < 8; bits++) {
      for (const axis of [1, 2, 4]) {
        if (!(bits & axis) && !(figure.isFlat && (bits | axis) & 2))
          this.line(figure, corner(bits), corner(bits | axis));
      }
    }
  }

  /** @param {Figure} figure @param {Vector} centre */
  sphere(figure, centre) {
    const planes = figure.isFlat
      ? [[0, 2]]
      : [
          [0, 2],
          [0, 1],
          [1, 2],
        ];
    for (const [first, second] of planes) {
      const ring = this.circle.map(([cosine, sine]) => {
        /** @type {Vector} */
        const point = [centre[0], centre[1], centre[2]];
        point[first] += cosine * figure.radius;
        point[second] += sine * figure.radius;
        return point;
      });
      this.path(figure, ring);
    }
  }
}
