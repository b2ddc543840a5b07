// Python's spelling of the steps' functions and of values.

import { formatItems, truncateText } from "../judge/format.js";

/** @type {Map<unknown, string>} */
const CONSTANTS = new Map(
  /** @type {[unknown, string][]} */ ([
    [undefined, "None"],
    [null, "None"],
    [true, "True"],
    [false, "False"],
    [Infinity, "math.inf"],
    [-Infinity, "-math.inf"],
    [Number.NaN, "math.nan"],
  ]),
);

/** A Python value that has no JavaScript equivalent. */
export class OpaqueValue {
  /** @param {string} text Its `repr`. */
  constructor(text) {
    this.text = text;
  }
}

/** @param {unknown} value @returns {string} */
function formatValue(value) {
  if (typeof value === "string") return JSON.stringify(truncateText(value));
  if (value instanceof OpaqueValue) return truncateText(value.text);
  if (!Array.isArray(value)) return CONSTANTS.get(value) ?? String(value);
  const items = formatItems(value, formatValue);
  return "isTuple" in value ? `(${items}${value.length === 1 ? "," : ""})` : `[${items}]`;
}

/** @type {import("../judge/types").Notation} */
export const NOTATION = {
  functionNames: { finalScore: "final_score", score: "score", computerMove: "computer_move", alphaBeta: "alpha_beta" },
  formatValue,
};
