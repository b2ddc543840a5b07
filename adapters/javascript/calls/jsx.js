// Removes JSX for the page's worker, where a compiler would be too large to download. The worker renders nothing, so
// each element becomes an array of the expressions inside it. Line numbers are preserved.

import { jsx, Parser } from "../../../third_party/browser/acorn.js";
import { EditBuffer, PARSE_OPTIONS } from "./instrument.js";
import { getChildren } from "./syntax.js";

/** @typedef {import("../../../third_party/browser/acorn").Node} Node */

/** @param {Node} node */
const isJsxNode = (node) => node.type.startsWith("JSX");

/** @param {Node} node @returns {Node[]} */
const collectExpressions = (node) => (isJsxNode(node) ? getChildren(node).flatMap(collectExpressions) : [node]);

/** @param {string} text */
export function stripJsx(text) {
  const edits = new EditBuffer(text);
  /** @param {Node} node */
  function visitNode(node) {
    const children = isJsxNode(node)
      ? collectExpressions(node).toSorted((left, right) => left.start - right.start)
      : getChildren(node);
    if (isJsxNode(node)) {
      const starts = [node.start, ...children.map(({ end }) => end)];
      for (const [index, start] of starts.entries()) {
        const nextChild = children[index];
        edits.replace(start, nextChild?.start ?? node.end, (index === 0 ? "[" : "),") + (nextChild ? "(" : "]"));
      }
    }
    children.forEach(visitNode);
  }
  visitNode(Parser.extend(jsx()).parse(text, PARSE_OPTIONS));
  return String(edits);
}
