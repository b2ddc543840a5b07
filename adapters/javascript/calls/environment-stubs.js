// Stubs for the environment that a learner's module expects: the DOM, p5, React, timers and user input.

import { Interruption } from "./tracer.js";

/** Replaces every blocking input function. Throws an `Interruption` of kind "input". @returns {never} */
export function waitForInput() {
  throw new Interruption("input", "it waits for input");
}

/**
 * Returns a proxy that accepts any property access, call or construction. Calls are reported to `onCall`.
 * @param {(args: any[], name: string | symbol) => void} onCall
 * @returns {any}
 */
export function createStub(onCall) {
  /** @type {Record<string | symbol, unknown>} */
  const fixedProperties = { [Symbol.toPrimitive]: () => 0, [Symbol.iterator]: () => [].values(), length: 0 };
  /** @type {string | symbol} */
  let lastPropertyName = "";
  /** @type {any} */
  const proxy = new Proxy(Object.bind(null), {
    get(_, key) {
      lastPropertyName = key;
      return key === "then" ? undefined : Object.hasOwn(fixedProperties, key) ? fixedProperties[key] : proxy;
    },
    set: () => true,
    construct: () => proxy,
    apply(_target, _receiver, args) {
      onCall(args, lastPropertyName);
      return proxy;
    },
  });
  return proxy;
}

export const UNIVERSAL_STUB = createStub(() => {});

const INPUT_MODULE_STUB = Object.assign(() => waitForInput, {
  createInterface: () => UNIVERSAL_STUB,
  question: waitForInput,
  questionInt: waitForInput,
  prompt: () => UNIVERSAL_STUB,
});

const identity = (/** @type {unknown} */ value) => value;
const REACT_STUB = {
  /** The setter mutates an array state in place, so that the checker can read the new board. @param {any} initialState */
  useState(initialState) {
    const value = typeof initialState === "function" ? initialState() : initialState;
    const setState = (/** @type {any} */ nextState) => {
      if (Array.isArray(value)) Object.assign(value, typeof nextState === "function" ? nextState(value) : nextState);
    };
    return [value, setState];
  },
  useRef: (/** @type {unknown} */ current) => ({ current }),
  useMemo: (/** @type {() => unknown} */ computeValue) => computeValue(),
  ...{ useCallback: identity, memo: identity, useEffect() {}, createElement() {}, createContext: UNIVERSAL_STUB },
  Component: class {},
};

/** Returns the stub for the package `name`, if it reads user input or renders a page. @param {string} name */
export const getPackageStub = (name) =>
  /readline|prompt|inquirer/.test(name) ? INPUT_MODULE_STUB : name === "react" ? REACT_STUB : undefined;

const STUBBED_GLOBALS = `localStorage sessionStorage navigator alert console setInterval clearInterval clearTimeout requestAnimationFrame Audio
  createCanvas background fill noFill stroke noStroke strokeWeight line ellipse circle rect square text textSize
  textAlign createP createDiv createButton select noLoop loop redraw frameRate push pop translate print color`;

/** Returns working versions of the p5 functions that a search may depend on. */
function createP5Stubs() {
  const { abs, ceil, floor, round, sqrt, pow, trunc } = Math;
  /** @param {any[]} args */
  const getOperands = (args) => (Array.isArray(args[0]) ? args[0] : args);
  return {
    ...{ abs, ceil, floor, round, sqrt, pow, int: trunc, width: 400, height: 400, mouseX: 0, mouseY: 0 },
    /** @param {any[]} args */
    max: (...args) => Math.max(...getOperands(args)),
    /** @param {any[]} args */
    min: (...args) => Math.min(...getOperands(args)),
    /** @param {number} value @param {number} low @param {number} high */
    constrain: (value, low, high) => Math.min(Math.max(value, low), high),
    /** @param {any} firstArgument @param {number} [secondArgument] */
    random(firstArgument = 1, secondArgument) {
      if (Array.isArray(firstArgument)) return firstArgument[floor(Math.random() * firstArgument.length)];
      return secondArgument === undefined
        ? Math.random() * firstArgument
        : firstArgument + Math.random() * (secondArgument - firstArgument);
    },
    /** @param {unknown[]} list */
    shuffle(list, inPlace = false) {
      const remainingItems = [...list];
      const shuffledItems = list.map(() => remainingItems.splice(floor(Math.random() * remainingItems.length), 1)[0]);
      return inPlace ? Object.assign(list, shuffledItems) : shuffledItems;
    },
  };
}

/** @param {string} name @param {unknown} value */
export const defineGlobal = (name, value) =>
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });

/** Installs the global stubs. Returns the load listeners, timer queue and random state that they update. */
export function installStubs() {
  /** @type {Function[]} */
  const loadListeners = [];
  /** @type {Function[]} */
  const timers = [];
  const randomState = { state: 0, isUsed: false };
  const pageStub = createStub(([firstArgument, secondArgument], name) => {
    if (/^(DOMContentLoaded|load)$/.test(typeof firstArgument === "string" ? firstArgument : ""))
      loadListeners.push(secondArgument);
    else if (typeof firstArgument === "function" && firstArgument !== pageStub && name === "ready")
      loadListeners.push(firstArgument);
  });
  const jQuery = new Proxy(pageStub, {
    apply(_target, _receiver, [firstArgument]) {
      if (typeof firstArgument === "function" && firstArgument !== pageStub) loadListeners.push(firstArgument);
      return pageStub;
    },
  });
  const globals = {
    ...Object.fromEntries(STUBBED_GLOBALS.split(/\s+/).map((name) => [name, UNIVERSAL_STUB])),
    ...createP5Stubs(),
    ...{ window: globalThis, document: pageStub, addEventListener: pageStub, $: jQuery, jQuery, React: REACT_STUB },
    ...{ prompt: waitForInput, confirm: waitForInput, onload: undefined },
    /** @param {Function} callback @param {number} _delay @param {unknown[]} args */
    setTimeout: (callback, _delay, ...args) => typeof callback === "function" && timers.push(() => callback(...args)),
  };
  for (const [name, value] of Object.entries(globals)) defineGlobal(name, value);
  // A Weyl sequence with a 32-bit mixer. It is seeded, so that a random mistake is reproducible.
  Math.random = () => {
    randomState.isUsed = true;
    randomState.state = (randomState.state + 0x9e3779b9) | 0;
    const firstRound = Math.imul(randomState.state ^ (randomState.state >>> 16), 0x21f0aaad);
    const secondRound = Math.imul(firstRound ^ (firstRound >>> 15), 0x735a2d97);
    return ((secondRound ^ (secondRound >>> 15)) >>> 0) / 2 ** 32;
  };
  return { loadListeners, timers, randomState };
}
