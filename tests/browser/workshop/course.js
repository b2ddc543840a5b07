// The workshop's steps and solutions, for tests.

import { readFileSync } from "node:fs";
import { COURSE } from "../../../web/js/workshop/javascript/course.js";
import { judgeStep } from "../../../web/js/workshop/judge/judge.js";

export const STEPS = ["finalScore", "score", "computerMove", "alphaBeta"];

const readMessages = (name) => JSON.parse(readFileSync(`web/locales/en/${name}.json`, "utf8"));
const ENGLISH_MESSAGES = { ...readMessages("workshop"), ...readMessages("python-workshop") };

/** Returns the test helpers for the course of `language`. */
export function createCourseHelpers(language, { solutions: SOLUTIONS, terms }) {
  /** Returns the solutions up to `step`, with the code in `overrides` replacing them. */
  const collectStepCodes = (step, overrides = {}) =>
    STEPS.slice(0, STEPS.indexOf(step) + 1).map((name) => ({ step: name, text: overrides[name] ?? SOLUTIONS[name] }));

  /** Returns the solution to `step` after applying `replacements`, which alternate old and new text. */
  function editSolution(step, ...replacements) {
    let code = SOLUTIONS[step];
    for (let index = 0; index < replacements.length; index += 2) {
      if (!code.includes(replacements[index]))
        throw new Error(`the solution to ${step} does not contain ${replacements[index]}`);
      code = code.replace(replacements[index], replacements[index + 1]);
    }
    return code;
  }

  /** Formats a message in English. Throws if its key or a placeholder's value is missing. */
  function formatMessage({ key, args }) {
    const template =
      ENGLISH_MESSAGES[`${language}.${key}`] ?? ENGLISH_MESSAGES[key].replace(/\w+/g, (word) => terms[word] ?? word);
    return template.replace(/\{(\w+)\}/g, (_, name) => args[name].toString()).replaceAll("`", "");
  }

  /** Returns all messages of a failure, with each location as `[step:line]`. */
  function formatFailure({ fact, cause, slip: knownBug, pitfall: lintWarning }) {
    const sentences = [fact, knownBug ?? cause, lintWarning].flatMap((finding) => [
      finding?.place && `[${finding.place.step}:${finding.place.line}]`,
      ...(finding?.text.map(formatMessage) ?? []),
    ]);
    return sentences.filter(Boolean).join(" ");
  }

  /** Returns the program of the last step in `overrides`. */
  const buildProgram = (overrides) => collectStepCodes(Object.keys(overrides).at(-1), overrides);

  /** Returns the cases, each `[overrides, pattern]`, whose failure does not match its pattern. */
  function findMismatches(adapter, bugCases, options) {
    return bugCases.flatMap(([overrides, expected]) => {
      const { failure } = judgeStep(adapter, buildProgram(overrides), options);
      const actual = failure ? formatFailure(failure) : "passed";
      return expected.test(actual) ? [] : [{ actual, expected }];
    });
  }

  return {
    SOLUTIONS,
    collectStepCodes,
    editSolution,
    formatFailure,
    buildProgram,
    findMismatches,
    injectBug: (step, ...replacements) => ({ [step]: editSolution(step, ...replacements) }),
  };
}

export const { SOLUTIONS, buildProgram, collectStepCodes, editSolution, findMismatches, formatFailure, injectBug } =
  createCourseHelpers("javascript", COURSE);
