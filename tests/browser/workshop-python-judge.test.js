// The workshop judge's messages for beginners' bugs in Python, its verdicts on correct code in other styles, and the
// downloaded game. No browser is needed.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { describe, test } from "node:test";
import { chooseMove, judgeStep } from "../../web/js/workshop/judge/judge.js";
import { parseCells } from "../../web/js/workshop/judge/oracle.js";
import { COURSE } from "../../web/js/workshop/python/course.js";
import { generateScript } from "../../web/js/workshop/python/game.js";
import { isStatic } from "./host.js";
import { STEPS } from "./workshop/course.js";
import { PYTHON } from "./workshop/python.js";
import {
  buildProgram,
  COPYING_SCORE,
  CORRECT_VARIANTS,
  collectStepCodes,
  editSolution,
  findMismatches,
  formatFailure,
  GRID_FINAL_SCORE,
  HELPER_FINAL_SCORE,
  injectBug,
  SOLUTIONS,
} from "./workshop/python-course.js";

const editScore = (...replacements) => injectBug("score", ...replacements);
const editCopyingScore = (...replacements) => ({ score: COPYING_SCORE.replace(...replacements) });
const editHelper = (...replacements) => ({ finalScore: HELPER_FINAL_SCORE.replace(...replacements) });

/** Bugs that the first failing position explains. */
const DIRECT_BUG_CASES = [
  [editScore("        return result", "    return result"), /^\[score:8\] Line 7 ends with :/],
  [editScore("    other =", "      other ="), /^\[score:10\] This line's indentation lines up with none/],
  [editScore("    best = -", "\tbest = -"), /^\[score:12\] The indentation mixes tabs and spaces/],
  [editScore("range(9):", "range(9)"), /^\[score:13\] Python expected a :/],
  [editScore('if turn == "O":', 'if turn = "O":'), /^\[score:21\] A single = assigns/],
  [editScore("else:", 'else if turn == "X":'), /is written elif/],
  [editScore('!= "":', '!== "":'), /^\[score:14\] !== is from another language/],
  [editScore('"X" if', "“X” if"), /does not know the character “/],
  [editScore("not None", "not null"), /Did you mean None\?/],
  [editScore("import math", ""), /\[score:12\] The code crashed: math has not been imported/],
  [editScore("= final_score", "= finalScore"), /Did you mean final_score\?/],
  [editScore("def score(cells, turn)", "def score(cells)"), /^\[score:4\] score must take .* cells, turn/],
  [injectBug("finalScore", "def final_score", "def finalScore"), /You have finalScore/],
  [
    editScore("    return best\n", ""),
    /gives None, and should give -1.*score reaches its end without a return, so it gives None/,
  ],
  [editScore("return best", "print(best)"), /\[score:25\] print only shows a value/],
  [editScore("return best", "best"), /\[score:25\] This line works out a value, and throws it away/],
  [editScore("value = score", "score = score"), /^\[score:18\] The code crashed\. \[score:18\] This variable [^[]*$/],
  [editScore("best = min(", "min = min("), /This variable has the name of the function min/],
  [editScore("result is not None", "result"), /\[score:7\] On a tie final_score gives 0/],
  [editScore("range(9)", "cells"), /must be a whole number.*\[score:13\] This loop gives i what each item holds/],
  [editScore("for i in range(9):", "i = 0\n    while i < 9:"), /^\[score:14\] An endless loop/],
  [
    editScore("continue", "while True:\n                try: input()\n                except: pass"),
    /^\[score:15\] An endless loop/,
  ],
  [editScore("continue", "for cell in cells: cells.append(cell)"), /^\[score:15\] An endless loop/],
  [
    { finalScore: HELPER_FINAL_SCORE, ...editScore("for i in range(9):", "for i in iter(int, 1):") },
    /^\[score:13\] An endless loop/,
  ],
  [editScore("import math", "while True: pass"), /^\[score:1\] An endless loop/],
  [editScore("import math", "name = input()"), /^\[score:1\] .*nobody can answer input/],
  [
    editScore("cells[i] = turn", "cells[i] == turn"),
    /^\[score:18\] score calls itself for ever.*\[score:17\] This only compares/,
  ],
  [editCopyingScore("cells.copy()", "cells"), /\[score:8\] This makes no copy: board and cells/],
  [
    editCopyingScore(/\) -> int:(.*?) {4}values = \[\]\n/s, ", values=[]):$1"),
    /\[score:1\] The default value of values is made only once/,
  ],
  [
    { finalScore: GRID_FINAL_SCORE.replace(" for _ in range(3)]", "] * 3") },
    /\[finalScore:2\] \* repeats the same inner list/,
  ],
  [injectBug("finalScore", '!= ""', '== "X" or "O"'), /\[finalScore:12\] or 'O' compares nothing/],
  [editHelper(/return cells\[2\].*/, "return False"), /\[finalScore:9\] The helper has_won returns False, where True/],
  [injectBug("computerMove", "return move", "return str(move)"), /gives "\d", and should give \d/],
  [injectBug("computerMove", "return move", "return move, best"), /gives \(\d, -?\d\), and should give/],
  [injectBug("alphaBeta", "other, alpha, beta)", "other, beta, alpha)"), /passes α = math.inf and β = -math.inf/],
  [injectBug("alphaBeta", "alpha >= beta", "alpha > beta"), /^The answer is right, but alpha_beta .*So α ≥ β/],
];

/** Bugs whose line only a repair reveals. */
const REPAIRED_BUG_CASES = [
  [injectBug("finalScore", "(2, 4, 6)", "(2, 4, 8)"), /^[^[]*\[finalScore:5\] Look at 8 /],
  [editScore("range(9)", "range(8)"), /^[^[]*\[score:13\] [^[]*Look at 8 [^[]*$/],
  [editScore("range(9)", "range(10)"), /past the end.*\[score:13\] Look at 10 /],
  [editScore("    return best", "        return best"), /\[score:25\] .*Look at the indentation/],
  [editHelper("range(3)", "range(2)"), /^[^[]*\[finalScore:2\] The helper has_won [^[]*Look at 2 /],
  [editHelper('cells, "O"', 'cells, "0"'), /^[^[]*\[finalScore:12\] Look at "0" /],
];

describe("the judge of Python", { skip: isStatic && "it does not depend on the host" }, () => {
  test("passes every solution and correct variant without a lint warning, and fails the starter code", () => {
    const solutions = STEPS.map((step) => [step, { [step]: SOLUTIONS[step] }]);
    for (const [name, overrides] of [...solutions, ...Object.entries(CORRECT_VARIANTS)]) {
      const { passed, failure } = judgeStep(PYTHON, buildProgram(overrides));
      assert.ok(passed, `${name}: ${failure && formatFailure(failure)}`);
      assert.equal(PYTHON.loadProgram(buildProgram(overrides)).findLintWarning(true), undefined, name);
    }
    for (const [step, text] of Object.entries(COURSE.starterCodes))
      assert.equal(judgeStep(PYTHON, buildProgram({ [step]: text }), { isQuick: true }).passed, false);
  });

  test("reports the effect and the line of each common bug", () => {
    assert.deepEqual(
      [...findMismatches(PYTHON, DIRECT_BUG_CASES, { isQuick: true }), ...findMismatches(PYTHON, REPAIRED_BUG_CASES)],
      [],
    );
  });

  test("attributes a fault in an earlier step to that step", () => {
    const stepCodes = collectStepCodes("computerMove", injectBug("finalScore", "return 0", "return None"));
    const { earlier: earlierStep, failure } = judgeStep(PYTHON, stepCodes);
    assert.deepEqual(
      [earlierStep, failure.cause.place.step, failure.cause.place.line],
      ["finalScore", "finalScore", 16],
    );
  });

  test("reports the call tree and the output of only the failing position", () => {
    const overrides = editScore("min(", "max(", "    other =", '    print(turn, cells.count(""))\n    other =');
    const { tree, logs } = judgeStep(PYTHON, buildProgram(overrides), { isQuick: true });
    assert.deepEqual(logs, ["X 1"]);
    assert.deepEqual([tree.value, tree.isWrong, tree.children.map(({ value }) => value)], ["math.inf", true, ["-1"]]);
  });

  test("plays the move of the step's function", () => {
    for (const step of ["computerMove", "alphaBeta"])
      assert.equal(chooseMove(PYTHON, collectStepCodes(step), parseCells("X........")).cell, 4);
  });

  test("the downloaded game plays to a tie in CPython, with each kind of last step", () => {
    const depthSearch = editSolution(
      "alphaBeta",
      "alpha, beta):",
      "alpha, beta, depth: int):",
      "alpha, beta)\n",
      "alpha, beta, depth + 1)\n",
    );
    for (const overrides of [
      { computerMove: SOLUTIONS.computerMove },
      { alphaBeta: SOLUTIONS.alphaBeta },
      { alphaBeta: `from __future__ import annotations\n${depthSearch}` },
    ]) {
      const script = generateScript(buildProgram(overrides), (key) => `${key}é`);
      const input = ["4", "4", "nine", "8", "1", "3", "6", ""].join("\n");
      const env = { ...process.env, PYTHONIOENCODING: "ascii" };
      const { status, stdout, stderr } = spawnSync("python3", ["-c", script], { input, env, encoding: "utf8" });
      assert.equal(status, 0, stderr);
      assert.equal(stdout.match(/download\.invalid-move/g).length, 2);
      assert.match(stdout, / O \| X \| O\n.*\n X \| X \| O\n.*\n X \| O \| X\n\ndownload\.tie/);
    }
  });
});
