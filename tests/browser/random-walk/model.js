// The reference model of the random walk, with its own implementation of the rules and the invariants to check.

import assert from "node:assert/strict";

const DIRECTIONS = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
];

/** Parses the game in the URL fragment `hash`, and computes its result and the expected control values. */
export function parseGame(hash) {
  const params = new URLSearchParams(hash.slice(1));
  const rules = params.get("game") ?? "3,3,3";
  const [cols, rows, k] = rules.split(",").map(Number);
  const first = params.get("first") ?? "x";
  const moves = params.get("moves")?.split(",") ?? [];
  const board = [...(params.get("start")?.replaceAll("/", "") ?? ".".repeat(cols * rows))];
  const cellNames = board.map(
    (_, cellIndex) => `${"abcdefghijklmnopqrst"[cellIndex % cols]}${rows - Math.floor(cellIndex / cols)}`,
  );
  for (const [index, cell] of moves.entries()) board[cellNames.indexOf(cell)] = "xo"[(index + (first === "o")) % 2];

  const getMark = (row, col) => (col >= 0 && col < cols ? board[row * cols + col] : undefined);
  const startsLine = (mark, cellIndex) => {
    const [row, col] = [Math.floor(cellIndex / cols), cellIndex % cols];
    const offsets = [...Array(k).keys()];
    return DIRECTIONS.some(([rowStep, colStep]) =>
      offsets.every((offset) => getMark(row + rowStep * offset, col + colStep * offset) === mark),
    );
  };
  const winner = board.find((mark, cellIndex) => mark !== "." && startsLine(mark, cellIndex));
  return {
    moves,
    emptyCells: cellNames.filter((_, cellIndex) => board[cellIndex] === "."),
    result: winner ?? (board.includes(".") ? undefined : "draw"),
    expectedControls: {
      marks: board.join(""),
      rules,
      preset: rules,
      first,
      players: params.get("players") ?? "x",
      level: params.get("level") ?? "perfect",
    },
  };
}

export const createGameHistory = () => ({ scoredSequences: new Set(), players: new Set() });

export class Model {
  game = createGameHistory();
  /** By history entry key, the entry's game and its most recent moves. */
  entries = new Map();
  scores = { human: [0, 0, 0], people: [0, 0, 0], computers: [0, 0, 0] };
  /** The expected snapshot of the game screen, or `undefined` if the current action may change it. */
  play = undefined;
  /** The expected prefix of the game's moves after the current action. */
  expectedMoves = [];
  /** By screen, the text that was typed and the URL fragment at that time. */
  typedInputs = {};
  /** The level of the last `move` request during the current action. */
  requestedLevel = undefined;
  isServerDown = false;

  /**
   * Returns the expected score as X's wins, ties and O's wins. `scores.human` is stored with the human's wins first.
   */
  getExpectedScore(players) {
    const score = this.scores[players] ?? this.scores.human;
    return players === "o" ? score.toReversed() : score;
  }

  checkNoDataLoss(snapshot, fieldText) {
    const typedInput = this.typedInputs[snapshot.screen];
    if (typedInput?.hash === snapshot.hash) assert.equal(fieldText, typedInput.text, "the typed text was lost");
    if (snapshot.screen !== "play") return;
    if (this.play) assert.deepEqual(snapshot.play, this.play, "the game changed without a user action");
    assert.deepEqual(
      parseGame(snapshot.hash).moves.slice(0, this.expectedMoves.length),
      this.expectedMoves,
      "a move is lost",
    );
  }

  checkControlsMatchUrl(snapshot) {
    assert.equal(snapshot.screen, snapshot.currentNavLink);
    const params = new URLSearchParams(snapshot.hash.slice(1));
    assert.equal(snapshot.screen, params.get("view") ?? "play");
    if (snapshot.screen === "tree") assert.equal(snapshot.order, params.get("order") ?? "natural");
    assert.equal(...snapshot.languages);
    if (!this.isServerDown) assert.equal(snapshot.noticeText, "");
    if (snapshot.screen !== "play") return;
    const { expectedControls, result } = parseGame(snapshot.hash);
    const { showsValues, canRedo: _, ...actualControls } = snapshot.play;
    assert.deepEqual(actualControls, expectedControls, "the controls do not match the URL");
    if (this.isServerDown) return;
    assert.ok(
      result ? snapshot.phase === "over" : ["human", "paused"].includes(snapshot.phase),
      `unexpected phase ${snapshot.phase}`,
    );
    assert.equal(
      this.requestedLevel ?? expectedControls.level,
      expectedControls.level,
      "the computer played at another level",
    );
    if (expectedControls.marks.length <= 12) assert.equal(snapshot.hasValues, showsValues && !result);
  }

  checkScore(snapshot) {
    const { result, moves, expectedControls } = parseGame(snapshot.hash);
    const previousScore = this.getExpectedScore(expectedControls.players);
    const isNewResult = result && !this.game.scoredSequences.has(moves.join());
    const expectedScore = previousScore.map(
      (count, column) => count + (isNewResult && result === ["x", "draw", "o"][column] ? 1 : 0),
    );
    // If the players have changed, the game may or may not be scored, depending on who played its moves.
    const hasMixedPlayers = new Set([...this.game.players, expectedControls.players]).size > 1;
    if (!(hasMixedPlayers && String(snapshot.score) === String(previousScore)))
      assert.deepEqual(snapshot.score, expectedScore, "the score is wrong");
  }

  check(snapshot, fieldText) {
    this.checkControlsMatchUrl(snapshot);
    this.checkNoDataLoss(snapshot, fieldText);
    if (snapshot.screen === "play" && !this.isServerDown) this.checkScore(snapshot);
    assert.deepEqual(snapshot.overflowingElements, [], "elements overflow");
  }

  /** Updates the model from a `snapshot` that has passed `check`. */
  recordSnapshot(snapshot) {
    if (this.typedInputs[snapshot.screen]?.hash !== snapshot.hash) delete this.typedInputs[snapshot.screen];
    if (snapshot.screen !== "play") return;
    const { result, moves, expectedControls } = parseGame(snapshot.hash);
    this.entries.set(snapshot.historyKey, { game: this.game, moves });
    if (moves.length > 0) this.game.players.add(expectedControls.players);
    this.expectedMoves = [];
    this.requestedLevel = undefined;
    // While the server is down, a computer move may still be pending.
    this.play = this.isServerDown ? undefined : snapshot.play;
    if (this.isServerDown) {
      this.expectedMoves = moves;
      return;
    }
    if (result) this.game.scoredSequences.add(moves.join());
    const scoreKey = expectedControls.players in this.scores ? expectedControls.players : "human";
    this.scores[scoreKey] = expectedControls.players === "o" ? snapshot.score.toReversed() : snapshot.score;
  }
}
