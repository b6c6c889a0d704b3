// Draws tracings with three.js, under an orbit camera, and finds the one under the pointer.

import { begin, caption, colour, multiples, roundStep, shortNumber } from "./canvas.js";
import * as three from "./three.js";

/** @import { Batch, Tracing } from "./space-lines.js" */

const FIELD_OF_VIEW = 40;
/** A wide line is two triangles, which are too slow for a crowd. */
const MAX_WIDE_LINES = 6000;
const MAX_LABELS = 150;
const GRID_CELLS = 12;
const PICK_PIXELS = 8;

// Colours are written to the screen as they are given.
three.ColorManagement.enabled = false;

/** @param {Batch} batch */
function geometryOf({ positions, colors }) {
  const geometry = new three.BufferGeometry();
  geometry.setAttribute("position", new three.BufferAttribute(positions.used(), 3));
  return geometry.setAttribute("color", new three.BufferAttribute(colors.used(), 3));
}

/** From a point to a line between two others. @param {number[]} point @param {number[]} from @param {number[]} to */
function distance([x, y], [fromX, fromY], [toX, toY]) {
  const [across, along] = [toX - fromX, toY - fromY];
  const share = ((x - fromX) * across + (y - fromY) * along) / (across * across + along * along || 1);
  const nearest = Math.max(0, Math.min(1, share));
  return Math.hypot(fromX + nearest * across - x, fromY + nearest * along - y);
}

export class Stage {
  scene = new three.Scene();
  camera = new three.PerspectiveCamera(FIELD_OF_VIEW);
  /** Holds all that has been shown, so that the picture stays still while the cursor moves. */
  bounds = new three.Box3();
  /** @type {Tracing[]} */
  tracings = [];
  /** @type {(three.LineSegments | three.LineSegments2 | three.Points)[]} */
  objects = [];
  /** The labels that have room, each with its left, right and baseline. @type {{ figure: Figure, box: number[] }[]} */
  shownLabels = [];
  gridStep = 0;
  /** Whether the camera is where the user or the address has put it. */
  isPlaced = false;
  thin = new three.LineBasicMaterial({ vertexColors: true, depthTest: false });
  faint = new three.LineBasicMaterial({ depthTest: false });
  /** A is wider than B, and so shows where they coincide. */
  wide = [2.5, 1.5].map((linewidth) => new three.LineMaterial({ vertexColors: true, linewidth, depthTest: false }));
  dots = [10, 6].map(
    (size) => new three.PointsMaterial({ vertexColors: true, size, sizeAttenuation: false, depthTest: false }),
  );

  /** @param {HTMLCanvasElement} canvas @param {HTMLCanvasElement} overlay @param {(eye: number[]) => void} onMoved */
  constructor(canvas, overlay, onMoved) {
    this.overlay = overlay;
    this.renderer = new three.WebGLRenderer({ canvas, antialias: true });
    this.renderer.outputColorSpace = three.LinearSRGBColorSpace;
    this.controls = new three.OrbitControls(this.camera, overlay);
    this.controls.zoomToCursor = true;
    let isHeld = false;
    this.controls.addEventListener("start", () => (isHeld = true));
    this.controls.addEventListener("change", () => {
      this.isPlaced ||= isHeld;
      if (isHeld) this.draw();
    });
    this.controls.addEventListener("end", () => {
      isHeld = false;
      const eye = [...this.camera.position, ...this.controls.target];
      if (this.isPlaced) onMoved(eye.map((number) => Number(number.toPrecision(6))));
    });
  }

  /** @param {number[] | null} eye Its place and what it looks at, or null to see everything. */
  place(eye) {
    this.isPlaced = eye !== null;
    if (!eye) return;
    this.camera.position.fromArray(eye);
    this.controls.target.fromArray(eye, 3);
    this.controls.update();
  }

  forgetBounds() {
    this.bounds.makeEmpty();
  }

  /** What is flat is seen from straight above. */
  fit() {
    const { center, radius } = this.bounds.getBoundingSphere(new three.Sphere());
    const size = this.bounds.getSize(new three.Vector3());
    const slope = Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
    const isFlat = size.y <= radius * 1e-3;
    const direction = new three.Vector3(0, 1, isFlat ? 1e-4 : 0.8).normalize();
    const reach = Math.max(size.x / this.camera.aspect, size.z * direction.y + size.y * direction.z) / 2 || 1;
    const depth = (size.z * direction.z + size.y * direction.y) / 2;
    this.camera.position.copy(center).addScaledVector(direction, (1.1 * reach) / slope + depth);
    this.controls.target.copy(center);
    this.controls.update();
  }

  createGrid() {
    const { min, max } = this.bounds;
    const step = (this.gridStep = roundStep((Math.max(max.x - min.x, max.z - min.z) || 10) / GRID_CELLS));
    const [left, right] = [Math.floor(min.x / step) * step, Math.ceil(max.x / step) * step];
    const [far, near] = [Math.floor(min.z / step) * step, Math.ceil(max.z / step) * step];
    const level = Math.max(min.y, Math.min(0, max.y));
    const positions = [
      ...multiples(step, left, right + step / 2).flatMap((x) => [x, level, far, x, level, near]),
      ...multiples(step, far, near + step / 2).flatMap((z) => [left, level, z, right, level, z]),
    ];
    const geometry = new three.BufferGeometry();
    geometry.setAttribute("position", new three.BufferAttribute(new Float32Array(positions), 3));
    return new three.LineSegments(geometry, this.faint);
  }

