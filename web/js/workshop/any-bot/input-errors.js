// Explains, in the page's terms, why a project cannot be checked.

import { InputError } from "../../engine/index.js";
import { createMessage } from "../judge/format.js";

/** @typedef {import("./project.js").ProjectFile} ProjectFile */
/** @typedef {import("../../types").Message} Message */

const FENCE = /^\s*```/m;
const MAX_QUOTED_LENGTH = 80;
const STRING_OR_COMMENT = /(["'])(?:\\.|(?!\1).)*\1|\s(?:#|\/\/).*/g;
/** A Markdown fence, heading, quotation, rule, bullet or numbered item. */
const MARKDOWN_LINE = /^(```|~~~|#{1,6} |>+ |\*\*\p{L}|[-*•] \p{L}|\d+[.)] \p{L}|-{3,}$)/u;
const STATEMENT_START =
  /^(def|class|if|elif|else|for|while|try|except|finally|with|return|import|from|print|function|const|let|var|do|switch|case|async|export|global)\b/;
const OTHER_LANGUAGE =
  /^\s*(#include\s*[<"]|using (namespace|System)|import java\.|package main|fn main\(|public (static|class) )/m;

/** Messages of the command line that name its flags or `pip`, with their replacements. @type {Record<string, string>} */
const PAGE_MESSAGE_KEYS = {
  "unreadable.module": "any-bot.missing-module",
  "unplayed.package": "any-bot.missing-module",
  "unplayed.timeout": "any-bot.game-timeout",
};

/** Returns a copy of `value` in which every message suits the page. @template T @param {T} value @returns {T} */
export const adaptMessages = (value) =>
  JSON.parse(JSON.stringify(value), (name, field) => (name === "key" ? (PAGE_MESSAGE_KEYS[field] ?? field) : field));

/** Whether `line`, which does not parse, is text for people, and not faulty code. @param {string} line */
function isProse(line) {
  const text = line.trim();
  if (MARKDOWN_LINE.test(text)) return true;
  if (STATEMENT_START.test(text)) return false;
  const code = text.replace(STRING_OR_COMMENT, '""');
  const hasSentence = /^[^=({[]*?(\p{L}[\p{L}'’`]*[,.:]? +){2}[`\p{L}]|\p{Script=Han}{4}/u.test(code);
  const isOnlyWords = /^\p{L}[\p{L}\p{N} ,.:!?'’，。：、-]*$/u.test(text) && /^\p{Lu}|\p{Script=Han}/u.test(text);
  return hasSentence || isOnlyWords;
}

/** @param {import("../../types").Description} description */
const definesFunction = ({ functions }) => functions?.some(({ name }) => name);

/** Throws `InputError` if `files` are empty, or in a language that the page cannot run. @param {ProjectFile[]} files */
export function validateFiles(files) {
  if (files.every(({ text }) => text.trim() === "")) throw new InputError({ key: "any-bot.empty" });
  if (!files[0].name && OTHER_LANGUAGE.test(files[0].text) && !/\b(def|function) \w+\(/.test(files[0].text))
    throw new InputError({ key: "any-bot.other-language" });
}

/** @param {import("../../types").Failure} failure @param {ProjectFile[]} files @param {boolean} isPasted */
function describeSyntaxError({ file, line, message }, files, isPasted) {
  const lines = files.find(({ name }) => name === file)?.text.split("\n");
  if (!lines || !line) return undefined;
  // The parser may accept a lone word or a fence, and fail only on a later line.
  const fenceIndex = lines.findIndex((text) => FENCE.test(text));
  const isProseAt = (/** @type {number} */ index) => isProse(lines[index] ?? "");
  const proseIndex = [Math.min(line - 1, fenceIndex), line - 1, fenceIndex].find(isProseAt);
  const index = proseIndex ?? Math.min(line, lines.length) - 1;
  const location = createMessage(isPasted ? "any-bot.line" : "any-bot.file-line", {
    line: index + 1,
    file: file ?? "",
  });
  const source = lines[index].trim().replace(new RegExp(`(?<=^.{${MAX_QUOTED_LENGTH}}).+`, "u"), "…");
  const key = proseIndex !== undefined ? "any-bot.prose" : source ? "any-bot.syntax" : "any-bot.syntax-at-end";
  return { key, args: { location, source, error: message } };
}

/**
 * Throws `InputError` if `description` shows that `files` do not parse.
 * @param {import("../../types").Description} description @param {ProjectFile[]} files @param {boolean} isPasted
 */
export function rejectSyntaxError(description, files, isPasted) {
  const { load_failure: loadFailure, top_level_failure: topLevelFailure } = description;
  // An imported Python module is parsed while the top-level code runs.
  const isImportFailure = /^(Syntax|Indentation|Tab)Error/.test(topLevelFailure?.message ?? "");
  // JavaScript parses a fenced block as a template literal.
  const fencedFile = !definesFunction(description) && files.find(({ text }) => FENCE.test(text));
  const fenceFailure = fencedFile && {
    kind: /** @type {const} */ ("crash"),
    message: "",
    file: fencedFile.name,
    line: 1,
  };
  const failure = loadFailure ?? (isImportFailure ? topLevelFailure : fenceFailure);
  const reason = failure && describeSyntaxError(failure, files, isPasted);
  if (reason) throw new InputError(reason);
}

/** Throws `InputError` if the program in `description` defines no function. @param {import("../../types").Description} description */
export function requireFunction(description) {
  if (!description.load_failure && !definesFunction(description)) throw new InputError({ key: "any-bot.no-function" });
}
