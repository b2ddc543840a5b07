// The setup dialog's input, and how the engine parses it into a game.

import { callEngine, InputError } from "../engine/index.js";
import { formatRules } from "./session.js";

/** @typedef {import("../types").GameState} Game */
/** @typedef {import("../types").Rules} Rules */

/**
 * @typedef {object} Draft The stored format.
 * @property {string} text A board in any notation, or a game record.
 * @property {string} [turn] The side that the user has chosen to move, for when the marks do not determine it.
 * @property {string} marks The numbers that stand for X and O, as typed.
 * @property {Partial<Rules>} rules The rules that the user has set. The others are inferred from `text`.
 * @property {Rules} [previousRules] The rules that were set for an earlier text. They override the current game's.
 */

const MAX_SIDE_LENGTH = 20;
const DEFAULT_K = 5;

/**
 * Applies `overrides` to `baseRules`. The `k` of `baseRules` is kept only if the board size is unchanged.
 * @param {Rules} baseRules @param {Partial<Rules>} overrides @returns {Rules}
 */
export function mergeRules(baseRules, overrides) {
  const { cols, rows } = { ...baseRules, ...overrides };
  const isSameSize = cols === baseRules.cols && rows === baseRules.rows;
  return { cols, rows, k: overrides.k ?? (isSameSize ? baseRules.k : Math.min(cols, rows, DEFAULT_K)) };
}

/**
 * Returns the board size if `text` is rows of `x`, `o` and `.` joined by `/`, which can be rendered even if the
 * position is illegal. Otherwise returns `undefined`.
 * @param {string} text
 */
export function getGridSize(text) {
  const rowTexts = text.split("/");
  const [cols, rows] = [rowTexts[0].length, rowTexts.length];
  const isGrid = rowTexts.every((rowText) => rowText.length === cols && /^[xo.]+$/.test(rowText));
  return isGrid && rows > 1 && Math.max(cols, rows) <= MAX_SIDE_LENGTH ? { cols, rows } : undefined;
}

/**
 * Returns `position` with the cell at the row-major `index` cycled from empty to X, to O, and back to empty.
 * @param {string} position
 * @param {number} index
 */
export function cycleCell(position, index) {
  const cols = position.split("/")[0].length;
  const offset = index + Math.floor(index / cols);
  const nextMark = "xo."[".xo".indexOf(position[offset])];
  return position.slice(0, offset) + nextMark + position.slice(offset + 1);
}

/**
 * Returns whether `error` is an `InputError` whose message contains `key` at any nesting depth.
 * @param {unknown} error
 * @param {string} key
 */
export function hasErrorKey(error, key) {
  /** @param {import("../types").Message} message @returns {boolean} */
  const containsKey = (message) =>
    message.key === key ||
    Object.values(message.args ?? {}).some((argument) => typeof argument === "object" && containsKey(argument));
  return error instanceof InputError && containsKey(error.reason);
}

/**
 * Parses `draft` into a game, or throws `InputError`. The user's settings take precedence, then the text, then
 * `defaults`. A game record ignores `defaults`. A move list takes its rules from them. A board takes its turn from
 * them, and also its rules if the sizes match.
 * @param {Draft} draft
 * @param {{rules: Rules, defaultTurn: string}} defaults
 * @param {AbortSignal} signal
 * @returns {Promise<Game>}
 */
export async function parseDraft(draft, defaults, signal) {
  const marks = draft.marks.split(/[,;\s]+/).filter(Boolean);
  const request = { start: draft.text, marks: marks.length === 2 ? marks : undefined };
  const hasRuleOverrides = Object.keys(draft.rules).length > 0;
  /** @param {Rules | undefined} rules @param {string} [turn] */
  const parseWithRules = (rules, turn) => {
    const game = { ...request, rules: rules && formatRules(mergeRules(rules, draft.rules)), first: draft.turn ?? turn };
    return callEngine("game", { game }, signal);
  };

  /** @type {Game} */
  let inferredGame;
  try {
    inferredGame = await parseWithRules(undefined);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The text may not determine its size, or the position may be legal only under non-default rules.
    if (hasRuleOverrides) return parseWithRules(mergeRules(defaults.rules, getGridSize(draft.text) ?? {}));
    if (hasErrorKey(error, "cause.unsupported-variant")) throw error;
    return parseWithRules(defaults.rules, defaults.defaultTurn).catch(() => Promise.reject(error));
  }
  if (inferredGame.moves.length > 0) {
    // The engine assumes 3,3,3 for moves without a game header. A record that names 3,3,3 rejects other rules.
    if (formatRules(inferredGame.rules) === "3,3,3" && formatRules(defaults.rules) !== "3,3,3") {
      try {
        return await parseWithRules(defaults.rules, defaults.defaultTurn);
      } catch (error) {
        if (!hasErrorKey(error, "cause.size-mismatch") && !hasErrorKey(error, "cause.line-length-mismatch"))
          throw error;
      }
    }
    return hasRuleOverrides ? parseWithRules(inferredGame.rules) : inferredGame;
  }

  const isDefaultSize =
    inferredGame.rules.cols === defaults.rules.cols && inferredGame.rules.rows === defaults.rules.rows;
  try {
    return await parseWithRules(isDefaultSize ? defaults.rules : inferredGame.rules, defaults.defaultTurn);
  } catch (error) {
    if (!hasRuleOverrides && hasErrorKey(error, "cause.line-length-mismatch")) return inferredGame;
    throw error;
  }
}
