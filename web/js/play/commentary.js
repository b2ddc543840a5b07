// Renders the engine's commentary beside the board: the hint, the review, the last move's explanation, and the
// values.

import { createButton, createHtml, getById, updateChildren } from "../dom.js";
import { formatMessage, t } from "../language.js";
import { buildFragment, getGameFields } from "../url-fragment.js";
import { requestQuery, retryFromMistake, togglePreview } from "./actions.js";
import { createValueAnnotations, getCandidates, getOmittedKind, getValueKind } from "./annotations.js";
import { getUnchangedPlayers } from "./score.js";
import { createRequest, getMoves, getTurn } from "./session.js";
import { getDecisiveMove, getPhase, state } from "./state.js";

/** An estimated line is truncated to this many moves, because its later moves are the least reliable. */
const MAX_ESTIMATED_LINE_LENGTH = 8;

/** @param {string} text */
const renderFootnote = (text) => createHtml("p", { class: "muted small" }, text);

/**
 * Returns the message `key` as a loading indicator if the query is pending, and otherwise `false`.
 * @param {import("./state.js").QueryType} queryType
 * @param {string} key
 */
const renderLoadingIndicator = (queryType, key) =>
  state.positionState.pendingQueries.includes(queryType) && createHtml("p", { class: "loading" }, t(key));

/**
 * Returns a button that previews `line`, a variation from the current position, on the board.
 * @param {string[]} line
 * @param {Node} label
 */
function renderLineButton(line, label) {
  const { session, positionState } = state;
  const moveElements = line.map((cell, index) =>
    createHtml("span", { class: getTurn(session, session.shown + index) }, `${cell} `),
  );
  const attributes = {
    class: "line",
    title: t("line.show"),
    "aria-pressed": positionState.previewLine === line.join(" "),
  };
  return createButton(
    attributes,
    () => togglePreview(line.join(" ")),
    label,
    " ",
    createHtml("span", { class: "play" }, ...moveElements),
  );
}

/** @param {string[]} line @param {boolean} isProved */
function renderLabeledLine(line, isProved) {
  if (isProved) return renderLineButton(line, createHtml("span", {}, t("line.proved")));
  return renderLineButton(line.slice(0, MAX_ESTIMATED_LINE_LENGTH), createHtml("span", {}, t("line.expected")));
}

export function formatHint() {
  const { hint } = state.positionState;
  return (
    hint && `${t("play.hint-result", { cell: hint.cell })} ${hint.provenResult ? "" : t("play.hint-estimate")}`.trim()
  );
}

function renderHint() {
  const text = getPhase() === "human" && formatHint();
  return [text ? createHtml("p", {}, text) : renderLoadingIndicator("hint", "play.hint-loading")];
}

/** @param {import("../types").Review} review */
function describeReview({ provenMistakes, likelyMistake, firstSolvedIndex }) {
  const [lastMistake, move] = [provenMistakes.at(-1), getDecisiveMove()];
  const messageArgs = move && {
    number: move.moveIndex + 1,
    side: move.side.toUpperCase(),
    cell: move.cell,
    better: move.betterMove,
  };
  if (lastMistake)
    return t(
      `review.${getValueKind(lastMistake.resultBefore, lastMistake.side)}-to-${getValueKind(lastMistake.resultAfter, lastMistake.side)}`,
      messageArgs,
    );
  if (likelyMistake) return t("review.likely-mistake", messageArgs);
  if (firstSolvedIndex > 0) return t("review.unsolved", { number: firstSolvedIndex + 1 });
  return t(state.positionState.outcome?.result === "draw" ? "review.no-mistakes" : "review.decided");
}

