// A learner's saved code and passes. `localStorage` has each task's latest code, and `sessionStorage` has each tab's
// draft. A tab never overwrites code that it has not shown: that becomes a backup until the learner restores or
// discards it.

import { createSessionMap, loadItem, saveItem } from "../storage.js";
import { computeDigest } from "../tree/shared.js";
import { codeLanguage, course } from "./code-language.js";
import { getEarlierSteps, TASKS } from "./tasks.js";

/** @typedef {import("./tasks.js").Task} Task */

/**
 * @typedef {object} SavedWork The stored format.
 * @property {string} code
 * @property {string[]} aside Backups: other versions of the code.
 * @property {string[]} tries The digests of the first versions that failed a check.
 * @property {string} [passedAs] The digest of the program that passed the latest check.
 * @property {boolean} [passed] The flag that earlier releases stored instead of `passedAs`.
 */

export const ATTEMPTS_TO_UNLOCK_SOLUTION = 3;

/** @type {ReturnType<typeof createSessionMap<string>>} */
const drafts = createSessionMap("workshop-drafts");
/** Work that the browser refused to store. @type {Map<string, SavedWork>} */
const unsavedWork = new Map();

export const hasUnsavedWork = () => unsavedWork.size > 0;

/** Each language has its own work for the steps. @param {Task} task */
export const getWorkKey = (task) =>
  task === "any" || codeLanguage === "javascript" ? task : `${codeLanguage}.${task}`;

/** @param {Task} task */
export const getStarterCode = (task) => (task === "any" ? "" : course.starterCodes[task]);

/** @param {unknown} stored */
const filterStrings = (stored) => (Array.isArray(stored) ? stored.filter((item) => typeof item === "string") : []);

/** @param {Task} task @returns {SavedWork} */
function loadWork(task) {
  const stored =
    unsavedWork.get(getWorkKey(task)) ??
    loadItem("localStorage", `workshop.${getWorkKey(task)}`, /** @type {Partial<SavedWork>} */ ({}));
  const code = typeof stored.code === "string" ? stored.code : getStarterCode(task);
  return { ...stored, code, aside: filterStrings(stored.aside), tries: filterStrings(stored.tries) };
}

/** @param {Task} task @param {Partial<SavedWork>} changes */
function updateWork(task, changes) {
  const work = { ...loadWork(task), ...changes };
  if (saveItem("localStorage", `workshop.${getWorkKey(task)}`, work)) unsavedWork.delete(getWorkKey(task));
  else unsavedWork.set(getWorkKey(task), work);
}

/** @param {Task} task */
export const getCode = (task) => drafts.get(getWorkKey(task)) ?? loadWork(task).code;

/** Returns a digest of `code` and of the code of all earlier steps. @param {Task} task */
export const computeProgramDigest = (task, code = getCode(task)) =>
  computeDigest(JSON.stringify([...getEarlierSteps(task).map(getCode), code]));

/** Returns the saved versions of the code of `task`, except `shownCode`. @param {Task} task @param {string} shownCode */
export function getOtherVersions(task, shownCode) {
  const { code, aside: backups } = loadWork(task);
  return [...new Set([code, ...backups])].filter(
    (version) => version !== shownCode && version !== getStarterCode(task),
  );
}

/** @param {Task} task @param {string} code @param {string} replacedCode The version to remove from the backups. */
export function saveCode(task, code, replacedCode) {
  drafts.set(getWorkKey(task), code);
  updateWork(task, { code, aside: getOtherVersions(task, code).filter((version) => version !== replacedCode) });
}

/** @param {Task} task @param {string} code */
export const saveBackup = (task, code) => updateWork(task, { aside: [...loadWork(task).aside, code] });

/** @param {Task} task @returns {"passed" | "changed" | undefined} */
export function getPassStatus(task, code = getCode(task)) {
  const { passedAs: passedDigest } = loadWork(task);
  if (!passedDigest) return undefined;
  return passedDigest === computeProgramDigest(task, code) ? "passed" : "changed";
}

/** @param {Task} task @param {string | undefined} passedDigest */
export const setPassedDigest = (task, passedDigest) => updateWork(task, { passedAs: passedDigest });

/** Marks the pass of `task` as outdated, for when it fails only because of an earlier step. @param {Task} task */
export const invalidatePass = (task) => getPassStatus(task) && setPassedDigest(task, "no program");

/** Converts the `passed` flags of earlier releases to digests of the stored code. */
export function migratePassFlags() {
  for (const task of TASKS)
    if (loadWork(task).passed) updateWork(task, { passed: undefined, passedAs: computeProgramDigest(task) });
}

/** @param {Task} task */
export const countAttempts = (task) => loadWork(task).tries.length;

/**
 * Counts `code` as a failed attempt, unless it differs only in whitespace from the starter code or an earlier
 * attempt.
 * @param {Task} task
 * @param {string} code
 */
export function recordAttempt(task, code) {
  const [codeDigest, starterDigest] = [code, getStarterCode(task)].map((text) =>
    computeDigest(text.replace(/\s/g, "")),
  );
  const attemptDigests = [...new Set([...loadWork(task).tries, codeDigest])].slice(0, ATTEMPTS_TO_UNLOCK_SOLUTION);
  if (codeDigest !== starterDigest && code.trim() !== "") updateWork(task, { tries: attemptDigests });
}
