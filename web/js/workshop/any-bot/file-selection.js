// Selects the files of a project that are run, and their order.

import { InputError } from "../../engine/index.js";
import { createMessage } from "../judge/format.js";
import { detectLanguage, getBaseName, getStem, isPage, refersTo } from "./project.js";

/** @typedef {import("../../types").Source} Source */

const SEARCH_CALL = /(mini?max|negamax|alphabeta|maxvalue|bestmove|computermove|aimove) ?\(/g;
const SCRIPT_SOURCE = /<script\b[^>]*?\ssrc\s*=\s*["']?([^"'\s>?#]+)/gi;
const LIBRARY_NAME = /^(p5\.|jquery|bootstrap)|\.(min|config)\.js$/i;
const PYTHON_INPUT = /input|stdin|[tT]kinter|pygame|getpass/;

/** Returns the first of `items` with the highest `getScore`. @template T @param {T[]} items @param {(item: T) => number} getScore */
const findBest = (items, getScore) => items.toSorted((left, right) => getScore(right) - getScore(left))[0];

/** A search is defined and calls itself, so its file mentions it most. @param {Source} file */
function countSearchMentions({ text }) {
  const normalizedText = text.toLowerCase().replaceAll("_", "");
  const isDefined = new RegExp(`(def|function) ${SEARCH_CALL.source}`).test(normalizedText);
  return Math.min(normalizedText.match(SEARCH_CALL)?.length ?? 0, 3) + (isDefined ? 0.5 : 0);
}

/** Returns `file`, followed by the `files` that it refers to, directly or indirectly. @param {Source} file @param {Source[]} files */
function collectDependencies(file, files) {
  const dependencies = new Set([file]);
  for (const dependency of dependencies)
    for (const other of files) if (refersTo(dependency, other)) dependencies.add(other);
  return [...dependencies];
}

/** Returns the `files` that are in the language of the file with the search. @param {Source[]} files */
export function selectLanguage(files) {
  const language = detectLanguage(findBest(files, countSearchMentions));
  return { language, files: files.filter((file) => detectLanguage(file) === language) };
}

/**
 * Returns the scripts of the page that has the search, in document order, and then that page. Without a page, returns
 * all scripts. Throws `InputError` if the page needs a script that is missing, and no file has a search.
 * @param {Source[]} files With their unprocessed texts.
 */
export function selectScripts(files) {
  const scripts = files.filter((file) => !isPage(file) && !LIBRARY_NAME.test(getBaseName(file.name)));
  const countPageMentions = (/** @type {Source} */ page) =>
    Math.max(...collectDependencies(page, scripts).map(countSearchMentions));
  const page = findBest(files.filter(isPage), countPageMentions);
  if (!page) return scripts.length > 0 ? scripts : files;
  const names = Array.from(page.text.replace(/<!--.*?-->/gs, "").matchAll(SCRIPT_SOURCE), ([, url]) => url)
    .filter((url) => !url.includes("//"))
    .map(getBaseName)
    .filter((name) => !LIBRARY_NAME.test(name));
  const findScript = (/** @type {string} */ name) =>
    scripts.find((script) => getBaseName(script.name).toLowerCase() === name.toLowerCase());
  const missingName = names.find((name) => !findScript(name));
  const loadedScripts = names.flatMap((name) => findScript(name) ?? []);
  if (missingName && [page, ...loadedScripts].every((file) => countSearchMentions(file) === 0))
    throw new InputError(createMessage("any-bot.missing-script", { page: page.name, name: missingName }));
  const reachableScripts = [page, ...loadedScripts].flatMap((file) => collectDependencies(file, scripts).slice(1));
  const selectedScripts = new Set([...loadedScripts, ...reachableScripts]);
  return [...(selectedScripts.size > 0 || countSearchMentions(page) > 0 ? selectedScripts : scripts), page];
}

/** Returns the module with the search, and the others that may call it or define its arguments. @param {Source[]} files */
export function selectModules(files) {
  const mainModule = findBest(files, countSearchMentions);
  const isNeeded = (/** @type {Source} */ file) =>
    (refersTo(file, mainModule) && file.text.includes("def ")) ||
    (file !== mainModule && file.text.includes("class ") && countSearchMentions(file) < 2);
  return { mainModule, siblingModules: files.filter(isNeeded) };
}

/** Returns the files of the Python game among `files`, with its entry point first, or none. @param {Source[]} files */
export function selectGame(files) {
  const isEntryPoint = (/** @type {Source} */ file) =>
    getStem(file.name) !== "__init__" &&
    (file.text.includes("__main__") || !files.some((other) => refersTo(other, file) && !refersTo(file, other)));
  const isGame = (/** @type {Source[]} */ program) => {
    const text = program.map((file) => file.text).join("\n");
    // CS50 provides this `runner.py`, and grades the module that it imports.
    const isCourseRunner = getStem(program[0].name) === "runner" && text.includes("def minimax(board)");
    return PYTHON_INPUT.test(text) && !(isCourseRunner && text.includes("pygame"));
  };
  const programs = files.filter(isEntryPoint).map((file) => collectDependencies(file, files));
  const getScore = (/** @type {Source[]} */ program) =>
    100 * Number(program.some((file) => countSearchMentions(file) > 0)) +
    50 * Number(!/test|bench|train/i.test(program[0].name)) +
    program.length;
  return findBest(programs.filter(isGame), getScore) ?? [];
}
