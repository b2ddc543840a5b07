// The Practice screen's state. Only `actions.js` changes it.

import { isPruning } from "../shared.js";

export const state = {
  /** Changes only after the engine has accepted the new spec. @type {import("../../types").ExerciseSpec} */
  spec: { options: {} },
  /** True for a teacher's link, which fixes the options and hides the solution. */
  isClosed: false,
  /** @type {import("../../types").Exercise | undefined} */
  exercise: undefined,
  /** Answers by node id. @type {Record<string, import("../../types").Answer>} */
  answers: {},
  /** The answers that Clear removed, until the next change. @type {Record<string, import("../../types").Answer> | undefined} */
  clearedAnswers: undefined,
  /** The grade of `answers`. Any change to them clears it. @type {import("../../types").Grade | undefined} */
  grade: undefined,
  /** The text of the custom tree field. */
  customTree: "",
  /** The text of its branching factor field. */
  customBranching: "",
  /** The most recently shared link. @type {{url: string, isCopied: boolean} | undefined} */
  sharedLink: undefined,
  /** The error that rejected the last change. @type {import("../shared").FormError | undefined} */
  formError: undefined,
};

export const usesPruning = () => isPruning(state.spec.options);