  /** @param {Tracing} tracing @param {number} style @returns {Stage["objects"]} */
  createObjects({ lines, dots }, style) {
    const points = new three.Points(geometryOf(dots), this.dots[style]);
    if (lines.owners.length > MAX_WIDE_LINES || lines.owners.length === 0) {
      return [new three.LineSegments(geometryOf(lines), this.thin), points];
    }
    const geometry = new three.LineSegmentsGeometry()
      .setPositions(lines.positions.used())
      .setColors(lines.colors.used());
    return [new three.LineSegments2(geometry, this.wide[style]), points];
  }

  /** @param {Tracing[]} tracings One for each recording. */
  show(tracings) {
    this.tracings = tracings;
    const point = new three.Vector3();
    for (const { lines, dots, labels } of tracings) {
      for (const { positions } of [lines, dots]) this.bounds.union(new three.Box3().setFromArray(positions.used()));
      labels.forEach(({ at }) => this.bounds.expandByPoint(point.fromArray(at)));
    }
    this.scene.clear();
    this.objects.forEach(({ geometry }) => geometry.dispose());
    this.objects = tracings.flatMap((tracing, index) => this.createObjects(tracing, index + 2 - tracings.length));
    if (!this.bounds.isEmpty()) this.objects.unshift(this.createGrid());
    this.objects.forEach((object, renderOrder) =>
      this.scene.add(Object.assign(object, { renderOrder, frustumCulled: false })),
    );
    this.draw();
  }

  /** In pixels of the overlay, or null behind the camera. @param {ArrayLike<number>} positions @param {number} offset */
  project(positions, offset, point = new three.Vector3()) {
    const { x, y, z } = point.fromArray(positions, offset).project(this.camera);
    return Math.abs(z) <= 1 ? [((x + 1) / 2) * this.size[0], ((1 - y) / 2) * this.size[1]] : null;
  }

  size = [0, 0];

  draw() {
    const { pen, width, height } = begin(this.overlay);
    if (width === 0 || height === 0) return;
    if (String([width, height]) !== String(this.size))
      this.renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    this.size = [width, height];
    this.camera.aspect = width / height;
    if (!this.isPlaced && !this.bounds.isEmpty()) this.fit();
    const away = this.camera.position.distanceTo(this.controls.target) || 1;
    const extent = this.bounds.getSize(new three.Vector3()).length();
    Object.assign(this.camera, { near: away / 100, far: (away + extent) * 10 }).updateProjectionMatrix();
    this.faint.color.set(colour("line").trim());
    this.renderer.setClearColor(colour("panel").trim());
    this.renderer.render(this.scene, this.camera);
    this.drawLabels(pen);
    if (this.gridStep) caption(pen, `grid ${shortNumber(this.gridStep)}`, 6, height - 6);
  }

  /** Each is left out if an earlier one has its place. @param {CanvasRenderingContext2D} pen */
  drawLabels(pen) {
    const taken = new Set();
    this.shownLabels = [];
    for (const { at, text, figure } of this.tracings.flatMap(({ labels }) => labels)) {
      if (this.shownLabels.length === MAX_LABELS) break;
      const [x, y] = this.project(at, 0) ?? [-1, -1];
      // In a crowd, measuring every text would take longer than drawing.
      const cell = `${Math.round(x / 8)} ${Math.round(y / 8)}`;
      if (x < 0 || y < 0 || x > this.size[0] || y > this.size[1] || taken.has(cell)) continue;
      taken.add(cell);
      const width = pen.measureText(text).width;
      const left = Math.min(x + 7, this.size[0] - width - 2);
      const isFree = (/** @type {number} */ line) =>
        this.shownLabels.every(({ box }) => box[1] < left || box[0] > left + width || Math.abs(box[2] - line) > 12);
      const line = [y + 4, y - 9, y + 17].find(isFree);
      if (line === undefined) continue;
      this.shownLabels.push({ figure, box: [left, left + width, line] });
      caption(pen, text, left, line, figure.textColour);
    }
  }

  /** @param {number} x @param {number} y */
  pick(x, y) {
    const label = this.shownLabels.find(({ box }) => box[0] <= x && x <= box[1] && Math.abs(box[2] - 4 - y) < 7);
    let [found, least] = [label?.figure, label ? PICK_PIXELS / 2 : PICK_PIXELS];
    const point = new three.Vector3();
    for (const { lines, dots } of this.tracings) {
      for (const batch of [dots, lines]) {
        const ends = batch === dots ? 1 : 2;
        batch.owners.forEach((figure, index) => {
          const from = this.project(batch.positions.all, index * ends * 3, point);
          const to = this.project(batch.positions.all, (index * ends + ends - 1) * 3, point);
          // A dot is on top of the lines that end in it.
          const away = from && to ? distance([x, y], from, to) - (ends === 1 ? 3 : 0) : Infinity;
          if (away < least) [found, least] = [figure, away];
        });
      }
    }
    return found;
  }
}
