// Emulates the subset of p5.js that board games use, on the context of canvas.js.
import { attachCaptures, globalScope, UNIVERSAL_STUB } from "./globals.js";
import { createElementFunctions } from "./p5-elements.js";

const STUBBED_FUNCTIONS = `strokeWeight strokeCap strokeJoin smooth noSmooth textFont textStyle textLeading textWrap colorMode frameRate
  cursor noCursor tint noTint blendMode pixelDensity point bezier curve describe loadFont loadSound soundFormats filter
  randomSeed print erase noErase angleMode lerpColor createGraphics loadJSON userStartAudio getAudioContext
  curveVertex bezierVertex fullscreen storeItem noiseSeed rotateZ shearX shearY`;
const CONSTANT_NAMES =
  "CENTER CORNER CORNERS RADIUS LEFT RIGHT TOP BOTTOM BASELINE CLOSE ROUND SQUARE PROJECT BOLD NORMAL ITALIC RGB HSB HAND ARROW DEGREES RADIANS P2D HSL OPEN PIE CHORD MITER BEVEL BOLDITALIC CROSS WORD";
const MATH_FUNCTIONS = "abs ceil floor round sqrt pow exp log sin cos tan atan atan2";
const splitNames = (/** @type {string} */ list) => list.split(/\s+/);

function createMathFunctions() {
  const random = (/** @type {any} */ low = 1, /** @type {number=} */ high) => {
    if (Array.isArray(low)) return low[Math.floor(Math.random() * low.length)];
    return high === undefined ? Math.random() * low : low + Math.random() * (high - low);
  };
  const shuffle = (/** @type {unknown[]} */ items, inPlace = false) => {
    const keyedItems = items.map((item) => ({ item, key: Math.random() })).sort((a, b) => a.key - b.key);
    return Object.assign(
      inPlace ? items : [],
      keyedItems.map(({ item }) => item),
    );
  };
  const createVector = (x = 0, y = 0) => ({ x, y, copy: () => createVector(x, y) });
  return {
    ...Object.fromEntries(splitNames(MATH_FUNCTIONS).map((name) => [name, Reflect.get(Math, name)])),
    PI: Math.PI,
    TWO_PI: 2 * Math.PI,
    HALF_PI: Math.PI / 2,
    QUARTER_PI: Math.PI / 4,
    max: (/** @type {any} */ a, /** @type {number} */ b, c = -Infinity) =>
      Array.isArray(a) ? Math.max(...a) : Math.max(a, b, c),
    min: (/** @type {any} */ a, /** @type {number} */ b, c = Infinity) =>
      Array.isArray(a) ? Math.min(...a) : Math.min(a, b, c),
    int: (/** @type {unknown} */ value) => Math.trunc(Number(value)),
    float: Number,
    str: String,
    sq: (value = 0) => value * value,
    radians: (degrees = 0) => (degrees * Math.PI) / 180,
    dist: (x = 0, y = 0, toX = 0, toY = 0) => Math.hypot(toX - x, toY - y),
    lerp: (from = 0, to = 0, fraction = 0) => from + (to - from) * fraction,
    constrain: (value = 0, low = 0, high = 0) => Math.max(low, Math.min(high, value)),
    map: (value = 0, low = 0, high = 1, from = 0, to = 1) => from + ((value - low) / (high - low)) * (to - from),
    append: (/** @type {unknown[]} */ items, /** @type {unknown} */ item) => items.push(item) && items,
    millis: () => performance.now(),
    concat: (/** @type {unknown[]} */ first, /** @type {unknown[]} */ second) => first.concat(second),
    arrayCopy: (/** @type {unknown[]} */ from, /** @type {unknown[]} */ to) => void Object.assign(to, from),
    nf: String,
    noise: () => 0.5,
    getItem: () => null,
    createVector,
    random,
    shuffle,
  };
}

/**
 * @param {import("./canvas.js").CanvasContext} context
 * @param {unknown[]} mutableState Receives the objects that snapshots must include.
 */
