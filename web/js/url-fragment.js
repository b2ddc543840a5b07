// Builds and parses the URL fragment, which identifies what a screen shows.

import { InputError } from "./engine/index.js";
import { saveCurrentFragment } from "./navigation.js";

const VERSION = "1";

/** @typedef {Record<string, string | number | boolean | null | undefined>} Fields */

/** Returns the fragment for `fields`, including `#`. Falsy fields are omitted. @param {Fields} fields */
export function buildFragment(fields) {
  const truthyEntries = Object.entries(fields).filter(([, value]) => value);
  const query = new URLSearchParams([
    ["v", VERSION],
    ...truthyEntries.map(([name, value]) => [name, value === true ? "1" : String(value)]),
  ]);
  return `#${String(query).replaceAll("%2C", ",").replaceAll("%2F", "/")}`;
}

/**
 * Writes `fields` to the URL, after the screen has applied them.
 * @param {Fields} fields
 * @param {"push" | "replace"} historyMode
 * @param {string | null} historyState Restored as `history.state` after Back or a reload. It is not part of the URL.
 */
export function updateHistory(fields, historyMode, historyState = null) {
  const fragment = buildFragment(fields);
  if (fragment !== location.hash) history[`${historyMode}State`](historyState, "", fragment);
  else if (historyState !== history.state) history.replaceState(historyState, "");
  saveCurrentFragment();
}

/** @param {string} fieldText The invalid field, as `name=value`. */
export const createFieldError = (fieldText) =>
  new InputError({ key: "error.field", args: { reason: fieldText.slice(0, 40) } });

/**
 * Throws `InputError` if `params` has an unsupported version, or a field that is not in `screenFields`.
 * @param {URLSearchParams} params @param {string[]} screenFields
 */
export function validateFields(params, screenFields) {
  for (const [name, value] of params) {
    const isValid = name === "v" ? value === VERSION : name === "view" || screenFields.includes(name);
    if (!isValid) throw createFieldError(value ? `${name}=${value}` : name);
  }
}

/**
 * Returns the field `name`, or `allowedValues[0]` if it is absent. Throws `InputError` for any other value.
 * @param {URLSearchParams} params
 * @param {string} name
 * @param {string[]} allowedValues
 */
export function getEnumField(params, name, allowedValues) {
  const value = params.get(name) ?? allowedValues[0];
  if (!allowedValues.includes(value)) throw createFieldError(`${name}=${value}`);
  return value;
}

/**
 * Returns the field `name`, or `undefined` if it is absent. Throws `InputError` unless it has 1 to 9 digits.
 * @param {URLSearchParams} params
 * @param {string} name
 */
export function getIntegerField(params, name) {
  const value = params.get(name);
  if (value !== null && !/^\d{1,9}$/.test(value)) throw createFieldError(`${name}=${value}`);
  return value === null ? undefined : Number(value);
}

export const GAME_FIELDS = ["game", "start", "first", "moves"];

/** @param {URLSearchParams} params @returns {import("./types").GameRequest} */
export function parseGameRequest(params) {
  const [rules, start, first, moves] = GAME_FIELDS.map((name) => params.get(name) ?? undefined);
  return { rules, start, first, moves };
}

/** @param {import("./types").GameRequest} game */
export const getGameFields = ({ rules, start, first, moves }) => ({ game: rules, start, first, moves });

/** @param {import("./types").GameState} game @returns {import("./types").GameRequest} */
export const createGameRequest = ({ rules, start, first, moves }, playedMoves = moves) => ({
  rules: `${rules.cols},${rules.rows},${rules.k}`,
  start: start ?? undefined,
  first,
  moves: playedMoves.join(","),
});
