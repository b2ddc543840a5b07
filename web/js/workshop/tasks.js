// The workshop's tasks.

/** @typedef {import("./judge/types").Step} Step */
/** @typedef {Step | "any"} Task */

/** @type {Step[]} */
export const STEPS = ["finalScore", "score", "computerMove", "alphaBeta"];

/** @type {Task[]} */
export const TASKS = [...STEPS, "any"];

/** Returns the steps that `task` depends on. A pasted bot has none. @param {Task} task */
export const getEarlierSteps = (task) => (task === "any" ? [] : STEPS.slice(0, STEPS.indexOf(task)));

/** Whether the code of `task` can choose a move. @param {Task} task */
export const canPlay = (task) => task !== "finalScore" && task !== "score";