function createDrawingFunctions(context, mutableState) {
  const style = { isFilled: true, isStroked: true, rect: "CORNER", ellipse: "CENTER", image: "CORNER" };
  /** @type {(typeof style)[]} */
  const styleStack = [];
  mutableState.push(style, styleStack, context);
  const updateStyle = (/** @type {object} */ changes) => void Object.assign(style, changes);
  const formatColor = (/** @type {any[]} */ ...components) =>
    [2, 4].includes(components.length) && components.at(-1) < 255 ? `transparent ${components}` : components.join();
  /** @param {string} mode @param {number[]} args @returns {[number, number, number, number]} */
  const resolveBox = (mode, [x, y, width, height = width]) => {
    if (mode === "CENTER") return [x - width / 2, y - height / 2, width, height];
    if (mode === "RADIUS") return [x - width, y - height, 2 * width, 2 * height];
    return mode === "CORNERS" ? [x, y, width - x, height - y] : [x, y, width, height];
  };
  const paintShape = (/** @type {string} */ kind, /** @type {number[][]} */ points) => {
    context.subpaths = [{ kind, points }];
    if (style.isFilled) context.fill();
    if (style.isStroked) context.stroke();
  };
  const drawPolygon = (/** @type {number[]} */ ...args) =>
    paintShape(
      "line",
      args.flatMap((x, index) => (index % 2 ? [] : [context.transformPoint(x, args[index + 1])])),
    );
  const drawRect = (/** @type {number[]} */ ...args) =>
    paintShape("rect", context.getCorners(...resolveBox(style.rect, args)));
  const drawEllipse = (/** @type {number[]} */ ...args) =>
    paintShape("ellipse", context.getCorners(...resolveBox(style.ellipse, args)));
  /** @type {number[]} */
  let vertices = [];
  Object.assign(context, { fillStyle: "255", font: "12px" });
  return {
    color: formatColor,
    background: () => context.shapes.clear(),
    clear: () => context.shapes.clear(),
    fill(/** @type {any[]} */ ...components) {
      style.isFilled = true;
      context.fillStyle = formatColor(...components);
    },
    stroke(/** @type {any[]} */ ...components) {
      style.isStroked = true;
      context.strokeStyle = formatColor(...components);
    },
    noFill: () => updateStyle({ isFilled: false }),
    noStroke: () => updateStyle({ isStroked: false }),
    rectMode: (rect = "") => updateStyle({ rect }),
    ellipseMode: (ellipse = "") => updateStyle({ ellipse }),
    imageMode: (image = "") => updateStyle({ image }),
    push() {
      styleStack.push({ ...style });
      context.save();
    },
    pop() {
      updateStyle(styleStack.pop() ?? style);
      context.restore();
    },
    translate: context.translate,
    rotate: context.rotate,
    scale: context.scale,
    resetMatrix: context.resetTransform,
    line: (x = 0, y = 0, toX = 0, toY = 0) => drawPolygon(x, y, toX, toY),
    triangle: drawPolygon,
    quad: drawPolygon,
    beginShape() {
      vertices = [];
    },
    vertex: (x = 0, y = 0) => vertices.push(x, y),
    endShape: () => drawPolygon(...vertices),
    rect: drawRect,
    square: (x = 0, y = 0, side = 0) => drawRect(x, y, side),
    ellipse: drawEllipse,
    circle: drawEllipse,
    arc: drawEllipse,
    loadImage: (src = "") => ({ src, width: 60, height: 60, resize: UNIVERSAL_STUB }),
    image: (/** @type {any} */ image, x = 0, y = 0, width = image.width, height = image.height) =>
      context.drawImage(image, ...resolveBox(style.image, [x, y, width, height])),
    textSize: (size = context.fontSize) => Object.assign(context, { font: `${size}px` }).fontSize,
    textWidth: (text = "") => context.measureText(text).width,
    textAlign(horizontal = "LEFT", vertical = "") {
      context.textAlign = horizontal.toLowerCase();
      if (vertical) context.textBaseline = vertical === "CENTER" ? "middle" : vertical.toLowerCase();
    },
    text(text = "", x = 0, y = 0, width = 0, height = 0) {
      const [left, top] = resolveBox(style.rect, [x, y, width, height]);
      context.fillText(text ?? "", left + width / 2, top + height / 2);
    },
  };
}