function renderReview() {
  const { session, positionState, players } = state;
  if (!positionState.review) return [renderLoadingIndicator("review", "review.loading")];
  const retryAndFocusBoard = () => {
    retryFromMistake();
    /** @type {HTMLElement | null} */ (getById("board").querySelector('[tabindex="0"]'))?.focus();
  };
  const gamePlayers = getUnchangedPlayers(session);
  const hasChangedSides = (gamePlayers === "x" || gamePlayers === "o") && gamePlayers !== players;
  return [
    createHtml("p", {}, describeReview(positionState.review)),
    getDecisiveMove() && players !== "computers" && createButton({}, retryAndFocusBoard, t("review.retry")),
    !gamePlayers && renderFootnote(t("score.unscored")),
    hasChangedSides && renderFootnote(t("score.other-side", { side: gamePlayers.toUpperCase() })),
  ];
}

/** @param {import("../types").AnalysisReply} values */
function describeResult({ result, plies, cannot_win: nonWinningSides = [] }) {
  if (result === "draw") return t("value.drawn");
  if (plies === 1) return t("value.won-in-one", { side: result.toUpperCase() });
  if (result !== "unknown")
    return t(plies === null ? "value.won" : "value.won-in", { side: result.toUpperCase(), plies: plies ?? 0 });
  return nonWinningSides.length > 0
    ? t("value.cannot-win", { side: nonWinningSides[0].toUpperCase() })
    : t("value.unsolved");
}

/**
 * Renders a legend for only those kinds of annotation that are on the board.
 * @param {import("../types").AnalysisReply} values
 */
function renderLegend(values) {
  const kinds = new Set([...createValueAnnotations(values).values()].map(({ kind }) => kind));
  const omittedKind = getOmittedKind(values);
  const keys = [
    ["win", "draw", "loss"].some((kind) => kinds.has(kind)) && "value.legend",
    kinds.has("unknown") && "value.legend.unknown",
    omittedKind && omittedKind !== "unknown" && `value.omitted.${omittedKind}`,
  ];
  const sentences = keys.flatMap((key) => (key ? t(key, { side: values.turn.toUpperCase() }) : []));
  return sentences.length > 0 && renderFootnote(sentences.join(" "));
}

function renderAnalysis() {
  const { values } = state.positionState;
  if (!values) return [renderLoadingIndicator("values", "value.loading")];
  const candidates = getCandidates(values).map(({ line, letter, assessment }) =>
    renderLineButton(
      line.slice(0, MAX_ESTIMATED_LINE_LENGTH),
      createHtml("span", {}, createHtml("b", { class: "estimate" }, letter), " ", formatMessage(assessment)),
    ),
  );
  return [
    createHtml("p", {}, describeResult(values), " ", candidates.length > 0 && t("value.candidates")),
    ...candidates,
    values.line.length > 1 && renderLabeledLine(values.line, true),
    renderLegend(values),
    renderLoadingIndicator("values", "value.loading"),
  ];
}

/** @param {boolean} fastWins */
function renderTreeLink(fastWins) {
  const { session } = state;
  const previousGameFields = getGameFields(createRequest(session, session.shown - 1));
  const href = buildFragment({ view: "tree", ...previousGameFields, played: getMoves(session).at(-1), fastWins });
  return createHtml("a", { id: "why", href }, t("play.why"));
}

function renderExplanation() {
  const { session, positionState } = state;
  if (!positionState.explanation) {
    const canRequest = session.shown > 0 && (getPhase() === "human" || getPhase() === "paused");
    const renderRequestButton = () =>
      createButton({ id: "why", class: "link" }, () => requestQuery("explanation"), t("play.why"));
    return [renderLoadingIndicator("explanation", "why.loading") || (canRequest && renderRequestButton())];
  }
  const { message, hasTree, comparesGameLength, line, isLineProved } = positionState.explanation;
  // The analysis shows its own variations, which come from a longer search.
  const showsLine = line.length > 0 && !positionState.values;
  return [
    createHtml("p", {}, formatMessage(message)),
    hasTree ? renderTreeLink(comparesGameLength) : renderLoadingIndicator("explanation", "why.loading"),
    showsLine && renderLabeledLine(line, isLineProved),
  ];
}

export function renderCommentary() {
  updateChildren(getById("hint-text"), ...renderHint());
  updateChildren(getById("review"), ...renderReview());
  updateChildren(getById("analysis"), ...renderAnalysis());
  updateChildren(getById("explanation"), ...renderExplanation());
}
