// "Download my game": one readable HTML page with the learner's code and a board to play on.

import { inferFunctionNames } from "../../../../adapters/javascript/calls/syntax.js";
import { parse } from "../../../../third_party/browser/acorn.js";
import { findSharedWrites, getDeclaredNames } from "./scopes.js";

/** @typedef {import("../judge/types").StepCode} StepCode */
/** @typedef {(key: string) => string} Translate */

const STYLES = `body { font: 18px system-ui, sans-serif; text-align: center; background: #faf6ee; color: #262833; }
  #board { display: inline-grid; grid-template: repeat(3, 96px) / repeat(3, 96px); gap: 4px; background: #262833; }
  #board button { border: 0; background: #faf6ee; font: bold 56px system-ui, sans-serif; cursor: pointer; }
  #board .X { color: #c93d20; }
  #board .O { color: #0b7482; }
  #new-game { padding: 8px 16px; font: inherit; }`;

/** @param {Translate} translate @param {boolean} passesDepth */
const generateAlphaBetaMove = (translate, passesDepth) => `
  // ${translate("download.move-selection")}
  function alphaBetaMove(cells) {
    let best = -Infinity;
    let move = cells.indexOf("");
    for (let i = 0; i < 9; i++) {
      if (cells[i] !== "") continue;
      const next = [...cells];
      next[i] = "O";
      const value = alphaBeta(next, "X", -Infinity, Infinity${passesDepth ? ", 0" : ""});
      if (value > best) {
        best = value;
        move = i;
      }
    }
    return move;
  }
`;

/** @param {Translate} translate @param {string} alphaBetaMoveCode The code of `alphaBetaMove`, or "" to use `computerMove`. */
const generateBoardScript = (translate, alphaBetaMoveCode) => `// ${translate("download.board")}
{
  const buttons = document.querySelectorAll("#board button");
  let cells;
${alphaBetaMoveCode}
  function draw() {
    buttons.forEach((button, i) => {
      button.textContent = cells[i];
      button.className = cells[i];
      button.ariaLabel = \`${translate("download.cell")} \${i} \${cells[i]}\`;
    });
    const result = finalScore(cells);
    let text = "${translate("download.your-move")}";
    if (result === 1) text = "${translate("download.lost")}";
    if (result === 0) text = "${translate("download.tie")}";
    if (result === -1) text = "${translate("download.won")}";
    document.getElementById("status").textContent = text;
  }

  function play(i) {
    if (cells[i] !== "" || finalScore(cells) !== null) return;
    cells[i] = "X";
    if (finalScore(cells) === null) cells[${alphaBetaMoveCode ? "alphaBetaMove" : "computerMove"}(cells)] = "O";
    draw();
  }

  function newGame() {
    cells = ["", "", "", "", "", "", "", "", ""];
    draw();
  }

  buttons.forEach((button, i) => button.addEventListener("click", () => play(i)));
  document.getElementById("new-game").addEventListener("click", newGame);
  newGame();
}`;

/** Whether `alphaBeta` has a fifth parameter with no default, for which the judge passed 0. @param {import("../../../../third_party/browser/acorn").Node} tree */
const hasDepthParameter = (tree) =>
  [...inferFunctionNames(tree)].some(([{ params }, name]) => name === "alphaBeta" && params[4]?.type === "Identifier");

/**
 * Concatenates the steps. A step that redeclares a name gets a nested scope, as it had in the judge.
 * @param {StepCode[]} stepCodes
 * @param {Translate} translate
 */
function generateScript(stepCodes, translate) {
  /** @type {string[]} */
  const codeSections = [];
  const [declaredNames, undeclaredNames] = [new Set(), new Set()];
  let [scopeDepth, alphaBetaMoveCode] = [1, ""];
  for (const { step, text } of stepCodes) {
    const tree = parse(text, { ecmaVersion: "latest", locations: true });
    const names = getDeclaredNames(tree);
    if (names.some((name) => declaredNames.has(name))) {
      codeSections.push(`// ${translate("download.redeclaration")}\n;(function () {`);
      scopeDepth++;
    }
    if (step === "alphaBeta") alphaBetaMoveCode = generateAlphaBetaMove(translate, hasDepthParameter(tree));
    for (const name of names) declaredNames.add(name);
    for (const { name, isDirectAssignment } of findSharedWrites(tree))
      if (isDirectAssignment && !declaredNames.has(name)) undeclaredNames.add(name);
    codeSections.push(`// ${translate(`task.${step}`)}\n${text.trim()}`);
  }
  // As globals, some names would collide with properties of the window: `top`, `name`, `status`.
  const implicitGlobals = [...undeclaredNames].filter((name) => !declaredNames.has(name));
  if (implicitGlobals.length > 0)
    codeSections.unshift(`// ${translate("download.undeclared")}\nvar ${implicitGlobals.join(", ")};`);
  const script = [
    `// ${translate("download.private-scope")}\n(function () {`,
    ...codeSections,
    generateBoardScript(translate, alphaBetaMoveCode),
    "})();".repeat(scopeDepth),
  ];
  // Either of these would end the script early, even in a string or a comment.
  return script.join("\n\n").replace(/<(\/script|!--)/gi, "<\\$1");
}

/** @param {StepCode[]} stepCodes Steps that have passed: the first three, or all four. @param {Translate} translate @param {string} language */
export const generatePage = (stepCodes, translate, language) => `<!doctype html>
<!-- ${translate("download.about")} -->
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${translate("download.title")}</title>

<style>
  ${STYLES}
</style>

<h1>${translate("download.title")}</h1>
<p id="status" role="status"></p>
<div id="board">
${"  <button></button><button></button><button></button>\n".repeat(3)}</div>
<p><button id="new-game">${translate("download.new")}</button></p>

<script>
${generateScript(stepCodes, translate)}
</script>
</html>
`;
