// A 2D canvas context that records the visible shapes instead of pixels.
import { UNIVERSAL_STUB } from "./globals.js";

/** @typedef {{kind: string, box: number[], appearance: string}} Shape */
/** @typedef {{kind: string, points: number[][]}} Subpath */

const MAX_SHAPE_COUNT = 400;
const { abs, cos, sin, min, max, round } = Math;
const DEFAULT_STYLE = {
  fillStyle: "#000",
  strokeStyle: "#000",
  font: "10px sans-serif",
  textAlign: "start",
  textBaseline: "alphabetic",
  globalAlpha: 1,
  lineWidth: 1,
  matrix: [1, 0, 0, 1, 0, 0],
};
const STUBBED_METHODS =
  "clip setLineDash putImageData getImageData createImageData createLinearGradient createRadialGradient createPattern isPointInPath isPointInStroke createConicGradient getTransform getLineDash";

/** @param {number[][]} points */
function computeBoundingBox(points) {
  const [xCoordinates, yCoordinates] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [
    min(...xCoordinates),
    min(...yCoordinates),
    max(...xCoordinates) - min(...xCoordinates),
    max(...yCoordinates) - min(...yCoordinates),
  ].map(round);
}

/** @param {number[]} outer @param {number[]} inner */
function isCovering([left, top, width, height], [x, y, innerWidth, innerHeight]) {
  const containsCentre =
    abs(x + innerWidth / 2 - left - width / 2) <= width / 2 &&
    abs(y + innerHeight / 2 - top - height / 2) <= height / 2;
  return containsCentre && innerWidth <= width * 1.2 + 2 && innerHeight <= height * 1.2 + 2;
}

const isOpaque = (/** @type {unknown} */ colour) =>
  !/transparent|^(rgba|hsla)\(.*,\s*0?(\.\d+)?\s*\)$/.test(String(colour));

export class CanvasContext {
  /**
   * Keyed by kind, box and appearance, so that a shape that is drawn in every frame is stored once.
   * @type {Map<string, Shape>}
   */
  shapes = new Map();
  /** @type {Subpath[]} */
  subpaths = [];
  /** @type {object[]} */
  stateStack = [];
  fillStyle = DEFAULT_STYLE.fillStyle;
  strokeStyle = DEFAULT_STYLE.strokeStyle;
  font = DEFAULT_STYLE.font;
  textAlign = DEFAULT_STYLE.textAlign;
  textBaseline = DEFAULT_STYLE.textBaseline;
  globalAlpha = DEFAULT_STYLE.globalAlpha;
  lineWidth = DEFAULT_STYLE.lineWidth;
  matrix = DEFAULT_STYLE.matrix;

