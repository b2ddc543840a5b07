// Whether a pasted game plays the cell that the judged function returns.

import { getName, isFunction } from "../../../../../adapters/javascript/calls/syntax.js";
import { decodeValue, extractCells } from "../../../../../adapters/javascript/calls/values.js";
import { encodeBoard, getBestMoves, getEmptyCells, getResult, parseCells } from "../../judge/oracle.js";

/** @typedef {import("../../../../../third_party/browser/acorn").Node} Node */
/** @typedef {import("../judged-function.js").Exchange} Exchange */
/** @typedef {import("./dataflow.js").Dataflow} Dataflow */
/** Computes the value of an expression from the return value of `call`. @typedef {{call?: Node, evaluate: (result: any) => any}} Projection */
/** The index, from 0 to 8, of the cell that the game writes after a reply, or -1. @typedef {(exchange: Exchange) => number} CellSelector */

const MAX_EXPRESSION_DEPTH = 12;
/** By operator or by function name. */
const OPERATIONS = new Map(
  Object.entries(
    /** @type {Record<string, (left: any, right: any) => number>} */ ({
      "+": (left, right) => left + right,
      "-": (left, right) => left - right,
      "*": (left, right) => left * right,
      "/": (left, right) => left / right,
      "%": (left, right) => left % right,
      "|": (left, right) => left | right,
      floor: Math.floor,
      trunc: Math.trunc,
      Number,
      parseInt: (text) => Number.parseInt(text, 10),
    }),
  ),
);

/** The key by which a destructuring pattern binds `node`, if it does. @param {Node} node @param {import("./program.js").Program} program */
function getPatternKey(node, program) {
  const parent = program.getParent(node);
  const { type, init, right } = program.getParent(parent);
  // `Dataflow` has already matched the elements of an array literal.
  if (parent.type === "ArrayPattern") return (init ?? right)?.elements ? undefined : parent.elements.indexOf(node);
  return parent.value === node && type === "ObjectPattern" ? getName(parent.key) : undefined;
}

/**
 * Returns undefined unless `node` depends only on constants and on the return value of one of `calls`.
 * @param {Node} node @param {Node[]} calls @param {Dataflow} dataflow @returns {Projection | undefined}
 */
function compileProjection(node, calls, dataflow, depth = 0) {
  const { program } = dataflow;
  const compileOperand = (/** @type {Node} */ operand) => compileProjection(operand, calls, dataflow, depth + 1);
  /** @param {Node[]} nodes @param {(...values: any[]) => unknown} operation */
  function combineOperands(nodes, operation) {
    const operands = nodes.flatMap((operand) => compileOperand(operand) ?? []);
    if (operands.length < nodes.length) return undefined;
    const evaluate = (/** @type {unknown} */ result) => operation(...operands.map((item) => item.evaluate(result)));
    return { call: operands.find(({ call }) => call)?.call, evaluate };
  }
  if (depth > MAX_EXPRESSION_DEPTH) return undefined;
  if (calls.includes(node)) return { call: node, evaluate: (result) => result };
  const constant = program.evaluateConstant(node);
  if (constant) return { evaluate: () => constant.value };
  if (/^(Await|Chain)Expression$/.test(node.type)) return compileOperand(node.argument ?? node.expression);
  const operation = OPERATIONS.get(node.type === "BinaryExpression" ? node.operator : getName(node.callee));
  if (operation) return combineOperands(node.callee ? node.arguments.slice(0, 1) : [node.left, node.right], operation);
  if (node.type === "MemberExpression") {
    if (node.computed) return combineOperands([node.object, node.property], (object, key) => object?.[key]);
    return combineOperands([node.object], (object) => object?.[getName(node)]);
  }
  if (node.type !== "Identifier") return undefined;
  const [definition, ...otherDefinitions] = dataflow.getDefinitions(node).filter((item) => {
    return typeof item === "string" || ![null, -1].some((value) => program.evaluateConstant(item)?.value === value);
  });
  if (!definition || typeof definition === "string" || otherDefinitions.length > 0) return undefined;
  const symbol = program.getSymbol(node);
  const uses = program.nodes.filter((other) => other.name === node.name && program.getSymbol(other) === symbol);
  const isMutated = uses.some((use) => {
    const member = program.getParent(use);
    const { type, left, argument } = program.getParent(member);
    return member.object === use && /^(Assignment|Update)Expression$/.test(type) && (left ?? argument) === member;
  });
  const key = uses.map((use) => getPatternKey(use, program)).find((item) => item !== undefined);
  return isMutated ? undefined : combineOperands([definition], (value) => (key === undefined ? value : value?.[key]));
}