/**
 * Adds p5's API to `sketch`, and returns a function that starts the sketch.
 * @param {Record<string, any>} sketch
 * @param {any} document
 */
function installSketchApi(sketch, document) {
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("2d");
  const elements = createElementFunctions(document);
  const drawLoop = { isRunning: true };
  /** @type {unknown[]} */
  const mutableState = [sketch, drawLoop, canvas];
  const drawFrame = () => {
    sketch.frameCount++;
    context.resetTransform();
    sketch.draw?.();
  };
  const resizeCanvas = (width = 100, height = 100) => {
    Object.assign(canvas, { width, height });
    Object.assign(sketch, { width, height });
    return elements.wrap(canvas.isConnected ? canvas : document.body.appendChild(canvas));
  };
  const setLooping = (/** @type {boolean} */ value) => () => {
    drawLoop.isRunning = value;
  };
  Object.assign(
    sketch,
    Object.fromEntries(splitNames(STUBBED_FUNCTIONS).map((name) => [name, UNIVERSAL_STUB])),
    Object.fromEntries(splitNames(CONSTANT_NAMES).map((name) => [name, name])),
    createMathFunctions(),
    createDrawingFunctions(context, mutableState),
    elements.functions,
    {
      createCanvas: resizeCanvas,
      resizeCanvas,
      loop: setLooping(true),
      noLoop: setLooping(false),
      isLooping: () => drawLoop.isRunning,
      redraw: drawFrame,
    },
    {
      frameCount: 0,
      deltaTime: 16,
      pmouseX: 0,
      pmouseY: 0,
      mouseX: 0,
      mouseY: 0,
      mouseIsPressed: false,
      mouseButton: "LEFT",
      keyIsPressed: false,
      key: "",
      keyCode: 0,
      ENTER: 13,
      touches: [],
    },
    {
      windowWidth: globalScope.innerWidth,
      windowHeight: globalScope.innerHeight,
      displayWidth: globalScope.innerWidth,
      displayHeight: globalScope.innerHeight,
      drawingContext: context,
    },
  );
  const mouseCallbacks = {
    mousemove: ["mouseMoved"],
    mousedown: ["mousePressed", "touchStarted"],
    mouseup: ["mouseReleased", "touchEnded"],
    click: ["mouseClicked"],
  };
  for (const [type, names] of Object.entries(mouseCallbacks)) {
    const trackMouse = (/** @type {any} */ event) =>
      Object.assign(sketch, { mouseX: event.clientX, mouseY: event.clientY, mouseIsPressed: type === "mousedown" });
    document.addEventListener(type, attachCaptures(trackMouse, mutableState), true);
    document.addEventListener(type, (/** @type {any} */ event) => {
      sketch[names.find((name) => sketch[name]) ?? ""]?.(event);
      // A sketch may poll the mouse only in `draw`.
      if (type === "mousedown" && drawLoop.isRunning && !sketch.mousePressed && !sketch.mouseClicked) drawFrame();
    });
  }
  for (const [type, name] of Object.entries({ keydown: "keyPressed", keypress: "keyTyped", keyup: "keyReleased" })) {
    document.addEventListener(type, (/** @type {any} */ event) => {
      Object.assign(sketch, { key: event.key, keyCode: event.keyCode });
      sketch[name]?.(event);
    });
  }
  return () => {
    if (!sketch.setup && !sketch.draw) return;
    sketch.preload?.();
    sketch.setup?.();
    drawFrame();
    globalScope.setInterval(() => drawLoop.isRunning && drawFrame(), 1000 / 60);
  };
}

/**
 * Installs p5 in global mode and in instance mode. Returns a function that starts the global sketch.
 * @param {any} document
 */
export function installP5(document) {
  globalScope.p5 = class {
    /** @param {(sketch: object) => void} [defineSketch] */
    constructor(defineSketch) {
      if (!defineSketch) return;
      globalScope.setTimeout(installSketchApi(this, document));
      defineSketch(this);
    }
  };
  return installSketchApi(globalScope, document);
}
