// Which part of the world the map shows. It widens to hold every position seen, until the user takes over.

import { drag } from "./dom.js";

const MARGIN_PIXELS = 22;
const CLICK_PIXELS = 4;

export class Camera {
  low = [Infinity, Infinity];
  high = [-Infinity, -Infinity];
  /** @type {{ centre: number[], scale: number } | null} */
  chosen = null;

  /** @param {HTMLCanvasElement} canvas @param {() => void} redraw @param {(x: number, y: number) => void} click */
  constructor(canvas, redraw, click) {
    this.canvas = canvas;
    canvas.onwheel = (event) => {
      event.preventDefault();
      const [pivot, { centre, scale }] = [this.toWorld(event.offsetX, event.offsetY), this.frame()];
      const factor = 2 ** (-Math.sign(event.deltaY) / 3);
      this.chosen = {
        centre: centre.map((at, axis) => pivot[axis] + (at - pivot[axis]) / factor),
        scale: scale * factor,
      };
      redraw();
    };
    canvas.onpointerdown = (press) => {
      const { centre, scale } = this.frame();
      let hasMoved = false;
      drag(press, ({ clientX, clientY }) => {
        const moved = [clientX - press.clientX, clientY - press.clientY];
        hasMoved ||= Math.hypot(...moved) > CLICK_PIXELS;
        if (hasMoved) this.chosen = { centre: centre.map((at, axis) => at - moved[axis] / scale), scale };
        redraw();
      });
      canvas.onclick = (event) => hasMoved || click(event.offsetX, event.offsetY);
    };
    canvas.ondblclick = () => {
      this.reset();
      redraw();
    };
  }

  reset() {
    [this.low, this.high, this.chosen] = [[Infinity, Infinity], [-Infinity, -Infinity], null];
  }

  /** @param {number[]} point */
  include(point) {
    for (const axis of [0, 1]) {
      this.low[axis] = Math.min(this.low[axis], point[axis]);
      this.high[axis] = Math.max(this.high[axis], point[axis]);
    }
  }

  /** Fixes what the conversions below use, once for each drawing. */
  focus() {
    const size = [this.canvas.clientWidth, this.canvas.clientHeight];
    const isEmpty = this.low[0] > this.high[0];
    const spans = size.map((_, axis) => (isEmpty ? 0 : this.high[axis] - this.low[axis]));
    const scales = size.map(
      (pixels, axis) => Math.max(1, pixels - 2 * MARGIN_PIXELS) / (spans[axis] || Math.max(...spans) || 10),
    );
    const fitted = {
      centre: spans.map((span, axis) => (isEmpty ? 0 : this.low[axis] + span / 2)),
      scale: Math.min(...scales),
    };
    this.current = { ...(this.chosen ?? fitted), middle: size.map((pixels) => pixels / 2) };
    return this.current;
  }

  frame() {
    return this.current ?? this.focus();
  }

  /** @param {number[]} point @returns {[number, number]} */
  toScreen([x, y]) {
    const { centre, scale, middle } = this.frame();
    return [middle[0] + (x - centre[0]) * scale, middle[1] + (y - centre[1]) * scale];
  }

  /** @param {number} x @param {number} y */
  toWorld(x, y) {
    const { centre, scale, middle } = this.frame();
    return [x, y].map((pixels, axis) => centre[axis] + (pixels - middle[axis]) / scale);
  }
}
