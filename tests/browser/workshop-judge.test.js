// The workshop judge's messages for beginners' most common bugs, and its verdicts on correct code in other styles. No
// browser is needed.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { COURSE } from "../../web/js/workshop/javascript/course.js";
import { findLintWarning } from "../../web/js/workshop/javascript/lint.js";
import { parseStep } from "../../web/js/workshop/javascript/parsing.js";
import { JAVASCRIPT } from "../../web/js/workshop/javascript/program.js";
import * as judge from "../../web/js/workshop/judge/judge.js";
import { parseCells } from "../../web/js/workshop/judge/oracle.js";
import { isStatic } from "./host.js";
import {
  buildProgram,
  collectStepCodes,
  findMismatches,
  formatFailure,
  injectBug,
  SOLUTIONS,
  STEPS,
} from "./workshop/course.js";
import { CORRECT_VARIANTS, HELPER_FINAL_SCORE } from "./workshop/rewrites.js";

const judgeStep = (stepCodes, options) => judge.judgeStep(JAVASCRIPT, stepCodes, options);
const chooseMove = (stepCodes, cells) => judge.chooseMove(JAVASCRIPT, stepCodes, cells);
const editHelpers = (...replacements) => ({ finalScore: HELPER_FINAL_SCORE.replace(...replacements) });
const flattenTree = (node) => [node, ...node.children.flatMap(flattenTree)];

