// Finds a move that alpha-beta searched after a cutoff. Any move order is allowed.

import { findChangedCells, getSearchArguments, getStepCalls, isSearch, narrowWindow } from "./call-records.js";
import { describeWrongWindow, formatWindow } from "./fault-localization.js";
import { createMessage } from "./format.js";

/** @typedef {import("./types").Fault} Fault */
/** @typedef {import("./call-records.js").SearchArguments} SearchArguments */

/**
 * Tracks two windows through the calls: the tightest that the results so far allow, and the one that was passed.
 * @param {import("./types").CallRecord} callRecord
 * @param {SearchArguments} tightestArgs
 * @param {Fault} [widenedWindowFault] The nearest ancestor call that was passed a wider window than its caller had.
 * @returns {Fault | undefined}
 */
export function findMissedCutoff(callRecord, tightestArgs, widenedWindowFault) {
  let passedArgs = getSearchArguments(callRecord) ?? tightestArgs;
  let lastCell = -1;
  for (const child of getStepCalls(callRecord).filter(isSearch)) {
    const childArgs = getSearchArguments(child);
    if (!childArgs) return undefined;
    const createFault = (/** @type {import("./types").Message} */ text) => ({
      callRecord: child,
      faultyCall: callRecord,
      text: [text],
      location: child.callSite,
      isEffect: text.key !== "wrong.score",
    });
    if (child.callee.step === "score" && getStepCalls(child).some(isSearch))
      return createFault(createMessage("wrong.score"));
    const [cell] = findChangedCells(tightestArgs.cells, childArgs.cells);
    // Some code searches a move twice: once to compare its value, and again to store it.
    if (cell === lastCell) continue;
    if (tightestArgs.alpha >= tightestArgs.beta) {
      const cutoffFault = createFault(
        createMessage("wrong.goes-on", { last: lastCell, cell, ...formatWindow(child, tightestArgs) }),
      );
      return passedArgs.alpha >= passedArgs.beta ? cutoffFault : (widenedWindowFault ?? cutoffFault);
    }
    const isWider = childArgs.alpha < passedArgs.alpha || childArgs.beta > passedArgs.beta;
    const tightestChildArgs = { ...childArgs, alpha: tightestArgs.alpha, beta: tightestArgs.beta };
    const nestedFault = findMissedCutoff(
      child,
      tightestChildArgs,
      isWider ? createFault(describeWrongWindow(child, tightestArgs)) : widenedWindowFault,
    );
    if (nestedFault) return nestedFault;
    [tightestArgs, passedArgs, lastCell] = [
      narrowWindow(tightestArgs, child.completion?.value),
      narrowWindow(passedArgs, child.completion?.value),
      cell,
    ];
  }
  return undefined;
}
