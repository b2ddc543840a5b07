// Memoizes a slow search, so that it evaluates each position once.
//
// A call is cached under its whole read set, and only if it generated no random number, mutated no object, and
// returned new plain data. Its only effects are then its result and its assignments to variables, which a cache hit
// replays. The process that confirms a fault does not memoize.

import { defineGlobals } from "./globals.js";
import { getRandomState } from "./random.js";
import { CallReadSet, CodeAnalysis, UNCACHEABLE } from "./read-set.js";
import { isSameList } from "./snapshot.js";

/** @typedef {{result: unknown, values: unknown[], counterIncrements: number[]}} CacheEntry */

/** A search is timed over this many calls. Memoization would slow a fast one down. */
const TIMING_CALL_COUNT = 4000;
const SLOW_THRESHOLD_MS = 8;
/** A cache is disabled if its hit rate is below one in eight after this many calls. */
const WARM_UP_CALL_COUNT = 3000;
const MAX_ENTRY_COUNT = 150_000;
const { Map: NativeMap } = globalThis;
const getWallMs = performance.now.bind(performance);

/**
 * Returns a deep copy of `value`. Throws `UNCACHEABLE` unless it is plain data.
 * @param {any} value
 * @param {unknown[]} existingObjects Objects that existed before the call, which `value` must not contain.
 * @returns {unknown}
 */
function copyPlainData(value, existingObjects, depth = 0) {
  if (Object(value) !== value) return value;
  const isData = Array.isArray(value) || Object.prototype.toString.call(value) === "[object Object]";
  if (!isData || "noughtsFields" in value || depth > 3 || existingObjects.includes(value)) throw UNCACHEABLE;
  const copy = Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value));
  for (const key of Object.keys(value)) copy[key] = copyPlainData(value[key], existingObjects, depth + 1);
  return copy;
}

/** @param {CallReadSet} readSet */
const readCounters = ({ counters }) => counters.map(([get]) => Number(get()));

class SearchCache {
  codeAnalysis = new CodeAnalysis();
  /** @type {Map<string, CacheEntry>} */
  entries = new NativeMap();
  callCount = 0;
  hitCount = 0;
  isDisabled = false;

  /**
   * A newly discovered function may enlarge the read set, which invalidates every cached key.
   * @param {unknown[]} roots
   */
  computeReadSet(roots) {
    const { codeAnalysis } = this;
    for (;;) {
      const knownFunctionCount = codeAnalysis.functionsByText.size;
      const readSet = new CallReadSet(codeAnalysis, roots);
      if (codeAnalysis.functionsByText.size === knownFunctionCount) return readSet;
      this.entries.clear();
    }
  }

  /** @param {unknown[]} roots @param {() => unknown} search */
  getOrCompute(roots, search) {
    this.isDisabled ||= ++this.callCount > WARM_UP_CALL_COUNT && this.hitCount < this.callCount / 8;
    const readSetBefore = this.computeReadSet(roots);
    const { key, variables, counters } = readSetBefore;
    const initialCounts = readCounters(readSetBefore);
    const cachedEntry = this.entries.get(key);
    if (cachedEntry) {
      this.hitCount++;
      for (const [index, value] of cachedEntry.values.entries())
        if (!Object.is(value, readSetBefore.values[index])) variables[index][1]?.(value);
      for (const [index, count] of cachedEntry.counterIncrements.entries())
        if (count) counters[index][1]?.(initialCounts[index] + count);
      return copyPlainData(cachedEntry.result, []);
    }
    const [randomState, functionCount] = [getRandomState(), this.codeAnalysis.functionsByText.size];
    const result = search();
    try {
      const readSetAfter = this.computeReadSet(roots);
      const areObjectsUnchanged =
        readSetAfter.structure === readSetBefore.structure && isSameList(readSetAfter.objects, readSetBefore.objects);
      if (this.entries.size > MAX_ENTRY_COUNT) this.entries.clear();
      if (
        areObjectsUnchanged &&
        randomState === getRandomState() &&
        functionCount === this.codeAnalysis.functionsByText.size
      ) {
        const increments = readCounters(readSetAfter).map((count, index) => count - initialCounts[index]);
        this.entries.set(key, {
          result: copyPlainData(result, readSetBefore.objects),
          values: readSetAfter.values,
          counterIncrements: increments,
        });
      }
    } catch (error) {
      if (error !== UNCACHEABLE) throw error;
    }
    return result;
  }
}

export class Memoizer {
  /** Keyed by the search function's source text. @type {Map<string, SearchCache>} */
  caches = new NativeMap();
  /** @type {"timing" | "on" | "off"} */
  mode;
  /** Whether the next call is the one that a cache miss has forwarded to the search. */
  isBypassing = false;
  callCount = 0;
  timingStartMs = 0;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    defineGlobals({ noughtsMemoizer: this });
    this.mode = session.allowsOptimizations ? "timing" : "off";
    session.stepListeners.push(() => Object.assign(this, { callCount: 0, isBypassing: false }));
  }

  /** Whether the current call must go through the cache. */
  shouldIntercept() {
    if (this.mode === "timing" && this.callCount++ % TIMING_CALL_COUNT === 0) {
      // The first calls of a step may be slow only because they are not yet compiled.
      if (this.callCount > 2 * TIMING_CALL_COUNT && getWallMs() - this.timingStartMs > SLOW_THRESHOLD_MS)
        this.mode = "on";
      this.timingStartMs = getWallMs();
    }
    const { isBypassing } = this;
    this.isBypassing = false;
    return this.mode === "on" && !isBypassing;
  }

  /** @param {unknown} receiver @param {Function} search @param {unknown[]} args */
  interceptCall(receiver, search, args) {
    const text = String(search);
    const cache = this.caches.get(text) ?? new SearchCache();
    this.caches.set(text, cache);
    const callDirectly = () => {
      this.isBypassing = true;
      return search.apply(receiver, args);
    };
    try {
      if (!cache.isDisabled) return cache.getOrCompute([search, receiver, ...args], callDirectly);
    } catch (error) {
      if (error !== UNCACHEABLE) throw error;
      cache.isDisabled = true;
    }
    if ([...this.caches.values()].every(({ isDisabled }) => isDisabled)) this.mode = "off";
    return callDirectly();
  }
}