/**
 * Returns undefined unless the indices of `write` are computed from the return value of one of `calls`.
 * @param {import("./writes.js").Write} write @param {Node[]} calls @param {Dataflow} dataflow
 * @returns {{call: Node, selectCell: CellSelector} | undefined}
 */
export function compileCellSelector({ indices }, calls, dataflow) {
  const projections = indices.flatMap((index) => compileProjection(index, calls, dataflow) ?? []).reverse();
  const call = projections[0]?.call;
  if (!call || projections.length < indices.length || projections.some((item) => item.call !== call)) return undefined;
  /** @type {CellSelector} */
  const selectCell = (exchange) => {
    const [board, result] = [decodeValue(exchange.call.board), decodeValue(exchange.reply.value)];
    const paths = Object.entries(board).flatMap(([key, row]) =>
      Array.isArray(row) ? row.map((_, column) => `${key},${column}`) : [key],
    );
    return paths.slice(-9).indexOf(projections.map(({ evaluate }) => String(evaluate(result))).join());
  };
  return { call, selectCell };
}

/** The values among `candidates` that `node` may have: all, unless it is constant. @param {Node} node @param {unknown[]} candidates @param {Dataflow} dataflow */
export function filterPossibleValues(node, candidates, dataflow) {
  const constants = dataflow
    .resolveValues(node)
    .map((item) => (typeof item === "string" ? undefined : dataflow.program.evaluateConstant(item)));
  return candidates.filter((value) => constants.some((constant) => !constant || constant.value === value));
}

/** The exchanges whose arguments `call` may pass. @param {Exchange[]} testExchanges @param {Node} call @param {Node} target @param {Dataflow} dataflow */
export function filterExchanges(testExchanges, call, target, dataflow) {
  const allowedValues = testExchanges[0].call.args.map((_, index) => {
    const values = [...new Set(testExchanges.map((exchange) => decodeValue(exchange.call.args[index])))];
    const argument = call.arguments[index] ?? target.params[index]?.right;
    if (values.length === 1) return values;
    return argument ? filterPossibleValues(argument, values, dataflow) : [];
  });
  return testExchanges.filter(({ call }) =>
    call.args.every((value, index) => allowedValues[index]?.includes(decodeValue(value))),
  );
}

/**
 * Whether writing `botMark` into the selected cells is optimal in every game for one move order. That excludes a
 * wrong field of the result, a wrong cell numbering and a wrong mark.
 * @param {Exchange[]} exchanges
 * @param {CellSelector} selectCell
 * @param {unknown} botMark
 * @param {unknown[]} marks
 */
export function isPlayOptimal(exchanges, selectCell, botMark, marks) {
  const normalizeCell = (/** @type {unknown} */ cell) => (cell === botMark ? "O" : marks.includes(cell) ? "X" : "");
  const exchangesByBoard = new Map(
    exchanges.map((exchange) => [
      encodeBoard(extractCells(decodeValue(exchange.call.board))?.map(normalizeCell)),
      exchange,
    ]),
  );
  /** @param {string[]} cells @returns {boolean} */
  const verifyHumanTurn = (cells) =>
    getResult(cells) !== null || getEmptyCells(cells).every((cell) => verifyBotTurn(cells.with(cell, "X")));
  /** @param {string[]} cells */
  function verifyBotTurn(cells) {
    if (getResult(cells) !== null) return true;
    const exchange = exchangesByBoard.get(encodeBoard(cells));
    const cell = exchange ? selectCell(exchange) : -1;
    return getBestMoves(cells, "O").includes(cell) && verifyHumanTurn(cells.with(cell, "O"));
  }
  const emptyBoard = parseCells(".........");
  return verifyHumanTurn(emptyBoard) || verifyBotTurn(emptyBoard);
}

/**
 * Whether one of `humanMoves` comes between `call` and `resultWrite`, so that the result is stale.
 * @param {Node} call @param {Node[]} humanMoves @param {Node} resultWrite @param {import("./program.js").Program} program
 */
export function isResultStale(call, humanMoves, resultWrite, program) {
  const owner = program.findAncestor(call, isFunction);
  return humanMoves.some(
    (move) =>
      program.findAncestor(move, isFunction) === owner && call.end <= move.start && move.end <= resultWrite.start,
  );
}
