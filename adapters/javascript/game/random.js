// Replaces `Math.random` and `crypto.getRandomValues` with a generator that the checker seeds, and reports its use.

const { imul, floor } = Math;
let generatorState = 0;
let isRandomUsed = false;

/** Returns a value that changes with every generated number. */
export const getRandomState = () => generatorState;

/** A counter, mixed by the finalizer of MurmurHash3. */
function generateRandom() {
  isRandomUsed = true;
  generatorState = (generatorState + 0x9e3779b9) | 0;
  let hash = imul(generatorState ^ (generatorState >>> 16), 0x85ebca6b);
  hash = imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

/**
 * Runs `callback`, then restores the generator. Libraries generate random identifiers, which do not affect the game.
 * @param {() => void} callback
 */
export function preserveRandomState(callback) {
  const savedState = { generatorState, isRandomUsed };
  callback();
  ({ generatorState, isRandomUsed } = savedState);
}

/** Replaces the random identifier of a bundled jQuery or core-js with a constant. @param {string} code */
export const removeRandomIdentifiers = (code) =>
  code.replace(/Math\.random\(\)(?=\s*\)\.replace\(\s*\/\\D\/g|.{0,120}["']Symbol\(["'])/gs, "(1 / 7)");

/** @param {import("./session.js").Session} session */
export function installSeededRandom(session) {
  Math.random = generateRandom;
  Reflect.set(crypto, "getRandomValues", (/** @type {Uint32Array} */ numbers) => {
    numbers.set(numbers.map(() => floor(generateRandom() * 2 ** 32)));
    return numbers;
  });
  session.stepListeners.push((seed) => {
    generatorState = imul(seed, 0x2c1b3c6d);
    isRandomUsed = false;
  });
  session.screenReporters.push((screen) => Object.assign(screen, { used_randomness: isRandomUsed }));
}
