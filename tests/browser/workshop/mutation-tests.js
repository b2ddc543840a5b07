// Mutation tests of the workshop's judge: every single-token or single-line change to each solution.

import assert from "node:assert/strict";
import { test } from "node:test";
import { judgeStep } from "../../../web/js/workshop/judge/judge.js";
import { isStatic } from "../host.js";
import { STEPS } from "./course.js";
import { generateMutants } from "./mutants.js";
import { assertAccurateFailure, assertCorrect } from "./oracle.js";

/** One in this many mutants gets the full judgment, with the search for a repair. The others get the quick one. */
const FULL_JUDGMENT_INTERVAL = Number(process.env.NOUGHTS_REPAIR_INTERVAL ?? 50);
const options = { skip: isStatic && "it does not depend on the host" };

function assertAccurateReport(runner, stepCodes, { passed, earlier: earlierStep, failure }) {
  assert.equal(earlierStep, undefined);
  if (passed) return assertCorrect(runner, stepCodes);
  for (const { place: location } of [failure.fact, failure.cause ?? {}, failure.slip ?? {}]) {
    const isLineOfStep = location?.step === stepCodes.at(-1).step && location.source !== "";
    assert.ok(!location || isLineOfStep, "the location is not a line of this step");
  }
  return assertAccurateFailure(runner, stepCodes, failure);
}

/** `course` is the result of `createCourseHelpers`. */
export function defineMutationTests(language, runner, { SOLUTIONS, collectStepCodes, formatFailure }) {
  for (const step of STEPS) {
    const name = language.notation.functionNames[step];
    test(`each mutant of ${name} is equivalent and passes, or fails with an accurate message`, options, (context) => {
      const [counts, errors] = [{ passed: 0, failed: 0 }, []];
      const mutants = generateMutants(SOLUTIONS[step], language.mutationRules.isIndentationSignificant);
      for (const [index, { text, description }] of mutants.entries()) {
        const stepCodes = collectStepCodes(step, { [step]: text });
        const report = judgeStep(language, stepCodes, { isQuick: index % FULL_JUDGMENT_INTERVAL !== 0 });
        const summary = report.passed ? "passed" : formatFailure(report.failure);
        counts[report.passed ? "passed" : "failed"]++;
        try {
          assertAccurateReport(runner, stepCodes, report);
          assert.doesNotMatch(summary, /\{\w+\}/);
        } catch (error) {
          errors.push(`${description}: ${summary}: ${error.message}`);
        }
      }
      context.diagnostic(JSON.stringify(counts));
      assert.deepEqual(errors, []);
      assert.ok(counts.failed > 60 && counts.passed > 0);
    });
  }
}
