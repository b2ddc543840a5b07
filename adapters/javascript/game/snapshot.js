// Node.js cannot fork, so a snapshot records the contents of every reachable object, and restores them in place.
//
// That is exact while the game is idle, with two exceptions. A library's own closures are not captured. And only the
// part of a very large structure, such as a game tree, that is nearest to the roots is recorded: the rest is assumed
// immutable. `audit.js` tests for both, and the checker confirms every fault in a new process that restores no
// snapshots.
import { createHash } from "node:crypto";
import { types } from "node:util";
import { CAPTURED_VALUES, globalScope, isPromiseResolver, listBuiltIns, saveGlobals } from "./globals.js";
import { hasHiddenState, probeVariables } from "./probes.js";

/** @typedef {() => void} Restore */
/** @typedef {(value: unknown) => void} Visitor */
/**
 * Saves an object that needs special handling, such as a DOM node. Returns undefined for others.
 * @typedef {(value: any, visit: Visitor) => Restore | undefined} Saver
 */

const MAX_OBJECT_COUNT = 3000;
/**
 * The contents of a larger collection are saved last, so that a transposition table cannot exhaust the object limit.
 */
const LARGE_COLLECTION_SIZE = 100;
/** A longer array is assumed to be a log of the search, and is skipped. */
const MAX_ARRAY_LENGTH = 20_000;
const { Map: NativeMap, WeakMap: NativeWeakMap, WeakSet: NativeWeakSet } = globalThis;
const { getOwnPropertyDescriptor, getPrototypeOf, hasOwn, is, keys } = Object;
const { defineProperty, deleteProperty, ownKeys, set } = Reflect;
const { toString: functionToString } = Function.prototype;
const UNSET = Symbol("unset");

const excludedObjects = new NativeWeakSet([globalScope, ...listBuiltIns()]);
/** @type {WeakMap<Function, import("./probes.js").Variable[] | undefined>} */
const probeCache = new NativeWeakMap();

/**
 * Excludes `object`, which is not game state, from every snapshot, and returns it.
 * @template {object} T
 * @param {T} object
 */
export function excludeFromSnapshots(object) {
  excludedObjects.add(object);
  return object;
}

/** @param {ArrayLike<unknown>} left @param {ArrayLike<unknown>} right */
export function isSameList(left, right) {
  if (left.length !== right.length) return false;
  for (let index = 0; index < left.length; index++) if (!is(left[index], right[index])) return false;
  return true;
}

/** @param {any} object @param {Visitor} visit @param {(object: object) => (string | symbol)[]} listKeys @returns {Restore} */
export function saveProperties(object, visit, listKeys = ownKeys) {
  const names = listKeys(object);
  const descriptors = names.map((name) => getOwnPropertyDescriptor(object, name) ?? {});
  visit(names.map(String).join());
  for (const { value, get, set } of descriptors) {
    visit(value ?? get);
    visit(set);
  }
  return () => {
    const currentNames = listKeys(object);
    let commonPrefixLength = 0;
    while (commonPrefixLength < names.length && currentNames[commonPrefixLength] === names[commonPrefixLength])
      commonPrefixLength++;
    // Key order can determine a move, so every property after the first difference is redefined in order.
    for (let index = currentNames.length - 1; index >= commonPrefixLength; index--)
      deleteProperty(object, currentNames[index]);
    for (let index = 0; index < descriptors.length; index++) {
      const descriptor = descriptors[index];
      if (index >= commonPrefixLength) defineProperty(object, names[index], descriptor);
      else if (descriptor.writable && !is(object[names[index]], descriptor.value))
        set(object, names[index], descriptor.value);
    }
  };
}

/** @param {Map<unknown, unknown> | Set<unknown>} collection @param {Visitor} visit @returns {Restore} */
function saveEntries(collection, visit) {
  const [keys, values] = [[...collection.keys()], [...collection.values()]];
  for (const list of [keys, values]) for (const value of list) visit(value);
  return () => {
    if (isSameList([...collection.keys()], keys) && isSameList([...collection.values()], values)) return;
    collection.clear();
    keys.forEach((key, index) => void ("add" in collection ? collection.add(key) : collection.set(key, values[index])));
  };
}

/** Calls `get`. Returns `UNSET` if the variable is in its temporal dead zone. @param {() => unknown} get */
export function readVariable(get) {
  try {
    return get();
  } catch {
    return UNSET;
  }
}

/** @param {import("./probes.js").Variable[]} variables @param {Visitor} visit @returns {Restore} */
function saveVariables(variables, visit) {
  const values = variables.map(([get]) => readVariable(get));
  for (const value of values) visit(value);
  return () => {
    for (let index = 0; index < values.length; index++) {
      const [get, set] = variables[index];
      if (values[index] !== UNSET && !is(get(), values[index])) set?.(values[index]);
    }
  };
}

/** @param {unknown} value */
const getFunctionText = (value) => (typeof value === "function" ? functionToString.call(value) : "");

