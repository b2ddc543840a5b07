// Games run in this process's global scope, where a search is many times faster than in a `vm` context.

/** @type {Record<string, any>} */
export const globalScope = globalThis;
/** The key under which an uninstrumented function lists the values in its closure that a snapshot must include. */
export const CAPTURED_VALUES = Symbol("held");

const { getOwnPropertyNames, getOwnPropertyDescriptor, getPrototypeOf, is, keys } = Object;
const { apply, defineProperty, set } = Reflect;
const { bind, toString: functionToString } = Function.prototype;
const { Map: NativeMap } = globalThis;
/** Descriptors are stored instead of values, since Node.js's getters load a module on first access. */
const originalDescriptors = new NativeMap(
  getOwnPropertyNames(globalScope).map((name) => [name, getOwnPropertyDescriptor(globalScope, name)]),
);

const globalPrototype = getPrototypeOf(globalScope);

/** @param {string} name */
export const isBuiltIn = (name) => originalDescriptors.has(name);

/** Returns the built-in objects and their prototypes. @returns {object[]} */
export const listBuiltIns = () =>
  [...originalDescriptors.values()]
    .flatMap((descriptor) => [descriptor?.value, descriptor?.value?.prototype])
    .concat(process, performance)
    .filter((value) => Object(value) === value);

/**
 * Passes each global to `visit`, and returns a function that restores their current values.
 * @param {(value: unknown) => void} visit
 */
export function saveGlobals(visit) {
  const listGlobalNames = () => keys(globalScope).filter((name) => !originalDescriptors.get(name)?.get);
  const savedValues = new NativeMap(listGlobalNames().map((name) => [name, globalScope[name]]));
  for (const [name, value] of savedValues) {
    if (value === undefined || value === globalPrototype[name]) continue;
    visit(name);
    visit(value);
  }
  return () => {
    for (const name of listGlobalNames()) {
      // Deleting a global would deoptimize the compiled code that uses it.
      const value = savedValues.has(name) ? savedValues.get(name) : globalPrototype[name];
      if (!is(globalScope[name], value)) set(globalScope, name, value);
    }
  };
}

/**
 * Defines globals for the game. New names go on the global object's prototype, which snapshots skip.
 * @param {Record<string, unknown>} values
 */
export function defineGlobals(values) {
  for (const [name, value] of Object.entries(values)) {
    if (isBuiltIn(name)) defineProperty(globalScope, name, { value, writable: true, enumerable: false });
    else globalPrototype[name] = value;
  }
}

/** @template {Function} T @param {T} callback @param {unknown[]} values The values that `callback` closes over. */
export function attachCaptures(callback, values) {
  set(callback, CAPTURED_VALUES, values);
  return callback;
}

Function.prototype.bind = function (/** @type {unknown[]} */ ...args) {
  return attachCaptures(apply(bind, this, args), [this, ...args]);
};

/** @param {unknown} callback */
export const isPromiseResolver = (callback) =>
  typeof callback === "function" &&
  callback.name === "" &&
  functionToString.call(callback).endsWith("{ [native code] }");

/**
 * A proxy that accepts any operation. It replaces audio, confetti and other features that do not affect the game.
 * @type {any}
 */
export const UNIVERSAL_STUB = new Proxy(Object.bind(null), {
  get(_, name) {
    if (name === Symbol.toPrimitive) return () => 0;
    if (name === Symbol.iterator) return [][Symbol.iterator].bind([]);
    // It can be awaited, but never invokes the game's callbacks.
    if (name === "then")
      return (/** @type {any} */ onFulfilled) => (isPromiseResolver(onFulfilled) ? onFulfilled({}) : UNIVERSAL_STUB);
    return UNIVERSAL_STUB;
  },
  set: () => true,
  apply: () => UNIVERSAL_STUB,
  construct: () => UNIVERSAL_STUB,
});