  /** @param {any} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /** @param {number} x @param {number} y */
  transformPoint(x, y) {
    const [a, b, c, d, e, f] = this.matrix;
    return [a * x + c * y + e, b * x + d * y + f];
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  getCorners(x, y, width, height) {
    return [
      this.transformPoint(x, y),
      this.transformPoint(x + width, y),
      this.transformPoint(x + width, y + height),
      this.transformPoint(x, y + height),
    ];
  }

  /** @param {string} kind @param {number[][]} points @param {unknown} appearance */
  addShape(kind, points, appearance) {
    const box = computeBoundingBox(points);
    if (!box.every(Number.isFinite) || this.globalAlpha === 0) return;
    this.shapes.set(`${kind} ${box} ${appearance}`, { kind, box, appearance: String(appearance) });
    if (this.shapes.size > MAX_SHAPE_COUNT) this.shapes.delete(this.shapes.keys().next().value ?? "");
  }

  /** @param {number[][]} points */
  eraseArea(points) {
    const box = computeBoundingBox(points);
    for (const [key, shape] of this.shapes) if (isCovering(box, shape.box)) this.shapes.delete(key);
  }

  reset() {
    this.shapes.clear();
    Object.assign(this, DEFAULT_STYLE, { subpaths: [], stateStack: [] });
  }

  save() {
    this.stateStack.push(Object.fromEntries(Object.keys(DEFAULT_STYLE).map((name) => [name, Reflect.get(this, name)])));
  }

  restore() {
    Object.assign(this, this.stateStack.pop());
  }

  /** @param {number[]} factors */
  transform(...factors) {
    const [[a, b, c, d], [p, q, r, s, x, y]] = [this.matrix, factors];
    this.matrix = [a * p + c * q, b * p + d * q, a * r + c * s, b * r + d * s, ...this.transformPoint(x, y)];
  }

  setTransform = (/** @type {number[]} */ ...matrix) => {
    this.matrix = matrix.length === 6 ? matrix : DEFAULT_STYLE.matrix;
  };
  resetTransform = () => this.setTransform();
  translate = (x = 0, y = 0) => this.transform(1, 0, 0, 1, x, y);
  scale = (x = 1, y = x) => this.transform(x, 0, 0, y, 0, 0);
  rotate = (angle = 0) => this.transform(cos(angle), sin(angle), -sin(angle), cos(angle), 0, 0);

  beginPath() {
    this.subpaths = [];
  }

  moveTo = (x = 0, y = 0) => void this.subpaths.push({ kind: "line", points: [this.transformPoint(x, y)] });
  lineTo = (x = 0, y = 0) => {
    const lastSubpath = this.subpaths.at(-1);
    if (lastSubpath?.kind === "line") lastSubpath.points.push(this.transformPoint(x, y));
    else this.moveTo(x, y);
  };
  closePath() {}
  arcTo = this.lineTo;
  quadraticCurveTo = (/** @type {number[]} */ ...args) => this.lineTo(...args.slice(-2));
  bezierCurveTo = this.quadraticCurveTo;
  rect = (x = 0, y = 0, width = 0, height = 0) =>
    void this.subpaths.push({ kind: "rect", points: this.getCorners(x, y, width, height) });
  roundRect = this.rect;
  ellipse = (x = 0, y = 0, radiusX = 0, radiusY = 0) =>
    void this.subpaths.push({
      kind: "ellipse",
      points: this.getCorners(x - radiusX, y - radiusY, 2 * radiusX, 2 * radiusY),
    });
  arc = (x = 0, y = 0, radius = 0) => this.ellipse(x, y, radius, radius);

  stroke() {
    for (const { kind, points } of this.subpaths) {
      if (kind !== "line") this.addShape(kind, points, this.strokeStyle);
      else
        for (let end = 1; end < points.length; end++)
          this.addShape(kind, points.slice(end - 1, end + 1), this.strokeStyle);
    }
  }

  fill() {
    for (const { kind, points } of this.subpaths) {
      if (kind === "rect" && this.globalAlpha === 1 && isOpaque(this.fillStyle)) this.eraseArea(points);
      if (points.length > 2) this.addShape(kind === "line" ? "polygon" : kind, points, `filled ${this.fillStyle}`);
    }
  }

  /** Returns a method that paints a rectangle without changing the current path. @param {"fill" | "stroke"} operation */
  createRectPainter =
    (operation) =>
    (x = 0, y = 0, width = 0, height = 0) => {
      const { subpaths } = this;
      this.subpaths = [{ kind: "rect", points: this.getCorners(x, y, width, height) }];
      this[operation]();
      this.subpaths = subpaths;
    };
  fillRect = this.createRectPainter("fill");
  strokeRect = this.createRectPainter("stroke");
  clearRect = (x = 0, y = 0, width = 0, height = 0) => this.eraseArea(this.getCorners(x, y, width, height));

  get fontSize() {
    return Number(/([\d.]+)p[xt]/.exec(this.font)?.[1] ?? 16);
  }

  measureText = (text = "") => ({
    width: 0.6 * this.fontSize * [...String(text)].length,
    actualBoundingBoxAscent: 0.7 * this.fontSize,
    actualBoundingBoxDescent: 0,
  });

  fillText = (text = "", x = 0, y = 0) => {
    const [width, height] = [this.measureText(text).width, 0.7 * this.fontSize];
    const left = x - width * ({ center: 0.5, right: 1, end: 1 }[this.textAlign] ?? 0);
    const top = y - height * ({ top: 0, hanging: 0, middle: 0.5 }[this.textBaseline] ?? 1);
    if (String(text).trim()) this.addShape("text", this.getCorners(left, top, width, height), String(text).trim());
  };
  strokeText = this.fillText;

  /**
   * A sprite is identified by its image's file name and its source rectangle.
   * @param {any} image
   * @param {number[]} args
   */
  drawImage(image, ...args) {
    const sourceRect = args.length === 8 ? args.splice(0, 4) : [];
    const [x, y, width = image.width || 60, height = image.height || 60] = args;
    this.addShape(
      "image",
      this.getCorners(x, y, width, height),
      [String(image.src).split("/").pop()?.slice(-40), ...sourceRect].join(" "),
    );
  }
}

for (const name of STUBBED_METHODS.split(" ")) Reflect.set(CanvasContext.prototype, name, () => UNIVERSAL_STUB);
