// Recognizes the expressions by which a pasted program may write a mark to a cell.

import { getDescendants, getName, isFunction, isLoop } from "../../../../../adapters/javascript/calls/syntax.js";

/** @typedef {import("../../../../../third_party/browser/acorn").Node} Node */
/** `indices` is empty if the cell is not named by an index. @typedef {{node: Node, array: Node, indices: Node[], value: Node}} Write */

/** The position of the new value among each method's arguments. @type {Map<string, number>} */
const VALUE_ARGUMENTS = new Map(Object.entries({ with: 1, set: 1, splice: 2, toSpliced: 2, replace: 1 }));

/** Reads `node` as a write of one array element. @param {Node} node @returns {Write | undefined} */
export function parseWrite(node) {
  if (node.type === "AssignmentExpression" && node.left.computed) {
    const indices = [];
    let array = node.left;
    for (; array.computed; array = array.object) indices.push(array.property);
    return { node, array, indices, value: node.right };
  }
  const [array, method] = [node.callee?.object, getName(node.callee)];
  if (!array) return undefined;
  const [firstArgument] = node.arguments;
  const value = node.arguments[VALUE_ARGUMENTS.get(method) ?? -1];
  if (value) return { node, array, indices: method === "replace" ? [] : [firstArgument], value };
  // `board.map((cell, index) => (index === target ? mark : cell))`
  const { test, consequent } = (method === "map" && firstArgument?.body) || {};
  const operands = test?.right ? [test.left, test.right] : [];
  const indices = operands.filter(({ name }) => !name || name !== firstArgument.params[1]?.name);
  return indices.length === 1 ? { node, array, indices, value: consequent } : undefined;
}

/**
 * If `write` takes its indices from the parameters of a helper such as `putMark(cell, mark)`, returns one write for
 * each call of the helper, with that call's arguments.
 * @param {Write} write @param {import("./reachability.js").Reachability} game @param {import("./dataflow.js").Dataflow} dataflow
 * @returns {Write[]}
 */
export function expandHelperWrite(write, game, dataflow) {
  const { program } = game;
  const helper = program.findAncestor(write.node, isFunction);
  if (!helper) return [write];
  const calls = game.findCalls(helper);
  const getParameterIndex = (/** @type {Node} */ node) => {
    const isSame = (/** @type {Node} */ parameter) => program.getSymbol(parameter) === program.getSymbol(node);
    const isUnchanged = node.name && dataflow.getDefinitions(node).length === calls.length;
    return isUnchanged ? helper.params.findIndex(isSame) : -1;
  };
  const isOnlyCalled = calls.length === game.references.get(helper)?.size;
  if (!isOnlyCalled || !write.indices.some((index) => getParameterIndex(index) >= 0)) return [write];
  return calls.map((call) => {
    const substituteArgument = (/** @type {Node} */ node) => call.arguments[getParameterIndex(node)] ?? node;
    return {
      ...write,
      node: call,
      indices: write.indices.map(substituteArgument),
      value: substituteArgument(write.value),
    };
  });
}

/** Whether `node` clicks an element programmatically. @param {Node} node */
export const isSyntheticClick = ({ callee, arguments: args }) =>
  callee?.object &&
  ((getName(callee) === "click" && args.length === 0) || /^(dispatchEvent|trigger)$/.test(getName(callee)));

/** The element and the value, if `node` sets an element's text. @param {Node} node */
export const parseTextWrite = ({ type, left, right }) =>
  type === "AssignmentExpression" && /^(textContent|innerText|innerHTML)$/.test(getName(left)) && left.object
    ? { element: /** @type {Node} */ (left.object), value: /** @type {Node} */ (right) }
    : undefined;

/**
 * Whether `write` is the only one that follows the creation of a new board. Every opening move is sound.
 * @param {Write} write @param {Write[]} writes @param {import("./program.js").Program} program
 */
export function isOpeningMove({ node, array }, writes, program) {
  const findOwner = (/** @type {Node} */ innerNode) =>
    program.findAncestor(innerNode, (ancestor) => isFunction(ancestor) || isLoop(ancestor)) ?? program.tree;
  const owner = findOwner(node);
  const isBoard = (/** @type {Node | undefined} */ target) =>
    target && program.getSymbol(target) === program.getSymbol(array);
  const isReset = (/** @type {Node} */ { id, init, left, right, callee, end }) => {
    const value = init ?? right;
    const isNewArray = value?.elements?.length > 1 || getName(value?.callee) === "fill";
    return (
      end <= node.start && (getName(callee) === "fill" ? isBoard(callee.object) : isNewArray && isBoard(id ?? left))
    );
  };
  const isOnlyWrite = writes.every((otherWrite) => otherWrite.node === node || findOwner(otherWrite.node) !== owner);
  return !isLoop(owner) && isOnlyWrite && getDescendants(owner, isFunction).some(isReset);
}
