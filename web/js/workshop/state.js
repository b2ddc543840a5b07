// The workshop's state, which only `actions.js` changes. Persistent state is in `saved-work.js`.

import { computeProgramDigest, getPassStatus } from "./saved-work.js";

/** @typedef {import("./tasks.js").Task} Task */
/** @typedef {import("../types").Message} Message */

/**
 * The result of a check: a step's report, a pasted bot's assessment, or the reason why neither exists.
 * @typedef {object} Outcome
 * @property {string} digest The digest of the checked program.
 * @property {import("./judge/types").Report} [report]
 * @property {import("../types").Report} [assessment]
 * @property {Message} [refusal]
 */

/**
 * A game against the learner's code, which plays O.
 * @typedef {object} TestGame
 * @property {string[]} cells
 * @property {number} [lastMove]
 * @property {import("./judge/types").Reply} [reply] The latest reply. After a failure, it is still O's move.
 * @property {string} [code] The code that failed.
 */

export const state = {
  /** @type {Task} */
  task: "finalScore",
  /** The text in this tab's editor. */
  code: "",
  isChecking: false,
  /** The task's latest outcome, which may be for code that has since changed. @type {Outcome | undefined} */
  outcome: undefined,
  /**
   * The current event in the call tree. Undefined unless the tree is shown instead of the editor.
   * @type {number | undefined}
   */
  eventIndex: undefined,
  /** Shown instead of the outcome. @type {TestGame | undefined} */
  testGame: undefined,
};

export const isOutdated = () =>
  state.outcome !== undefined && state.outcome.digest !== computeProgramDigest(state.task, state.code);

/** @param {Task} task */
export const getCurrentStatus = (task) => (task === state.task ? getPassStatus(task, state.code) : getPassStatus(task));
