// Lint rules for beginners' code that is valid but probably unintended. Each message says what the code does, and
// does not claim that it caused the failure.

import { getDescendants, getName, isFunction } from "../../../../adapters/javascript/calls/syntax.js";
import { createMessage } from "../judge/format.js";

/** @typedef {import("../../../../third_party/browser/acorn").Node} Node */
/**
 * Returns the offending node and its message, or a falsy value.
 * @typedef {(node: Node, allNodes: Node[]) => [Node, import("../judge/types").Message] | false | undefined} LintRule
 */

/** @param {Node | undefined} node @returns {Node | undefined} */
const stripParentheses = (node) =>
  node?.type === "ParenthesizedExpression" ? stripParentheses(node.expression) : node;
/** @param {Node | undefined} node */
const isEquality = (node) => node?.type === "BinaryExpression" && /^[=!]==?$/.test(node.operator);
/** @param {Node | undefined} node */
const isFinalScore = (node) => node?.callee?.name === "finalScore";
/** @param {unknown} name */
const isSearch = (name) => name === "score" || name === "alphaBeta";

/** @type {LintRule[]} */
const LINT_RULES = [
  (node, allNodes) => {
    const name = node.type === "FunctionDeclaration" && node.id.name;
    const duplicate =
      name &&
      allNodes.find((otherNode) => otherNode !== node && otherNode.type === node.type && otherNode.id.name === name);
    return duplicate && [duplicate, createMessage("pitfall.twice", { name })];
  },
  (node) => {
    const isSwapped = isSearch(node.id?.name) && /depth/i.test(node.params?.[1]?.name ?? "");
    return isSwapped && [node, createMessage("pitfall.order", { name: node.params[1].name })];
  },
  (node, allNodes) => {
    const name = node.type === "AssignmentExpression" && node.left.name;
    const isVariable = () => allNodes.some(({ type, id }) => type === "VariableDeclarator" && id.name === name);
    return (
      isSearch(name) &&
      !isFunction(node.right) &&
      !isVariable() && [node, createMessage("pitfall.overwrites", { name })]
    );
  },
  (node) => {
    const name = node.callee?.object?.name === "Math" && getName(node.callee);
    const hasSingleArgument = /^(max|min)$/.test(name || "") && node.arguments.length === 1 && node.arguments[0].name;
    return (
      hasSingleArgument && [node, createMessage("pitfall.spread", { name: String(name), list: node.arguments[0].name })]
    );
  },
  (node) => isEquality(node) && isEquality(node.left) && [node, createMessage("pitfall.chain")],
  (node) =>
    node.type === "IfStatement" &&
    node.consequent.type === "EmptyStatement" && [node, createMessage("pitfall.semicolon")],
  (node) => {
    const isAssignment = node.test?.type === "AssignmentExpression" || node.right?.test?.type === "Literal";
    return isAssignment && [node, createMessage("pitfall.assigns")];
  },
  (node) =>
    node.type === "ExpressionStatement" && isEquality(node.expression) && [node, createMessage("pitfall.compares")],
  (node) => node.update?.type === "BinaryExpression" && [node.update, createMessage("pitfall.update")],
  (node) => {
    const [callback] = getName(node.callee) === "forEach" ? node.arguments : [];
    const descendants = isFunction(callback) ? getDescendants(callback, isFunction) : [];
    const matchedNode = descendants.find(({ type, argument }) => type === "ReturnStatement" && argument);
    return matchedNode && [matchedNode, createMessage("pitfall.for-each")];
  },
  (node, allNodes) => {
    // Code that calls `toLowerCase` may correctly compare marks with lowercase letters.
    const isMark = isEquality(node) && /^[0ox]$/.test(node.right.value ?? "") && typeof node.right.value === "string";
    return (
      isMark &&
      !allNodes.some(({ name }) => name === "toLowerCase") && [
        node,
        createMessage("pitfall.mark", { text: node.right.raw }),
      ]
    );
  },
  (node) => {
    const name = node.type === "MemberExpression" ? getName(node) : "";
    return /^(lenght|lengh|legnth|lenth|Length)$/.test(name) && [node, createMessage("pitfall.length", { name })];
  },
  (node) => {
    const isOffByOne = node.init?.declarations?.[0].init?.value === 0 && node.test?.operator === "<=";
    return isOffByOne && getName(node.test.right) === "length" && [node, createMessage("pitfall.past-end")];
  },
  (node) => {
    const name =
      node.type === "ForOfStatement" && node.right.name && (node.left.declarations?.[0].id ?? node.left).name;
    const isIndex = (/** @type {Node} */ innerNode) =>
      innerNode.computed && innerNode.object?.name === node.right.name && innerNode.property.name === name;
    return (
      name && getDescendants(node.body, isFunction).some(isIndex) && [node, createMessage("pitfall.for-of", { name })]
    );
  },
  (node, allNodes) => {
    const [innerNode] = node.consequent?.type === "BlockStatement" ? node.consequent.body : [];
    const name = /^(let|const)$/.test(innerNode?.kind) && innerNode.declarations[0].id.name;
    const isTested =
      name &&
      getDescendants(node, (descendant) => descendant === node.consequent).some(
        (descendant) => descendant.name === name,
      );
    const isShadowing = isTested && allNodes.some(({ id, start }) => id?.name === name && start < node.start);
    return isShadowing && [innerNode, createMessage("pitfall.shadow", { name })];
  },
];

/** Flags `if (finalScore(cells))`, which is incorrect only on a tie. @type {LintRule} */
function checkResultTruthiness(node, allNodes) {
  const test = node.type === "IfStatement" ? stripParentheses(node.test) : undefined;
  const holdsResult = test?.name && allNodes.some(({ id, init }) => id?.name === test.name && isFinalScore(init));
  return (isFinalScore(test) || holdsResult) && [node, createMessage("pitfall.zero")];
}

/**
 * Returns the first warning in a step's code.
 * @param {Node} tree
 * @param {boolean} isTie Whether the code failed on a tied board.
 */
export function findLintWarning(tree, isTie) {
  const allNodes = getDescendants(tree, () => false);
  for (const node of allNodes) {
    for (const applyRule of isTie ? [...LINT_RULES, checkResultTruthiness] : LINT_RULES) {
      const [matchedNode, text] = applyRule(node, allNodes) || [];
      if (matchedNode && text) return { line: matchedNode.loc.start.line, text };
    }
  }
  return undefined;
}