/** Bugs whose line may need a repair or a stub to be found. */
const LOCALIZED_BUG_CASES = [
  [injectBug("score", "i < 9", "i < 8"), /^[^[]*\[score:9\] [^[]*one change there[^[]*$/],
  [injectBug("score", "i = 0", "i = 1"), /^[^[]*\[score:9\] [^[]*Look at 1 [^[]*$/],
  [injectBug("computerMove", "i < 9", "i * i < 60"), /\[computerMove:5\] .*This loop ended without/],
  [injectBug("alphaBeta", '"X" : "O"', '"X" : "X"'), /^[^[]*\[alphaBeta:5\] After X's move/],
  [editHelpers("cells[b] &&", "cells[b] ||"), /^[^[]*\[finalScore:2\] The helper isLine returns/],
  [editHelpers("i < 3", "i < 2"), /^[^[]*\[finalScore:5\] The helper hasWon returns false/],
  [editHelpers(/ \|\| isLine.*;/, ";"), /^[^[]*\[finalScore:9\] The helper hasWon returns false, where true/],
  [editHelpers("return cells.every", "cells.every"), /\[finalScore:13\] isFull reaches its end without a return/],
  [editHelpers("return -1", "return 1"), /^[^[]*\[finalScore:16\] Look at 1 /],
  [editHelpers('cells, "O"', 'cells, "0"'), /^[^[]*\[finalScore:15\] Look at "0" /],
];

/** Bugs that the first failing position explains. */
const DIRECT_BUG_CASES = [
  [{ finalScore: "# Step 1\ndef final_score(cells):\n    return None" }, /^\[finalScore:2\] This looks like Python/],
  [
    injectBug("score", "const value", "let score"),
    /^\[score:13\] The code crashed\. \[score:13\] This variable [^[]*$/,
  ],
  [injectBug("finalScore", "  return null;\n", ""), /gives undefined, and should give null.*without a return/],
  [injectBug("finalScore", "return null", 'return "null"'), /gives "null", and should give null.*leave out the quotes/],
  [injectBug("finalScore", ", [2, 4, 6]", ""), /gives null, and should give -1\. X has cells 2, 4, 6/],
  [injectBug("finalScore", '"O" ?', "“O” ?"), /^\[finalScore:13\] JavaScript does not know the character “/],
  [injectBug("finalScore", "finalScore", "finalscore"), /You have finalscore, and capitals matter/],
  [
    injectBug("score", "cells[i] = turn", "cells[i] == turn"),
    /^\[score:13\] score calls itself for ever.*very same board/,
  ],
  [injectBug("score", "i++", "i+1"), /^\[score:9\] An endless loop/],
  [injectBug("score", "i++) {", "i++) { for (;;) try { while (true); } catch {}"), /^\[score:9\] An endless loop/],
  [
    injectBug("score", "cells[i] = turn", "cells[9][i] = turn"),
    /^\[score:12\] The code crashed: it looks inside .* undefined/,
  ],
  [injectBug("score", "  }\n  return best", "  return best"), /^\[score:9\] A \} is missing/],
  [injectBug("score", "const value", "const score"), /\[score:13\] This variable has the name of the function score/],
  [injectBug("score", "cells[i] = turn", 'cells[i] = "O"'), /\[score:12\] It puts "O" in cell 0/],
  [injectBug("score", 'cells[i] = ""', "cells[i] = null"), /\[score:14\] Cell 0 is last written here, and holds null/],
  [
    injectBug("score", "best) best = value;", "best) { let best = value; }"),
    /\[score:8\] .*best got the value -Infinity here.*a second best/,
  ],
  [injectBug("score", "result !== null", "result"), /\[score:4\] On a tie finalScore gives 0/],
  [injectBug("score", "let i = 0; i < 9; i++", "let i of cells"), /\[score:9\] for…of gives i what each item holds/],
  [injectBug("score", "-Infinity", "-infinity"), /did you mean Infinity/],
  [injectBug("score", "value > best", "value => best"), /did not expect =>/],
  [injectBug("finalScore", "cells[b] && mark ===", "cells[b] ==="), /compares c with true or false/],
  [injectBug("finalScore", '=== "O"', '=== "0"'), /This compares with "0"/],
  [injectBug("finalScore", '=== "O"', '= "O"', "const mark", "let mark"), /A single = assigns/],
  [injectBug("finalScore", "cells[c]) {", "cells[c]); {"), /what follows always runs/],
  [injectBug("finalScore", '=== "O"', "=== O"), /so write "O"/],
  [injectBug("computerMove", 'score(cells, "X")', "computerMove(cells)"), /\[computerMove:9\] It calls computerMove/],
  [
    injectBug("computerMove", "return move", 'cells[move] = "O"; return move'),
    /\[computerMove:17\] .*Only return the cell's number/,
  ],
  [{ score: SOLUTIONS.score + COURSE.starterCodes.score }, /\[score:21\] There are two functions called score/],
  [injectBug("score", "cells, turn)", "cells, depth, turn)"), /second argument is the side to move/],
  [injectBug("score", "const value =", "const value = score ="), /This replaces the function score/],
  [injectBug("score", "0; i < 9;", "0, i < 9,"), /separated by ;/],
  [injectBug("computerMove", "score(cells", "alphaBeta(cells"), /sees only its own code and the steps before it/],
  [injectBug("score", "(let i", "(i"), /\[score:9\] i is not declared inside the function/],
  [injectBug("score", "(let i", "(i", "const next", "next", "let best", "best"), /not declared inside the function/],
  [
    injectBug("score", 'turn === "O" ? -Infinity : Infinity', "0"),
    /0 → 1\. X should keep the lowest, 1|No move scored 0/,
  ],
  [injectBug("score", "  return best;\n", ""), /gives undefined.*\[score:19\] score reaches its end without a return/],
  [
    injectBug("score", "best) best = value", "best) {}"),
    /gives -Infinity, and should give 1.*O should keep the highest, 1/,
  ],
  [injectBug("score", "result !== null", "result"), /gives -?Infinity, and should give 0.*This game is over/],
  [injectBug("score", "  if (result !== null) return result;\n", ""), /gives -?Infinity.*This game is over/],
  [injectBug("score", '    cells[i] = "";\n', ""), /leaves "X" in cell \d, and should leave ""/],
  [
    injectBug("score", "score(cells, next)", "score(cells, turn)"),
    /is given "O" as the side to move, and should be given "X"/,
  ],
  [injectBug("computerMove", "return move", "return move + 1"), /Cell 0 has the highest score, but it returns 1/],
  [injectBug("computerMove", "return move", 'cells[move] = "O"'), /gives undefined, and should give/],
  [
    injectBug("computerMove", "{\n", '{\n  if (cells[0] === "X" && cells.join("") === "X") return 8;\n'),
    /gives 8, and should give 4/,
  ],
  [
    { ...CORRECT_VARIANTS["a depth that is judged by itself"], computerMove: SOLUTIONS.computerMove },
    /no value for depth/,
  ],
  [injectBug("alphaBeta", "if (alpha >= beta) break;", ""), /^The answer is right, but .*So α ≥ β .* but it goes on/],
  [injectBug("alphaBeta", "alphaBeta(cells, next, alpha, beta)", "score(cells, next)"), /It calls score/],
  [injectBug("alphaBeta", "next, alpha, beta)", "next, beta, alpha)"), /passes α = Infinity and β = -Infinity/],
  [injectBug("alphaBeta", "next, alpha, beta)", "next, -Infinity, Infinity)"), /it should pass -Infinity and/],
  [
    { alphaBeta: CORRECT_VARIANTS["negamax in a helper, the centre first"].alphaBeta.replace(">=", ">") },
    /under a quarter/,
  ],
];

describe("the judge", { skip: isStatic && "it does not depend on the host" }, () => {
  test("passes every solution and correct variant, and fails the starter code", () => {
    const solutions = STEPS.map((step) => [step, { [step]: SOLUTIONS[step] }]);
    for (const [name, overrides] of [...solutions, ...Object.entries(CORRECT_VARIANTS)]) {
      const { passed, failure } = judgeStep(buildProgram(overrides));
      assert.ok(passed, `${name}: ${failure && formatFailure(failure)}`);
    }
    for (const step of STEPS)
      assert.equal(judgeStep(buildProgram({ [step]: COURSE.starterCodes[step] }), { isQuick: true }).passed, false);
  });

  test("reports the effect and the line of each common bug", () => {
    const mismatches = [
      ...findMismatches(JAVASCRIPT, DIRECT_BUG_CASES, { isQuick: true }),
      ...findMismatches(JAVASCRIPT, LOCALIZED_BUG_CASES),
    ];
    assert.deepEqual(mismatches, []);
  });

  test("reports the undo check as unreached after an exception", () => {
    const { checks } = judgeStep(buildProgram(injectBug("score", "-Infinity", "-infinity")));
    assert.equal(checks.find(({ name }) => name === "undo").result, "unreached");
  });

  test("reports no lint warning for correct code", () => {
    for (const text of [SOLUTIONS, ...Object.values(CORRECT_VARIANTS)].flatMap(Object.values)) {
      assert.equal(findLintWarning(parseStep(text).tree, true), undefined, text);
    }
  });

  test("reports no known bug unless its fix makes the check pass", () => {
    const overrides = injectBug("score", "const value", "value", "value < best", "value > best");
    assert.equal(judgeStep(buildProgram(overrides), { isQuick: true }).failure.slip, undefined);
  });

  test("attributes a fault in an earlier step to that step", () => {
    for (const replacements of [
      ["  return null;\n", ""],
      ["return null;\n}", "return null;"],
    ]) {
      const { earlier: earlierStep, failure } = judgeStep(
        collectStepCodes("computerMove", injectBug("finalScore", ...replacements)),
      );
      assert.equal(earlierStep, "finalScore");
      assert.equal((failure.cause ?? failure.fact).place.step, "finalScore");
    }
  });

  test("reports the call tree and console output of only the failing position", () => {
    const overrides = injectBug(
      "score",
      "value < best",
      "value > best",
      "  const next",
      "  console.log(turn, cells);\n  const next",
    );
    const { failure, tree, logs, checks } = judgeStep(buildProgram(overrides));
    assert.deepEqual(checks.map(({ result }) => result[0]).join(""), "pfpfff");
    assert.deepEqual(logs, [`X ${failure.call.text.match(/\[.*\]/)}`]);
    assert.deepEqual(
      flattenTree(tree).map(({ value, isWrong }) => [value, isWrong]),
      [
        ["Infinity", true],
        ["-1", undefined],
      ],
    );
  });

  test("plays the move that the step's function returns, even if it is suboptimal", () => {
    const cells = parseCells("X........");
    assert.equal(chooseMove(buildProgram(injectBug("computerMove", "return move", "return move + 1")), cells).cell, 5);
    assert.equal(chooseMove(collectStepCodes("alphaBeta"), cells).cell, 4);
    assert.equal(chooseMove(buildProgram({ alphaBeta: COURSE.starterCodes.alphaBeta }), cells).cell, 1);
    assert.match(
      formatFailure(chooseMove(buildProgram(injectBug("alphaBeta", "i++", "i+1")), cells).failure),
      /An endless loop/,
    );
    assert.match(
      formatFailure(chooseMove(buildProgram({ computerMove: "const computerMove = () => 0" }), cells).failure),
      /0 is taken/,
    );
  });
});
