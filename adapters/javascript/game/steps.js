// The tree of all requested steps, and the cache of their snapshots.
import { getHeapStatistics } from "node:v8";

/** A step that took this long has run a search, so its snapshot is cached separately from the cheap ones. */
const EXPENSIVE_STEP_SECONDS = 0.02;
/** The limit applies to the expensive and to the cheap steps separately. */
const MAX_SNAPSHOT_COUNT = 40;
/** Each snapshot may retain a whole game tree. */
const MAX_HEAP_BYTES = 500e6;
const { Map: NativeMap, Set: NativeSet, Math: NativeMath } = globalThis;

export class Step {
  /**
   * Keyed by seed and input, or by input alone once the step is known to be deterministic.
   * @type {Map<string, Step>}
   */
  children = new NativeMap();
  /** Results that replays reuse, since runs with the same steps are identical. @type {Record<string, any>} */
  cachedResults = {};
  /** The reply, once it is known. @type {string | undefined} */
  screen;
  /**
   * Restores the state at the end of this step. Null if no snapshot is possible.
   * @type {(() => void) | null | undefined}
   */
  restore;
  depth = 0;
  /** A hash of the inputs, which gives steps with the same seed different random sequences. */
  salt = 0;
  seconds = 0;
  isTerminal = false;

  /** @param {Step} [parent] */
  constructor(parent, seed = 0, input = "") {
    this.parent = parent;
    this.seed = seed;
    this.input = input;
    this.depth = parent ? parent.depth + 1 : 0;
    // The first step's input is a candidate fix, which must not change the random sequence.
    this.salt = [...(this.depth === 1 ? "" : input)].reduce(
      (salt, character) => NativeMath.imul(salt, 31) + character.charCodeAt(0),
      (parent?.salt ?? 0) + 1,
    );
  }

  get isExpensive() {
    return this.seconds >= EXPENSIVE_STEP_SECONDS;
  }

  /**
   * Returns the path from this step through the steps of `request`, and creates any that are missing.
   * @param {string} request
   */
  resolveRequest(request) {
    /** @type {Step[]} */
    const path = [this];
    for (const text of request.split("\t")) {
      const [parent, spaceIndex] = [path[path.length - 1], text.indexOf(" ")];
      const existingStep = parent.children.get(text.slice(spaceIndex)) ?? parent.children.get(text);
      const step = existingStep ?? new Step(parent, Number(text.slice(0, spaceIndex)), text.slice(spaceIndex + 1));
      if (!existingStep) parent.children.set(text, step);
      path.push(step);
    }
    return path;
  }

  shareAcrossSeeds() {
    this.parent?.children.set(` ${this.input}`, this);
  }
}

/** Evicts the least recently used snapshots. */
export class SnapshotCache {
  /** @type {Set<Step>} */
  cheapSteps = new NativeSet();
  /** @type {Set<Step>} */
  expensiveSteps = new NativeSet();

  /** @param {Step[]} steps */
  markUsed(steps) {
    for (const step of steps) {
      if (!step.restore || !step.parent) continue;
      const cachedSteps = step.isExpensive ? this.expensiveSteps : this.cheapSteps;
      cachedSteps.delete(step);
      cachedSteps.add(step);
    }
    const isHeapFull = this.expensiveSteps.size > 0 && getHeapStatistics().used_heap_size > MAX_HEAP_BYTES;
    for (const cachedSteps of [this.cheapSteps, this.expensiveSteps]) {
      for (const step of cachedSteps) {
        if (cachedSteps.size <= (isHeapFull ? steps.length : MAX_SNAPSHOT_COUNT)) break;
        cachedSteps.delete(step);
        step.restore = undefined;
      }
    }
  }
}
