// The score, stored in `sessionStorage`. Each mode (against the computer, two humans, two computers) has its own.

import { createHtml, getById, updateChildren } from "../dom.js";
import { t } from "../language.js";
import { loadItem, saveItem } from "../storage.js";

/** @typedef {import("./session.js").Players} Players */

/** Game counts by score key. This is the stored format. @type {Record<string, number>} */
let gameCounts = {};

/** Returns the key of `gameCounts` under which `result` is counted. @param {Players} players @param {string} result */
function getScoreKey(players, result) {
  if (players === "people" || players === "computers") return `${players} ${result}`;
  if (result === "draw") return "ties";
  return result === players ? "you" : "computer";
}

const RESULTS = ["x", "draw", "o"];

/**
 * Loads the score. The older item `score` counts wins by mark, so it is converted from the viewpoint of `players`.
 * @param {Players} players
 */
export function loadScore(players) {
  const countsByMark = loadItem("sessionStorage", "score", /** @type {Record<string, number>} */ ({}));
  const migratedEntries = RESULTS.map((result) => [getScoreKey(players, result), Number(countsByMark[result]) || 0]);
  gameCounts = loadItem("sessionStorage", "scores", { ...Object.fromEntries(migratedEntries), ...gameCounts });
  saveItem("sessionStorage", "scores", gameCounts);
}

/**
 * Returns the players of the game, or `undefined` if they changed between its moves.
 * @param {import("./session.js").GameSession} session
 */
export function getUnchangedPlayers({ line, shown: moveCount }) {
  const distinctPlayers = new Set(line.slice(0, moveCount).map(({ players }) => players));
  return distinctPlayers.size === 1 ? line[0].players : undefined;
}

/** @param {import("./session.js").GameSession} session @param {string} result */
export function addToScore(session, result) {
  const players = getUnchangedPlayers(session);
  if (!players) return;
  const scoreKey = getScoreKey(players, result);
  gameCounts[scoreKey] = (gameCounts[scoreKey] ?? 0) + 1;
  saveItem("sessionStorage", "scores", gameCounts);
}

/** @param {Players} players */
export function renderScore(players) {
  const entries = RESULTS.map((result) => {
    const [scoreKey, side] = [getScoreKey(players, result), result.toUpperCase()];
    const isRoleKey = scoreKey === "you" || scoreKey === "computer";
    const label = result === "draw" ? t("score.ties") : isRoleKey ? t(`score.${scoreKey}`, { side }) : side;
    return createHtml("span", {}, label, " ", createHtml("b", {}, String(gameCounts[scoreKey] ?? 0)));
  });
  updateChildren(getById("score"), ...entries);
}
