// Combines the evidence about a failure into one piece of advice, at the faulty line.

import { createFinding, explainFailure } from "./failure.js";
import { createMessage } from "./format.js";
import { findHelperFault } from "./helper-faults.js";
import { findKnownBug } from "./known-bugs.js";
import { findRepair } from "./repair.js";

/** @typedef {import("./types").Failure} Failure */
/** @typedef {import("./types").Finding} Finding */
/** @typedef {import("./program.js").Program} Program */
/** @typedef {import("./checks.js").Check} Check */

/** The messages that describe the line at which they are shown, and their equivalents that do not. */
const UNLOCATED_MESSAGE_KEYS = new Map([
  ["wrong.kept", "wrong.left"],
  ["wrong.origin", undefined],
  ["wrong.loop", undefined],
  ["wrong.returns", undefined],
]);

/**
 * Describes the failure of `check`. The advice is the first that applies of: a known bug whose fix is confirmed, a
 * line whose repair is confirmed, and a lint warning.
 * @param {Program} program
 * @param {Check} check
 * @param {Map<Check, import("./checks.js").FailedCase>} failedCases
 * @param {boolean} searchesRepairs
 */
export function diagnoseFailure(program, check, failedCases, searchesRepairs) {
  const failedCase = /** @type {import("./checks.js").FailedCase} */ (failedCases.get(check));
  const helperFault = program.step === "finalScore" ? findHelperFault(program, check, failedCase) : undefined;
  const { failure, wrongCall } = explainFailure(program, failedCase, helperFault);
  const knownBug = findKnownBug(program, check, failedCase);
  if (knownBug) {
    // The usual advice for the exception would compete with the known bug's.
    const fact = failure.fact.error ? { ...failure.fact, text: [createMessage("crash.other")] } : failure.fact;
    // A bug that has no line of its own takes that of the lint warning.
    const lintWarning = knownBug.place ? undefined : failure.pitfall;
    const slip = lintWarning ? { ...lintWarning, text: [...knownBug.text, ...lintWarning.text] } : knownBug;
    return { failure: { ...failure, fact, slip, pitfall: undefined }, wrongCall };
  }
  const suspectedLine = (failure.pitfall ?? failure.cause ?? failure.fact).place?.line;
  // An endless loop is reported at its own line, and each of its mutants would be slow.
  const isRepairable = searchesRepairs && failure.fact.text[0].key !== "stop.loop";
  const repair = isRepairable ? findRepair(program, failedCases, suspectedLine) : undefined;
  if (!repair) return { failure, wrongCall };
  const advice = createFinding(program, { text: repair.advice, location: { step: program.step, line: repair.line } });
  return { failure: applyRepairAdvice(failure, advice), wrongCall };
}

/** Moves the cause of `failure` to the line of `advice`. @param {Failure} failure @param {Finding} advice @returns {Failure} */
function applyRepairAdvice({ call, fact, cause, pitfall: lintWarning }, advice) {
  const isAtRepair = (/** @type {Finding | undefined} */ finding) =>
    finding?.place?.step === advice.place?.step && finding?.place?.line === advice.place?.line;
  const observations = (cause?.text ?? []).flatMap((message) => {
    const key = UNLOCATED_MESSAGE_KEYS.has(message.key) ? UNLOCATED_MESSAGE_KEYS.get(message.key) : message.key;
    return key ? [{ ...message, key }] : [];
  });
  // A lint warning at the repaired line explains the same fault, in more detail.
  const explanation = lintWarning && isAtRepair(lintWarning) ? lintWarning.text : advice.text;
  return {
    call,
    fact: { ...fact, isEffect: !isAtRepair(fact) },
    cause: { text: [...observations, ...explanation], place: advice.place, call: cause?.call },
  };
}
