// Parses a step's code, and describes syntax errors in a beginner's terms.

import { parse, tokenizer } from "../../../../third_party/browser/acorn.js";
import { createMessage } from "../judge/format.js";

/** @typedef {import("../../../../third_party/browser/acorn").Node} Node */
/** @typedef {{token: string, line: number, indent: number, startsLine: boolean}} Bracket */
/** @typedef {{text: import("../judge/types").Message, line: number, error?: string}} ParseError */

const PARSE_OPTIONS = { ecmaVersion: "latest", locations: true, preserveParens: true };
const BRACKET_PAIRS = ["{}", "()", "[]"];

/** @param {string} text @returns {{tree: Node} | {parseError: ParseError}} */
export function parseStep(text) {
  try {
    return { tree: parse(text, PARSE_OPTIONS) };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const pythonLine = text.split("\n").findIndex((source) => /^def \w+\(.*:\s*$/.test(source)) + 1;
    if (pythonLine > 0) return { parseError: { text: createMessage("syntax.python"), line: pythonLine } };
    const { pos, loc } = /** @type {SyntaxError & {pos: number, loc: {line: number}}} */ (error);
    const line = Math.min(loc.line, text.trimEnd().split("\n").length);
    return { parseError: findUnbalancedBracket(text) ?? describeSyntaxError(text, pos, line, error.message) };
  }
}

/** @param {string} text @param {number} offset @param {number} line @param {string} parserMessage @returns {ParseError} */
function describeSyntaxError(text, offset, line, parserMessage) {
  const error = `SyntaxError: ${parserMessage.replace(/ \(\d+:\d+\)$/, "")}`;
  const [token] = text.slice(offset).match(/^(?:[\w$]+|=[<>]|\S)/u) ?? [];
  /** @type {[RegExp, string][]} */
  const messagePatterns = [
    [/^Unterminated (string|template)/, "syntax.quote"],
    [/^Unterminated comment/, "syntax.comment"],
    [/^Unexpected character/, "syntax.character"],
    [/has already been declared/, "syntax.twice"],
    [/^'return' outside/, "syntax.return"],
    [/^'import' and 'export'/, "syntax.module"],
    [/^Unsyntactic/, "syntax.no-loop"],
    [/^Assigning to rvalue/, "syntax.assignment"],
    [/^Unexpected token/, token ? "syntax.unexpected" : "syntax.unfinished"],
  ];
  if (token === "=>" || token === "=<") return { text: createMessage("syntax.arrow", { sign: token }), line };
  const sourceLine = text.split("\n")[line - 1] ?? "";
  if (/\bfor\s*\([^;]*=[^;]*,[^;]*,[^;]*\)/.test(sourceLine)) return { text: createMessage("syntax.for"), line };
  if (/\b(elseif|elif)\b/.test(sourceLine)) return { text: createMessage("syntax.else-if"), line };
  const key = messagePatterns.find(([pattern]) => pattern.test(parserMessage))?.[1];
  return key
    ? { text: createMessage(key, { sign: token ?? "" }), line }
    : { text: createMessage("syntax.other"), line, error };
}

/** Returns the brackets of `text`, or none if it cannot be tokenized. @param {string} text @returns {Bracket[]} */
function findBrackets(text) {
  const lines = text.split("\n");
  try {
    return [...tokenizer(text, PARSE_OPTIONS)].flatMap(
      ({
        type,
        start,
        loc: {
          start: { line },
        },
      }) => {
        const token = type.label.replace("${", "{");
        if (!/^[{}()[\]]$/.test(token)) return [];
        const indent = lines[line - 1].replaceAll("\t", "  ").search(/\S/);
        return [{ token, line, indent, startsLine: /(^|\n)\s*$/.test(text.slice(0, start)) }];
      },
    );
  } catch {
    return [];
  }
}

/** The imbalance is certain, but its line is an estimate, and the message says so. @param {string} text */
function findUnbalancedBracket(text) {
  const brackets = findBrackets(text);
  const countBrackets = (/** @type {string} */ token) => brackets.filter((bracket) => bracket.token === token).length;
  const pair = BRACKET_PAIRS.find(([open, close]) => countBrackets(open) !== countBrackets(close));
  if (!pair) return undefined;
  const [open, close] = pair;
  const isUnclosed = countBrackets(open) > countBrackets(close);
  const { line } = (open === "{" ? locateByIndentation : locateByNesting)(brackets, pair, isUnclosed);
  return { text: createMessage(isUnclosed ? "syntax.unclosed" : "syntax.unopened", { open, close, line }), line };
}

/**
 * Assumes that a `}` at the start of a line has the indentation of its `{`, and that nested blocks are indented
 * further.
 * @param {Bracket[]} brackets
 * @param {string} _pair
 * @param {boolean} isUnclosed
 */
function locateByIndentation(brackets, _pair, isUnclosed) {
  /** @type {Bracket[]} */
  const openBrackets = [];
  for (const bracket of brackets) {
    const innermost = openBrackets.at(-1);
    const isSibling =
      innermost && innermost.indent > 0 && bracket.line > innermost.line && bracket.indent <= innermost.indent;
    if (isUnclosed && bracket.token === "{" && isSibling) return innermost;
    if (bracket.token === "{") openBrackets.push(bracket);
    if (bracket.token !== "}") continue;
    const matchingBracket = openBrackets.pop();
    if (!matchingBracket) return bracket;
    if (bracket.startsLine && isUnclosed && bracket.indent < matchingBracket.indent) return matchingBracket;
    if (bracket.startsLine && !isUnclosed && bracket.indent > matchingBracket.indent) return bracket;
  }
  return openBrackets[openBrackets.length - 1];
}

/**
 * Returns the first bracket that is paired with one of another kind.
 * @param {Bracket[]} brackets
 * @param {string} pair
 * @param {boolean} isUnclosed
 */
function locateByNesting(brackets, [open, close], isUnclosed) {
  /** @type {Bracket[]} */
  const openBrackets = [];
  for (const bracket of brackets) {
    if ("{([".includes(bracket.token)) {
      openBrackets.push(bracket);
      continue;
    }
    const matchingBracket = openBrackets.pop();
    if (isUnclosed && matchingBracket?.token === open && bracket.token !== close) return matchingBracket;
    if (!isUnclosed && bracket.token === close && matchingBracket?.token !== open) return bracket;
  }
  return openBrackets.at(-1) ?? brackets[brackets.length - 1];
}
