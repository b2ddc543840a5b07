// Converts between an exercise's spec and its URL fields.

import { buildFragment, createFieldError, getEnumField, getIntegerField, validateFields } from "../../url-fragment.js";
import { ALGORITHMS } from "../shared.js";

/** @typedef {import("../../types").ExerciseSpec} ExerciseSpec */

export const BOOLEAN_OPTIONS = /** @type {const} */ (["minRoot", "strict", "failHard"]);
const URL_FIELDS = ["seed", "depth", "tree", "branching", "algorithm", "order", "closed", ...BOOLEAN_OPTIONS];

/**
 * Returns the exercise that `params` identify, and whether its solution is hidden.
 * @param {URLSearchParams} params
 * @param {string} defaultSeed Used if the URL has no seed.
 */
export function parseExercise(params, defaultSeed) {
  const encodedFields = params.get("exercise");
  if (encodedFields === null) return { spec: parseSpec(params, defaultSeed), isClosed: params.has("closed") };
  validateFields(params, ["exercise"]);
  return { spec: parseSpec(decodeFields(encodedFields), defaultSeed), isClosed: true };
}

/** @param {URLSearchParams} params @param {string} defaultSeed @returns {ExerciseSpec} */
function parseSpec(params, defaultSeed) {
  validateFields(params, URL_FIELDS);
  // A URL without fields is a first visit, which starts with plain minimax.
  if ([...params.keys()].every((name) => name === "view")) {
    return { seed: defaultSeed, depth: 3, options: { algorithm: "minimax" } };
  }
  const options = Object.fromEntries([
    ...BOOLEAN_OPTIONS.map((name) => [name, params.has(name)]),
    ["algorithm", getEnumField(params, "algorithm", ALGORITHMS)],
    ["order", getEnumField(params, "order", ["natural", "right-to-left"])],
  ]);
  const [tree, branching] = [params.get("tree"), getIntegerField(params, "branching")];
  if (tree !== null) return { tree, branching, options };
  return {
    seed: params.get("seed") ?? defaultSeed,
    depth: Number(getEnumField(params, "depth", ["3", "2", "4"])),
    branching,
    options,
  };
}

/** Returns the search options as URL fields, which Practice and the tree view share. @param {ExerciseSpec} spec */
export function getOptionFields({ options: { algorithm, order, minRoot, strict, failHard } }) {
  return {
    algorithm: algorithm !== ALGORITHMS[0] && algorithm,
    order: order === "right-to-left" && order,
    minRoot,
    strict,
    failHard,
  };
}

/**
 * With `isClosed`, all fields are encoded in one, so that deleting a field cannot reveal the solution. The encoding is
 * not a secret.
 * @param {ExerciseSpec} spec
 * @param {boolean} isClosed
 */
export function getUrlFields(spec, isClosed) {
  const { seed, depth, tree, branching } = spec;
  const fields = { seed, depth, tree, branching, ...getOptionFields(spec) };
  return { view: "practice", ...(isClosed ? { exercise: encodeFields(fields) } : fields) };
}

/** Encodes `fields` as unpadded base64url. @param {import("../../url-fragment").Fields} fields */
function encodeFields(fields) {
  const query = `${buildFragment(fields).slice(1)}&closed=1`;
  return btoa(query).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws `InputError` if `text` is not complete output of `encodeFields`. @param {string} text */
function decodeFields(text) {
  const isBase64 = /^[\w-]+$/.test(text) && text.length % 4 !== 1;
  const query = isBase64 ? atob(text.replaceAll("-", "+").replaceAll("_", "/")) : "";
  // A truncated link would otherwise open a different exercise.
  if (!query.endsWith("&closed=1")) throw createFieldError(`exercise=${text}`);
  return new URLSearchParams(query);
}
