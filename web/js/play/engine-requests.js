// Derives the engine queries from the state. After each update, newly needed queries are sent and obsolete ones are
// aborted, so no response can arrive for a previous position or level.

import { sleep } from "../dom.js";
import { callEngine } from "../engine/index.js";
import { runTask } from "../notice.js";
import { applyOutcome, playComputerMove, setPaused } from "./actions.js";
import { createRequest, getTurn } from "./session.js";
import { getPhase, isComputer, state, updatePositionState } from "./state.js";

/** @typedef {import("./state.js").QueryType} QueryType */

/** Minimum delays before a computer move: enough to see one's own mark, or to read the last move's explanation. */
const MOVE_DELAYS_MS = { reply: 450, nextMove: 1100 };

/** Explaining a human's move would reveal its value, so that explanation is fetched only on request. */
function needsExplanation() {
  const { session, positionState, showsValues } = state;
  if (session.shown === 0 || getPhase() === "pending") return false;
  const lastMoveIndex = session.shown - 1;
  if (isComputer(getTurn(session, lastMoveIndex), session.line[lastMoveIndex].players) || getPhase() === "over")
    return true;
  return getPhase() !== "computer" && (showsValues || positionState.requestedQueries.includes("explanation"));
}

/** Between two computers, each move is explained before the next is played. */
const isAwaitingExplanation = () =>
  state.players === "computers" && state.positionState.pendingQueries.includes("explanation");

/**
 * `getCacheKey` returns `false` if the query is not needed, and otherwise `true` or whatever the response depends on
 * besides the position.
 * @type {Record<QueryType, {getCacheKey: () => boolean | string, sendRequest: (game: import("../types").GameRequest, signal: AbortSignal) => Promise<unknown>}>}
 */
const QUERIES = {
  outcome: {
    getCacheKey: () => getPhase() === "pending",
    sendRequest: async (game, signal) => applyOutcome(await callEngine("game", { game }, signal)),
  },
  explanation: {
    getCacheKey: needsExplanation,
    sendRequest: (game, signal) =>
      callEngine("explain", { game }, signal, (explanation) => updatePositionState({ explanation })),
  },
  move: {
    getCacheKey: () => getPhase() === "computer" && !isAwaitingExplanation() && state.level,
    async sendRequest(game, signal) {
      const minimumDelay = sleep(MOVE_DELAYS_MS[state.players === "computers" ? "nextMove" : "reply"]);
      try {
        const { cell } = await callEngine("move", { game, level: state.level, seed: state.session.seed }, signal);
        await minimumDelay;
        if (!signal.aborted) playComputerMove(cell);
      } catch (error) {
        // Otherwise the status would say "thinking" forever.
        if (!signal.aborted) setPaused(true);
        throw error;
      }
    },
  },
  hint: {
    getCacheKey: () => getPhase() === "human" && state.positionState.requestedQueries.includes("hint"),
    sendRequest: async (game, signal) =>
      updatePositionState({ hint: await callEngine("hint", { game, seed: state.session.seed }, signal) }),
  },
  values: {
    getCacheKey: () =>
      state.showsValues &&
      (getPhase() === "computer" ? state.players === "computers" : getPhase() === "human" || getPhase() === "paused"),
    sendRequest: (game, signal) => callEngine("analyse", { game }, signal, (values) => updatePositionState({ values })),
  },
  review: {
    getCacheKey: () => getPhase() === "over" && state.session.shown > 0,
    sendRequest: async (game, signal) => updatePositionState({ review: await callEngine("review", { game }, signal) }),
  },
};

/**
 * The most recent state of each query.
 * @type {Map<QueryType, {positionState: object, cacheKey: boolean | string, signal: AbortSignal, abort: () => void}>}
 */
const queryStates = new Map();

/** @param {QueryType} queryType @param {AbortSignal} signal */
async function runQuery(queryType, signal) {
  signal.throwIfAborted();
  const { positionState, session } = state;
  positionState.pendingQueries.push(queryType);
  try {
    await QUERIES[queryType].sendRequest(createRequest(session), signal);
  } finally {
    positionState.pendingQueries.splice(positionState.pendingQueries.indexOf(queryType), 1);
    updatePositionState({});
  }
}

/**
 * Sends and aborts queries to match the state.
 * @param {AbortSignal} screenSignal Aborts all queries when the user leaves the screen.
 */
export function syncQueries(screenSignal) {
  if (screenSignal.aborted) return;
  for (const queryType of /** @type {QueryType[]} */ (Object.keys(QUERIES))) {
    const [cacheKey, previousQuery] = [QUERIES[queryType].getCacheKey(), queryStates.get(queryType)];
    if (
      previousQuery?.positionState === state.positionState &&
      previousQuery.cacheKey === cacheKey &&
      !previousQuery.signal.aborted
    )
      continue;
    previousQuery?.abort();
    const controller = new AbortController();
    const signal = AbortSignal.any([screenSignal, controller.signal]);
    queryStates.set(queryType, {
      positionState: state.positionState,
      cacheKey,
      signal,
      abort: () => controller.abort(),
    });
    if (cacheKey) runTask(() => runQuery(queryType, signal));
  }
}
