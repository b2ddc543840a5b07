// Converts JavaScript values to and from the JSON encoding of docs/internals/call-protocol.md.

const MAX_ITEM_COUNT = 12;
const MAX_DEPTH = 3;

/** Values that have no JSON form, by the name under which they are encoded. @type {Map<string, unknown>} */
export const namedValues = new Map([Infinity, -Infinity, Number.NaN, undefined].map((value) => [String(value), value]));

/** @param {unknown} value */
export const isScalar = (value) => Object(value) !== value && typeof value !== "symbol";

/** @param {any} value @returns {boolean} */
const isArrayLike = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

/** Encodes `value`, truncating long strings, large containers and deep nesting. @param {any} value @returns {any} */
export function encodeValue(value, depth = 0) {
  if (typeof value === "string") return value.slice(0, 60).replace(/\p{Surrogate}/gu, "?");
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return value;
  if (isScalar(value)) return { is: String(value) };
  if (typeof value !== "object" || depth >= MAX_DEPTH) return { is: `<${typeof value}>` };
  const encodeItem = (/** @type {unknown} */ item) => encodeValue(item, depth + 1);
  if (isArrayLike(value)) return Array.from(value.slice(0, MAX_ITEM_COUNT), encodeItem);
  if (value instanceof Map) return { dict: [...value].slice(0, MAX_ITEM_COUNT).map((pair) => pair.map(encodeItem)) };
  const fields = Object.entries(value).slice(0, MAX_ITEM_COUNT);
  return { fields: Object.fromEntries(fields.map(([key, item]) => [key, encodeItem(item)])) };
}

/** @param {any} value @returns {any} */
export function decodeValue(value) {
  if (Array.isArray(value)) return value.map(decodeValue);
  if (isScalar(value)) return value;
  if (value.dict) return new Map(decodeValue(value.dict));
  if (!value.fields) return namedValues.get(value.is);
  return Object.fromEntries(Object.entries(value.fields).map(([key, item]) => [key, decodeValue(item)]));
}

/**
 * Returns the nine cells of `value` in row-major order, or undefined if it does not have a board's shape.
 * @param {any} value
 * @returns {unknown[] | undefined}
 */
export function extractCells(value) {
  if (!value || (typeof value !== "object" && typeof value !== "string") || value.length > 10) return undefined;
  const isRecord = typeof value === "object" && !isArrayLike(value) && !(value instanceof Map);
  /** @type {any[]} */
  let cells = isRecord ? Object.values(value) : [...(value instanceof Map ? value.values() : value)];
  if (cells.length === 3 && cells.every((row) => isArrayLike(row) && row.length === 3)) {
    cells = cells.flatMap((row) => [...row]);
  }
  // A list of ten is a board with one-based indices.
  const hasBoardLength = cells.length === 9 || (cells.length === 10 && !isRecord);
  return hasBoardLength && cells.every(isScalar) ? cells.slice(-9) : undefined;
}