class HeapTraversal {
  /** The visited objects, numbered in order of discovery. @type {Map<unknown, number>} */
  objectIds = new NativeMap();
  /**
   * Objects are saved breadth-first. Functions have priority, since they lead to the game's variables.
   * @type {Record<string, any[]>}
   */
  queues = { functions: [], normal: [], deferred: [] };
  /** @type {Restore[]} */
  restorers = [];
  isComplete = !hasHiddenState;
  objectCount = 0;

  /** @param {Saver} saveSpecial @param {string[]} [tokens] Receives a token for each visited value. */
  constructor(saveSpecial, tokens) {
    this.saveSpecial = saveSpecial;
    this.tokens = tokens;
  }

  /** @param {"normal" | "deferred"} priority @returns {Visitor} */
  createVisitor = (priority) => (value) => {
    const isObject = typeof value === "object" ? value !== null : typeof value === "function";
    this.tokens?.push(
      isObject ? `#${this.objectIds.get(value) ?? getFunctionText(value)}` : `${typeof value} ${String(value)}`,
    );
    if (!isObject || this.objectIds.has(value) || excludedObjects.has(/** @type {object} */ (value))) return;
    this.objectIds.set(value, this.objectIds.size);
    const restore = this.saveSpecial(value, this.visit);
    if (restore) this.restorers.push(restore);
    else if (!types.isProxy(value)) this.queues[typeof value === "function" ? "functions" : priority].push(value);
  };
  visit = this.createVisitor("normal");
  visitDeferred = this.createVisitor("deferred");

  /** @param {unknown[]} roots */
  traverse(roots) {
    for (const root of roots) this.visit(root);
    this.restorers.push(saveGlobals(this.visit));
    try {
      this.drainQueues();
    } catch {
      // A probed function failed to destructure its stub arguments.
      this.isComplete = false;
    }
    return this;
  }

  drainQueues() {
    const { functions, normal, deferred } = this.queues;
    for (let [normalIndex, deferredIndex] = [0, 0]; this.isComplete && this.objectCount < MAX_OBJECT_COUNT;) {
      if (functions.length > 0) this.saveFunction(functions.pop());
      else if (normalIndex < normal.length) this.saveObject(normal[normalIndex++]);
      else if (deferredIndex < deferred.length) this.saveObject(deferred[deferredIndex++]);
      else break;
    }
  }

  /** @param {any} callable */
  saveFunction(callable) {
    if (!probeCache.has(callable)) {
      // A pending promise cannot be restored once it has been resolved.
      if (isPromiseResolver(callable)) return void Object.assign(this, { isComplete: false });
      probeCache.set(callable, probeVariables(callable));
    }
    const variables = probeCache.get(callable);
    if (!variables) return callable[CAPTURED_VALUES]?.forEach(this.visit);
    if (variables.length > 0) this.restorers.push(saveVariables(variables, this.visit));
    this.restorers.push(saveProperties(callable, this.visit, hasOwn(callable, "noughtsScope") ? ownKeys : keys));
    this.visit(callable.prototype);
  }

  /** @param {any} object */
  saveObject(object) {
    if (types.isGeneratorObject(object) || types.isWeakMap(object) || types.isWeakSet(object)) this.isComplete = false;
    if (Array.isArray(object) && object.length > MAX_ARRAY_LENGTH) return;
    // Prototypes are not counted, so that a large library cannot exhaust the object limit.
    if (!hasOwn(object, "constructor")) this.objectCount++;
    if (types.isMap(object) || types.isSet(object))
      this.restorers.push(saveEntries(object, object.size > LARGE_COLLECTION_SIZE ? this.visitDeferred : this.visit));
    this.restorers.push(
      saveProperties(object, keys(object).length > LARGE_COLLECTION_SIZE ? this.visitDeferred : this.visit),
    );
    if ("noughtsFields" in object) this.restorers.push(saveVariables(object.noughtsFields(), this.visit));
    this.visit(getPrototypeOf(object));
  }
}

/**
 * Saves the globals and `roots`. Returns a function that restores them, or null if some state cannot be captured.
 * @param {unknown[]} roots
 * @param {Saver} saveSpecial
 * @returns {Restore | null}
 */
export function takeSnapshot(roots, saveSpecial = () => undefined) {
  const { isComplete, restorers } = new HeapTraversal(saveSpecial).traverse(roots);
  return isComplete ? () => restorers.forEach((restore) => void restore()) : null;
}

/**
 * Returns a digest of the globals and `roots`, or undefined if some state cannot be captured.
 * @param {unknown[]} roots
 * @param {Saver} saveSpecial
 */
export function computeFingerprint(roots, saveSpecial) {
  /** @type {string[]} */
  const tokens = [];
  const { isComplete, objectCount } = new HeapTraversal(saveSpecial, tokens).traverse(roots);
  return isComplete && objectCount < MAX_OBJECT_COUNT
    ? createHash("sha256").update(tokens.join("\0")).digest("base64")
    : undefined;
}
