// Locates a faulty line by mutation: a small edit after which the checks pass is evidence for its line.

import { CHECKS, findUnmetRequirement, runChecks } from "./checks.js";
import { listMutations } from "./mutations.js";
import { progress } from "./program.js";

/** The cost of loading one character of code, in calls and loop iterations. */
const WORK_PER_CHARACTER = 12;
/** Longer code, or a larger failing position, would use the whole budget on a few mutations. */
const MAX_TEXT_LENGTH = 10_000;
const MAX_EMPTY_CELL_COUNT = 6;

/** @typedef {import("./checks.js").FailedCase} FailedCase */

/**
 * Returns a mutation of the step's code that passes the checks, if one is found within `limits.maxRepairWork`.
 * @param {import("./program.js").Program} program
 * @param {Map<import("./checks.js").Check, FailedCase>} failedCases
 * @param {number | undefined} suspectedLine
 */
export function findRepair(program, failedCases, suspectedLine) {
  const { step, stepCodes, language } = program;
  const { text } = stepCodes[stepCodes.length - 1];
  if (text.length > MAX_TEXT_LENGTH) return undefined;
  const isSmall = (/** @type {[unknown, FailedCase]} */ [, { position }]) =>
    step === "finalScore" || position.emptyCellCount <= MAX_EMPTY_CELL_COUNT;
  const counterexamples = [...failedCases].filter(isSmall);
  // If only pruning failed, its check suffices: it also tests the answers, on a sample of positions.
  const isPruningFailure = [...failedCases.keys()].every(({ requirements }) => requirements.includes("pruning"));
  const requiredChecks = isPruningFailure ? [...failedCases.keys()] : CHECKS[step];
  let remainingWork = counterexamples.length > 0 ? language.limits.maxRepairWork : 0;
  for (const mutation of listMutations(text, language.mutationRules, suspectedLine)) {
    if (remainingWork <= 0) break;
    progress.report();
    const mutant = program.loadEdited(step, mutation.text);
    const passesCounterexamples =
      !mutant.termination &&
      counterexamples.every(([check, { position }]) => {
        const run = mutant.run(position, { needsRecords: () => check.requirements.includes("pruning") });
        return !findUnmetRequirement(check, run, position);
      });
    if (passesCounterexamples) {
      const newCases = runChecks(mutant, requiredChecks, { stopsAtFirstFailure: true });
      if (newCases.size === 0) return mutation;
      counterexamples.push(...[...newCases].filter(isSmall));
    }
    remainingWork -= mutant.totalWork + (mutant.termination ? 1 : WORK_PER_CHARACTER) * text.length;
  }
  return undefined;
}
