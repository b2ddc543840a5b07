// Generates mutants of a piece of code, by deleting or indenting a line or by changing a token.

const TOKEN_PATTERN = /\/\/.*|#.*|"[^"]*"|is not|not in|math\.inf|\w+|[=!]==?|[<>]=?|&&|\+\+|\S/g;
const DELETABLE_TOKENS = new Set("const let return else break continue if ! - { } ( ) ] :".split(" "));
const TOKEN_REPLACEMENTS = {
  "===": ["!==", "="],
  "!==": ["==="],
  "=": ["=="],
  "<": ["<=", ">"],
  ">": [">=", "<"],
  ">=": [">", "<="],
  "&&": ["||"],
  "++": ["--", "+1"],
  of: ["in"],
  let: ["const"],
  break: ["continue"],
  continue: ["break"],
  null: ["0", "undefined", "false", '"null"'],
  Infinity: ["0"],
  "==": ["!=", "="],
  "!=": ["=="],
  "is not": ["is"],
  "not in": ["in"],
  None: ["0", "False", '"None"'],
  "math.inf": ["0"],
  '"O"': ['"X"', '"o"'],
  '"X"': ['"O"', '"x"'],
  '""': ['" "', "null"],
};
/** A name is replaced by the next one in its group that occurs in the code. */
const CONFUSABLE_NAMES = [
  "a b c",
  "best value result",
  "turn next other",
  "alpha beta",
  "max min",
  "i move",
  "score alphaBeta alpha_beta",
  "cells lines LINES",
].map((group) => group.split(" "));

function getReplacements(tokenText, tokenTexts, isPython) {
  if (tokenText === '""' && isPython) return ['" "', "None"];
  const group = CONFUSABLE_NAMES.find((names) => names.includes(tokenText))?.filter(
    (name) => tokenTexts.has(name) || name === "score",
  );
  return [
    ...(DELETABLE_TOKENS.has(tokenText) ? [""] : []),
    ...(Object.hasOwn(TOKEN_REPLACEMENTS, tokenText) ? TOKEN_REPLACEMENTS[tokenText] : []),
    ...(/^\d$/.test(tokenText) ? [String(tokenText === "0" ? 1 : tokenText - 1)] : []),
    ...(group?.length > 1 ? [group[(group.indexOf(tokenText) + 1) % group.length]] : []),
  ];
}

/** Returns each mutant of `code` as `{text, description}`. */
export function generateMutants(code, isPython) {
  const lines = code.split("\n");
  const lineMutants = lines.flatMap((line, index) => {
    if (/^\s*(\/\/|#|$)/.test(line)) return [];
    const reindentedLines = isPython ? [`    ${line}`, ...(line.startsWith(" ") ? [line.slice(4)] : [])] : [];
    return [[], ...reindentedLines.map((text) => [text])].map((newLines) => ({
      text: lines.toSpliced(index, 1, ...newLines).join("\n"),
      description: `${JSON.stringify(newLines)} for line ${index + 1}`,
    }));
  });
  const tokens = [...code.matchAll(TOKEN_PATTERN)];
  const tokenTexts = new Set(tokens.map(([tokenText]) => tokenText));
  const tokenMutants = tokens.flatMap(({ 0: tokenText, index }) =>
    getReplacements(tokenText, tokenTexts, isPython).map((replacement) => ({
      text: code.slice(0, index) + replacement + code.slice(index + tokenText.length),
      description: `${replacement || "nothing"} for ${tokenText} at offset ${index}`,
    })),
  );
  return [...lineMutants, ...tokenMutants];
}
