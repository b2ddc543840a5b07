// The programming language in which this tab shows the steps, and its course.

import { loadCatalogues, t } from "../language.js";
import { loadItem, saveItem } from "../storage.js";
import { COURSE as JAVASCRIPT_COURSE } from "./javascript/course.js";

/** @typedef {import("./judge/types").Step} Step */
/** @typedef {"javascript" | "python"} CodeLanguage */

/**
 * @typedef {object} Course
 * @property {Record<string, string>} terms The replacements of JavaScript's terms in messages that languages share.
 * @property {Record<Step, string>} starterCodes
 * @property {Record<Step, string>} solutions
 * @property {(stepCodes: import("./judge/types").StepCode[], translate: (key: string) => string) =>
 *   Promise<{name: string, type: string, text: string}>} createGameFile
 */

/** @type {Record<CodeLanguage, string>} */
export const CODE_LANGUAGE_NAMES = { javascript: "JavaScript", python: "Python" };

/** @type {CodeLanguage} */
export let codeLanguage = "javascript";
export let course = JAVASCRIPT_COURSE;
let isLanguageSelected = false;

/** Returns the language for an address that names none: this tab's, or else the last one used in this browser. */
export function getDefaultCodeLanguage() {
  const storedLanguage = isLanguageSelected ? codeLanguage : loadItem("localStorage", "workshop-language", "");
  return Object.hasOwn(CODE_LANGUAGE_NAMES, storedLanguage) ? storedLanguage : codeLanguage;
}

/** Loads the course and the messages of `language`. @param {CodeLanguage} language @returns {Promise<Course>} */
export async function loadCourse(language) {
  if (language === "javascript") return JAVASCRIPT_COURSE;
  const [{ COURSE }] = await Promise.all([import("./python/course.js"), loadCatalogues("python-workshop")]);
  return COURSE;
}

/** @param {CodeLanguage} language @param {Course} loadedCourse The result of `loadCourse`. */
export function selectCodeLanguage(language, loadedCourse) {
  if (language !== getDefaultCodeLanguage()) saveItem("localStorage", "workshop-language", language);
  [codeLanguage, course, isLanguageSelected] = [language, loadedCourse, true];
}

/**
 * Translates the message `LANGUAGE.key` if it exists, and otherwise `key` with the course's terms.
 * @param {string} key @param {Record<string, string | number>} [args]
 */
export function translateForCourse(key, args) {
  const specificKey = `${codeLanguage}.${key}`;
  const specificText = t(specificKey, args);
  if (specificText !== specificKey) return specificText;
  return t(key, args).replace(/\w+/g, (word) => (Object.hasOwn(course.terms, word) ? course.terms[word] : word));
}

/** Returns the solution to `step`, with translated comments. @param {Step} step */
export const getSolution = (step) =>
  course.solutions[step].replace(/solution\.[\w-]+/g, (key) => translateForCourse(key));
