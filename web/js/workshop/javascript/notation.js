// JavaScript's spelling of the steps' functions and of values.

import { formatItems, truncateText } from "../judge/format.js";

/** @param {unknown} value @returns {string} */
export function formatValue(value, depth = 0) {
  if (typeof value === "string") return JSON.stringify(truncateText(value));
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Promise) return "Promise";
  if (depth > 1) return "…";
  if (Array.isArray(value)) return `[${formatItems(value, (item) => formatValue(item, depth + 1))}]`;
  return `{${formatItems(Object.entries(value), ([name, item]) => `${name}: ${formatValue(item, depth + 1)}`)}}`;
}

/** @type {import("../judge/types").Notation} */
export const NOTATION = {
  functionNames: { finalScore: "finalScore", score: "score", computerMove: "computerMove", alphaBeta: "alphaBeta" },
  formatValue,
};
