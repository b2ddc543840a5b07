// The runners that `oracle.js` uses: they execute a learner's code without instrumentation.

import assert from "node:assert/strict";
import vm from "node:vm";

/** Whether `callback` is still running after 20 ms. Load on the machine can only make that more likely. */
function exceedsTimeout(callback) {
  try {
    vm.runInNewContext("callback()", { callback }, { timeout: 20 });
    return false;
  } catch (error) {
    return error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
  }
}

const formatValue = (value) => (typeof value === "string" ? `"${value}"` : String(value));

export const JAVASCRIPT_RUNNER = {
  none: "null",

  loadProgram(stepCodes) {
    const countingWrapper = "{ const original = finalScore; finalScore = (cells) => (countNode(), original(cells)); }";
    const source = `${stepCodes.map(({ text }) => text).join("\n;")}\n;${countingWrapper} return ${stepCodes.at(-1).step};`;
    let nodeCount = 0;
    const entryFunction = new Function("countNode", source)(() => nodeCount++);
    return (board, turn) => {
      const cells = [...board].map((mark) => mark.replace(".", ""));
      nodeCount = 0;
      const value = entryFunction(cells, turn, -Infinity, Infinity);
      return { value: formatValue(value), cells: cells.map(formatValue), nodeCount };
    };
  },

  assertTermination(stepCodes, { text: [{ key, args }], error }, board, turn) {
    const { text } = stepCodes.at(-1);
    const runOnBoard = () => this.loadProgram(stepCodes)(board, turn);
    const countToken = (token) => text.split(token).length;
    if (args.open) assert.equal(countToken(args.open) > countToken(args.close), key === "syntax.unclosed");
    if (key.startsWith("syntax.")) assert.throws(() => new vm.Script(text), SyntaxError);
    else if (!board) assert.throws(() => this.loadProgram(stepCodes), ReferenceError);
    else if (key === "stop.loop") assert.ok(exceedsTimeout(runOnBoard));
    else if (key === "stop.recursion") assert.throws(runOnBoard, RangeError);
    else assert.throws(runOnBoard, (thrown) => String(thrown) === error);
  },
};

const PYTHON_NAMES = {
  finalScore: "final_score",
  score: "score",
  computerMove: "computer_move",
  alphaBeta: "alpha_beta",
};
const LIMIT_ERRORS = {
  "stop.loop": /^LineLimitError/,
  "stop.work": /^LineLimitError/,
  "stop.recursion": /^RecursionError/,
};

export function createPythonRunner(pyodide) {
  const { load_program: loadProgram, get_error: getError } = pyodide.pyimport("uninstrumented");
  const encodeProgram = (stepCodes) => [
    JSON.stringify(stepCodes.map(({ text }) => text)),
    PYTHON_NAMES[stepCodes.at(-1).step],
  ];
  return {
    none: "None",

    loadProgram(stepCodes) {
      const runOnBoard = loadProgram(...encodeProgram(stepCodes));
      return (board, turn) => JSON.parse(runOnBoard(board, turn));
    },

    assertTermination(stepCodes, { text: [{ key }], error }, board, turn) {
      // A missing function, or one with other parameters, fails when it is called.
      const isUncallable = key.startsWith("load.");
      const actualError = getError(
        ...encodeProgram(stepCodes),
        isUncallable ? "XXOOX...O" : (board ?? ""),
        turn ?? "X",
      );
      if (error) assert.equal(actualError, error);
      else assert.match(actualError, isUncallable ? /^(Key|Type)Error/ : LIMIT_ERRORS[key]);
    },
  };
}
