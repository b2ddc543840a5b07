// Describes an exception in a beginner's terms.

import { createMessage, truncateText } from "../judge/format.js";
import { formatValue } from "./notation.js";

/** The messages of Chromium, Firefox and WebKit for beginners' most common exceptions. @type {[string, RegExp][]} */
const CRASH_PATTERNS = [
  ["crash.unknown", /^ReferenceError: (?:(\S+) is not defined|Can't find variable: (\S+))$/],
  ["crash.early", /^ReferenceError: (?:Cannot access|can't access lexical declaration) '(\S+)' before/],
  ["crash.constant", /^TypeError: (?:Assignment to constant|invalid assignment to const)/],
  ["crash.no-function", /^TypeError: ([\w$.]+) is not a function/],
  [
    "crash.nothing",
    /^TypeError: (?:Cannot (?:read|set) properties of (\w+)|(undefined|null) is not (?:an object|iterable))/,
  ],
];
const KNOWN_NAMES = "null undefined true false Infinity Math console finalScore score alphaBeta cells turn".split(" ");

/** @param {string} name */
function describeUndefinedName(name) {
  if (name === "X" || name === "O") return createMessage("crash.quotes", { name });
  if (/^(alert|prompt|document|window|print)$/.test(name)) return createMessage("crash.no-page", { name });
  if (/^(score|computerMove|alphaBeta)$/.test(name)) return createMessage("crash.later", { name });
  const intendedName = KNOWN_NAMES.find(
    (knownName) => knownName !== name && knownName.toLowerCase() === name.toLowerCase(),
  );
  return intendedName
    ? createMessage("crash.capitals", { name, meant: intendedName })
    : createMessage("crash.unknown", { name });
}

/** @param {unknown} thrown @returns {{text: import("../judge/types").Message, error: string}} */
export function describeCrash(thrown) {
  const error = thrown instanceof Error ? truncateText(String(thrown)) : formatValue(thrown);
  for (const [key, pattern] of CRASH_PATTERNS) {
    const match = pattern.exec(error);
    const name = match?.[1] ?? match?.[2] ?? "";
    if (match)
      return { text: key === "crash.unknown" ? describeUndefinedName(name) : createMessage(key, { name }), error };
  }
  return { text: createMessage("crash.other"), error };
}
