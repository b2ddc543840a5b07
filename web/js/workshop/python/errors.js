// Describes Python's exceptions and syntax errors in a beginner's terms.

import { createMessage } from "../judge/format.js";
import { normalizeName } from "../judge/program.js";
import { NOTATION } from "./notation.js";

/** The first group of a pattern, if any, is the argument `name` of its message. @typedef {[string, RegExp][]} Patterns */

/** @type {Patterns} */
const CRASH_PATTERNS = [
  ["crash.unknown", /^NameError: name '(.+?)' is not defined/],
  ["crash.early", /^UnboundLocalError: cannot access local variable '(.+?)'/],
  ["crash.index", /^IndexError: (?:list|tuple|string)/],
  ["crash.index-type", /^TypeError: list indices must be integers or slices, not (\w+)/],
  ["crash.none", /^(?:Type|Attribute)Error: .*'?NoneType/],
  ["crash.argument-count", /^TypeError: (?:\S*\.)?(\w+)\(\) (?:missing \d+ required|takes .* positional)/],
  ["crash.empty", /^ValueError: (max|min)\(\) iterable argument is empty/],
  ["crash.not-callable", /^TypeError: '(\w+)' object is not callable/],
  ["crash.not-iterable", /^TypeError: 'int' object is not iterable/],
  ["crash.unhashable", /^TypeError: .*unhashable type: 'list'/],
  ["crash.input", /^EOFError/],
  ["crash.module", /^ModuleNotFoundError: .*?'(.+?)'/],
];

/** @type {Patterns} */
const SYNTAX_PATTERNS = [
  ["syntax.tabs", /^TabError/],
  ["syntax.indent-missing", /expected an indented block after .* on line (\d+)/],
  ["syntax.indent-extra", /unexpected indent/],
  ["syntax.indent-unmatched", /unindent does not match|unexpected unindent/],
  ["syntax.colon", /expected ':'/],
  ["syntax.quote", /unterminated .*string/],
  ["syntax.never-closed", /'(.)' was never closed/],
  ["syntax.unmatched", /(?:unmatched|closing parenthesis) '(.)'/],
  ["syntax.foreign-character", /invalid (?:non-printable )?character '?([^' ]+)/],
  ["syntax.return", /'return' outside/],
  ["syntax.outside-loop", /'(break|continue)' (?:outside|not properly in) loop/],
];

/** Matched against the source line, without its strings and comment. @type {Patterns} */
const SOURCE_PATTERNS = [
  ["syntax.else-if", /\b(?:else\s+if|elseif|elsif)\b.*:\s*$/],
  ["syntax.javascript", /(===|!==|&&|\|\||\+\+|!(?!=)|^\s*\/\/|\b(?:function|let|const|var)(?= \w))/],
  ["syntax.comparison", /(=>|=<)/],
  ["syntax.assignment", /^\s*(?:if|elif|while)\b[^(]*[^=!<>:]=[^=]/],
];

const KNOWN_NAMES = ["None", "True", "False", "cells", "turn", ...Object.values(NOTATION.functionNames)];
/** The Python equivalents of names from other languages. */
const NAME_TRANSLATIONS = new Map(
  Object.entries({ null: "None", undefined: "None", infinity: "math.inf", inf: "math.inf", console: "print" }),
);

/** @param {Patterns} patterns @param {string} text */
function matchMessage(patterns, text) {
  for (const [key, pattern] of patterns) {
    const match = pattern.exec(text);
    if (match) return createMessage(key, { name: match[1]?.trim() ?? "" });
  }
  return undefined;
}

/** @param {string} name */
function describeUndefinedName(name) {
  if (name === "X" || name === "O") return createMessage("crash.quotes", { name });
  if (/^(math|random|copy|functools|itertools|sys)$/.test(name)) return createMessage("crash.import", { name });
  if (Object.values(NOTATION.functionNames).includes(name)) return createMessage("crash.later", { name });
  const meant =
    NAME_TRANSLATIONS.get(name.toLowerCase()) ??
    KNOWN_NAMES.find((knownName) => knownName !== name && normalizeName(knownName) === normalizeName(name));
  return meant ? createMessage("crash.capitals", { name, meant }) : createMessage("crash.unknown", { name });
}

/** @param {string} error The type and message of an exception. */
export function describeCrash(error) {
  const message = matchMessage(CRASH_PATTERNS, error) ?? createMessage("crash.other");
  return message.key === "crash.unknown" ? describeUndefinedName(String(message.args?.name)) : message;
}

/** @param {string} error The type and message of a syntax error. @param {string} sourceLine */
export function describeSyntaxError(error, sourceLine) {
  const code = sourceLine.replace(/"[^"]*"|'[^']*'|#.*/g, " ");
  const sourceMessage = /^(Indentation|Tab)Error|character/.test(error)
    ? undefined
    : matchMessage(SOURCE_PATTERNS, code);
  return sourceMessage ?? matchMessage(SYNTAX_PATTERNS, error) ?? createMessage("syntax.other");
}
