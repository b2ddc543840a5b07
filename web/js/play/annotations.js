// Annotations for the board's empty cells: proved values, estimates, or a variation.

import { t } from "../language.js";

/** @typedef {import("../types").AnalysisReply} AnalysisReply */
/** @typedef {import("../board.js").Annotation} Annotation */
/** @typedef {keyof typeof VALUE_SYMBOLS} ValueKind */

const VALUE_SYMBOLS = { win: "▲", draw: "=", loss: "▼", unknown: "?" };
/** If more cells than this have the same kind of value, those are not annotated, so that the others stand out. */
const MAX_ANNOTATED_CELLS = { unknown: 8, proved: 25 };

/** @param {string} result @param {string} side @returns {ValueKind} */
export function getValueKind(result, side) {
  if (result === "draw" || result === "unknown") return result;
  return result === side ? "win" : "loss";
}

/**
 * Returns the kind of value that is too frequent to annotate, if there is one.
 * @param {AnalysisReply} values
 * @returns {ValueKind | undefined}
 */
export function getOmittedKind({ moves, turn }) {
  const countMoves = (/** @type {ValueKind} */ kind) =>
    moves.filter(({ result }) => getValueKind(result, turn) === kind).length;
  if (countMoves("unknown") > MAX_ANNOTATED_CELLS.unknown) return "unknown";
  const provedKinds = /** @type {ValueKind[]} */ (["loss", "draw", "win"]);
  const [mostFrequentKind] = provedKinds.sort((left, right) => countMoves(right) - countMoves(left));
  return countMoves(mostFrequentKind) > MAX_ANNOTATED_CELLS.proved ? mostFrequentKind : undefined;
}

/** Returns the estimated moves whose result is not proved yet, labelled A, B, C and so on. @param {AnalysisReply} values */
export function getCandidates({ candidates, moves }) {
  const isUnproved = (/** @type {string} */ cellName) =>
    moves.some(({ cell, result }) => cell === cellName && result === "unknown");
  const unprovedCandidates = candidates.filter(({ line }) => isUnproved(line[0]));
  return unprovedCandidates.map((candidate, index) => ({
    ...candidate,
    letter: String.fromCharCode("A".charCodeAt(0) + index),
  }));
}

/** @param {AnalysisReply} values @returns {Map<string, Annotation>} */
export function createValueAnnotations(values) {
  const [annotations, omittedKind] = [new Map(), getOmittedKind(values)];
  for (const { cell, result, plies } of values.moves) {
    const kind = getValueKind(result, values.turn);
    if (kind === omittedKind) continue;
    const kindName = t(`value.${kind}`);
    const distance = plies === null ? "" : t(plies === 1 ? "value.in-one" : "value.in", { plies });
    annotations.set(cell, {
      kind,
      text: `${VALUE_SYMBOLS[kind]}${plies ?? ""}`,
      longText: `${VALUE_SYMBOLS[kind]} ${kindName}\n${distance}`.trim(),
      ariaLabel: `${kindName} ${distance}`.trim(),
    });
  }
  for (const { line, letter } of getCandidates(values))
    annotations.set(line[0], { kind: "estimate", text: letter, ariaLabel: t("value.candidate", { letter }) });
  return annotations;
}

/** @param {string[]} line @param {(index: number) => string} getSide @returns {Map<string, Annotation>} */
export function createLineAnnotations(line, getSide) {
  const annotations = line.map((cell, index) => {
    const [side, number] = [getSide(index), index + 1];
    const ariaLabel = `${side.toUpperCase()} ${t("board.numbered", { number })}`;
    return /** @type {const} */ ([cell, { kind: `variation-move ${side}`, text: String(number), ariaLabel }]);
  });
  return new Map(annotations);
}
