// Properties of the judged function, derived from the checker's calls.

import { decodeValue, extractCells, isScalar } from "../../../../adapters/javascript/calls/values.js";

/** @typedef {import("../../types").Call} Call */
/** @typedef {import("../../types").Reply} Reply */
/** @typedef {import("../../types").Description} Description */
/** @typedef {{call: Call, reply: Reply}} Exchange */
/** @typedef {ReturnType<typeof describeJudgedFunction>} JudgedFunction */

/** Probes and retries under other calling conventions use smaller batches than this. */
const MIN_TEST_BATCH_SIZE = 50;
/** The number of sampled calls, for endgames and for openings separately. */
const SAMPLE_SIZE = 30;

const getLastName = (/** @type {string} */ path) => path.replace(/^.*\.|′/g, "");
const isConstant = (/** @type {unknown[]} */ values) =>
  new Set(values.map((value) => JSON.stringify(value))).size === 1;

/** The cells that a call changed. @param {Exchange} exchange */
function getChanges({ call, reply }) {
  const [before = [], after = []] = [call.board, reply.board].map((board) => extractCells(decodeValue(board)));
  return after.flatMap((mark, index) => (mark === before[index] ? [] : [{ index, mark }]));
}

/** With at most two empty cells, only a mark can occur three times on a board. @param {Exchange[]} testExchanges */
function findMarks(testExchanges) {
  const boards = testExchanges
    .filter(({ call }) => call.empty_count <= 2)
    .map(({ call }) => extractCells(decodeValue(call.board)) ?? []);
  const isMark = (/** @type {unknown} */ cell, /** @type {number} */ _, /** @type {unknown[]} */ cells) =>
    cells.filter((other) => other === cell).length >= 3;
  return [...new Set(boards.flatMap((cells) => cells.filter(isMark)))];
}

/** Returns the exchanges of the calling convention that determined the verdict. @param {Exchange[][]} batches */
export function selectTestExchanges(batches) {
  const largeBatches = batches.filter((batch) => batch.length >= MIN_TEST_BATCH_SIZE && !batch[0].call.is_probe);
  const path = largeBatches.at(-1)?.[0].call.function;
  return largeBatches.flat().filter(({ call }) => call.function === path);
}

/** @param {Exchange[]} testExchanges Not empty. @param {Description} description */
export function describeJudgedFunction(testExchanges, description) {
  const { call } = testExchanges[testExchanges.length - 1];
  const outline = description.functions.find(({ path }) => path === call.function);
  const changes = testExchanges.map(getChanges);
  const writtenMarks = [...new Set(changes.flat().map(({ mark }) => mark))];
  const marks = findMarks(testExchanges);
  const args = call.args.map((value, index) => ({
    index,
    value: decodeValue(value),
    isBoard: JSON.stringify(value) === '{"is":"board"}',
    isFixed: isConstant(testExchanges.map((exchange) => exchange.call.args[index])),
  }));
  const values = [...description.variables.map(({ path, value }) => [path, value]), ...(call.assignments ?? [])];
  return {
    testExchanges,
    name: outline?.name ?? "",
    line: /** @type {{line?: number} | undefined} */ (outline)?.line,
    file: /** @type {{file?: string} | undefined} */ (outline)?.file,
    signature: `${call.function}(${outline?.parameters.join(", ")})`,
    boardNames: (call.board_paths ?? []).map(getLastName),
    boardArgument: args.find(({ isBoard }) => isBoard)?.index,
    cellArguments: args
      .filter((argument) => !argument.isFixed && !marks.includes(argument.value))
      .map(({ index }) => index),
    constantArguments: new Map(
      args
        .filter((argument) => argument.isFixed && !argument.isBoard && isScalar(argument.value))
        .map(({ index, value }) => [index, value]),
    ),
    writesMove: writtenMarks.length > 0,
    takesHumanMove: changes.some(({ length }) => length > 1),
    marks,
    /** Undefined if it writes both marks. */
    botMark: writtenMarks.length === 1 ? writtenMarks[0] : undefined,
    markNames: values.filter(([, value]) => marks.includes(value)).map(([path]) => getLastName(String(path))),
  };
}

/**
 * Finds a variable that the game assigns and that changes the function's move, as a difficulty level does.
 * @param {Description} description @param {JudgedFunction} judgedFunction
 * @param {{assignedNames: Set<string>, selectCell?: (exchange: Exchange) => number}} usage
 * @param {(calls: Call[]) => Promise<Reply[]>} makeCalls
 */
export async function findLevelVariable(description, judgedFunction, { assignedNames, selectCell }, makeCalls) {
  const { testExchanges } = judgedFunction;
  const sample = [
    [3, 4, 5],
    [6, 7],
  ].flatMap((emptyCounts) => {
    const calls = testExchanges
      .map(({ call }) => ({ ...call, cache_id: undefined }))
      .filter((call) => emptyCounts.includes(call.empty_count));
    return calls.filter((_, index) => index % Math.ceil(calls.length / SAMPLE_SIZE) === 0);
  });
  /** @param {[string, unknown][]} assignments */
  async function getMoves(assignments) {
    const replies = await makeCalls(
      sample.map((call) => ({ ...call, assignments: [...(call.assignments ?? []), ...assignments] })),
    );
    return replies.map((reply, index) => {
      const exchange = { call: sample[index], reply };
      const cell = selectCell?.(exchange) ?? -1;
      const changes = cell < 0 ? getChanges(exchange) : [{ index: cell, mark: "returned" }];
      return {
        marks: String(changes.map(({ mark }) => mark).sort()),
        cells: String(changes.map(({ index }) => index)),
      };
    });
  }
  const facts = description.functions.flatMap(({ flows, comparisons }) => [...flows, ...comparisons]);
  const expectedMoves = await getMoves([]);
  for (const { path, symbol, value: initialValue } of description.variables) {
    const name = getLastName(path);
    const assignments = testExchanges.map(({ call }) => call.assignments?.find(([other]) => other === path));
    if (!assignedNames.has(name) || judgedFunction.markNames.includes(name) || !isConstant(assignments)) continue;
    const constants = facts.flatMap(([term, target]) => (target === symbol && "value" in term ? [term.value] : []));
    // A string variable may also be assigned a value that is not a literal in the code.
    const values = new Set([initialValue, ...constants, ...(typeof initialValue === "string" ? ["other"] : [])]);
    values.delete(assignments[0] ? assignments[0][1] : initialValue);
    for (const value of [...values].filter((item) => isScalar(item) && !judgedFunction.marks.includes(item))) {
      const moves = await getMoves([[path, value]]);
      const isDifferentMove = (/** @type {(typeof moves)[number]} */ move, /** @type {number} */ index) =>
        move.marks === expectedMoves[index]?.marks && move.cells !== expectedMoves[index].cells;
      if (moves.some(isDifferentMove)) return path;
    }
  }
  return undefined;
}
