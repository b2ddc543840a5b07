// Generates the edits of one token or one line that undo beginners' most common bugs.

/** @typedef {import("./types").MutationRules} MutationRules */
/**
 * @typedef {object} Mutation
 * @property {number} line
 * @property {string} text The whole code after the edit.
 * @property {import("./types").Message} advice Names what to change, without giving the replacement.
 * @property {number} rank Less likely edits have higher ranks.
 */

import { createMessage } from "./format.js";

const TOKEN_PATTERN = /"[^"\n]*"|'[^'\n]*'|[\p{L}\p{N}_$]+|[=!]==?|[<>]=?|&&|\|\||[-+]=|\S/u;
const COMMON_TOKEN_GROUPS = ["< <= > >=", "+ -", "max min", "alpha beta", "break continue"];
const MARK_REPLACEMENTS = { X: ["O"], O: ["X"], x: ["X"], o: ["O"], 0: ["O"], " ": [""] };
const INDEX_TEXTS = [..."0123456789"];
const INDENT_PATTERN = /^[ \t]*/;

/**
 * Returns the replacements of `token`, in lists of decreasing likelihood.
 * @param {string} token @param {string} previousToken @param {string[]} variableNames @param {MutationRules} rules
 * @returns {string[][]}
 */
function listReplacements(token, previousToken, variableNames, { tokenGroups, negation }) {
  const groups = [...COMMON_TOKEN_GROUPS, ...tokenGroups].map((group) => group.split(" "));
  const likely = groups.filter((group) => group.includes(token)).flat();
  if (token === "-" || token === negation) likely.push("");
  if (/^(1|Infinity|math|float)$/.test(token) && previousToken !== "-") likely.push(`-${token}`);
  if (/^["']./.test(token)) {
    const marks = Object.entries(MARK_REPLACEMENTS).find(([mark]) => mark === token.slice(1, -1))?.[1] ?? [];
    likely.push(...marks.map((mark) => token[0] + mark + token[0]));
  }
  if (/^\d\d?$/.test(token)) {
    const neighbours = [Number(token) + 1, Number(token) - 1].map(String);
    return [[...likely, ...neighbours], INDEX_TEXTS];
  }
  if (!variableNames.includes(token) || previousToken === ".") return [likely];
  return [likely, variableNames.filter((name) => name.length === 1 && token.length === 1), variableNames];
}

/** @param {string} text @param {MutationRules} rules @returns {Mutation[]} */
function listTokenMutations(text, rules) {
  const pattern = new RegExp(`(${rules.commentPattern.source})|${TOKEN_PATTERN.source}`, "gu");
  const tokens = [...text.matchAll(pattern)].filter(([, comment]) => !comment);
  // A name that precedes one of these is a parameter, or the target of an assignment or a loop.
  const variables = tokens.filter(
    ([token], index) => /^[\p{Ll}_]/u.test(token) && /^([=,)\]]|in|of)$/.test(tokens[index + 1]?.[0]),
  );
  const variableNames = [...new Set(variables.map(([token]) => token))];
  return tokens.flatMap(({ 0: token, index: start }, tokenIndex) => {
    const [before, after] = [text.slice(0, start), text.slice(start + token.length)];
    const [line, advice] = [before.split("\n").length, createMessage("repair.token", { token })];
    return listReplacements(token, tokens[tokenIndex - 1]?.[0], variableNames, rules).flatMap((replacements, rank) =>
      replacements.map((replacement) => ({ line, text: before + replacement + after, advice, rank })),
    );
  });
}

/** @param {string} text @param {MutationRules} rules @returns {Mutation[]} */
function listLineMutations(text, { isIndentationSignificant }) {
  const lines = text.split("\n");
  const indents = isIndentationSignificant
    ? new Set(lines.map((source) => INDENT_PATTERN.exec(source)?.[0] ?? ""))
    : [];
  return lines.flatMap((source, index) => {
    const createMutation = (/** @type {string} */ key, /** @type {string} */ newSource) => ({
      line: index + 1,
      text: lines.with(index, newSource).join("\n"),
      advice: createMessage(key),
      rank: 0,
    });
    if (/^\s*(#|$)/.test(source)) return [];
    // An `if` with a body of one line moves as a whole.
    const isBlockHeader = /:\s*$/.test(source);
    const reindentations = [...indents].map((indent) => {
      const oldIndent = INDENT_PATTERN.exec(source)?.[0] ?? "";
      const reindent = (/** @type {string} */ text) => indent + text.slice(oldIndent.length);
      const mutation = createMutation("repair.indentation", reindent(source));
      if (!isBlockHeader || index + 1 === lines.length) return mutation;
      return { ...mutation, text: lines.toSpliced(index, 2, reindent(source), reindent(lines[index + 1])).join("\n") };
    });
    const isJump = /^\s*(break|continue|return)\b/.test(source);
    return [...reindentations, ...(isJump ? [createMutation("repair.removal", "")] : [])];
  });
}

/**
 * Returns the distinct mutations of `text`, the most likely first. Within a rank, those of `suspectedLine` lead.
 * @param {string} text @param {MutationRules} rules @param {number | undefined} suspectedLine
 */
export function listMutations(text, rules, suspectedLine) {
  const getPriority = (/** @type {Mutation} */ { line, rank }) => 2 * rank + Number(line !== suspectedLine);
  const seenTexts = new Set([text]);
  return [...listTokenMutations(text, rules), ...listLineMutations(text, rules)]
    .sort((first, second) => getPriority(first) - getPriority(second))
    .filter((mutation) => !seenTexts.has(mutation.text) && seenTexts.add(mutation.text));
}
