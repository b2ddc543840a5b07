// Common bugs that the record of a single call cannot show. Each is reported only if a run confirms it.

import { findUnmetRequirement, runChecks } from "./checks.js";
import { createFinding } from "./failure.js";
import { createMessage } from "./format.js";

/** @typedef {import("./program.js").Program} Program */

/**
 * @param {Program} program @param {import("./checks.js").Check} check @param {import("./checks.js").FailedCase} failedCase
 * @returns {import("./types").Finding | undefined}
 */
export function findKnownBug(program, check, { position, run, unmetRequirement }) {
  const shadowingVariable = run.termination?.error && program.findShadowingVariable(run.termination);
  if (shadowingVariable) return createFinding(program, shadowingVariable);
  if (program.usesRandom || unmetRequirement === "calls") return undefined;
  const passesPosition = (/** @type {Program} */ candidate) =>
    !candidate.termination && !findUnmetRequirement(check, candidate.run(position), position);
  const confirmedBug = program.listSuspectedBugs().find(({ loadFixedProgram }) => {
    const fixedProgram = loadFixedProgram();
    return passesPosition(fixedProgram) && runChecks(fixedProgram, [check]).size === 0;
  });
  if (confirmedBug) return createFinding(program, confirmedBug);
  const passesInIsolation = passesPosition(program.language.loadProgram(program.stepCodes));
  return passesInIsolation ? { text: [createMessage("slip.memory")] } : undefined;
}
