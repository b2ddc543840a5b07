// Scope analysis of a step's code: the variables that it declares, and those that its calls share.

import {
  getBoundNames,
  getChildren,
  getDescendants,
  isFunction,
} from "../../../../adapters/javascript/calls/syntax.js";

/** @typedef {import("../../../../third_party/browser/acorn").Node} Node */

/**
 * An assignment to a variable that outlives the current call, or to one of its properties.
 * @typedef {object} SharedWrite
 * @property {string} name
 * @property {number} line
 * @property {Node} [owner] The outermost enclosing function.
 * @property {boolean} isDirectAssignment Whether the variable itself is assigned, not a property.
 */

/** Returns the names that are declared in the scope of `node`. @param {Node} node @returns {string[]} */
export function getDeclaredNames(node) {
  const isFunctionScope = isFunction(node) || node.type === "Program";
  const hoistedDeclarations = isFunctionScope
    ? getDescendants(node, isFunction).filter(({ kind }) => kind === "var")
    : [];
  const statements = Array.isArray(node.body) ? node.body : node.cases?.flatMap(getChildren);
  const declarations = (statements ?? [node.init ?? node.left]).filter((/** @type {Node | undefined} */ statement) =>
    statement?.type.endsWith("Declaration"),
  );
  return [...(node.params ?? []), node.param, ...hoistedDeclarations, ...declarations].flatMap(getBoundNames);
}

/** Returns the first declarator of `name` inside a function. @param {Node} tree @param {string} name */
export const findLocalDeclaration = (tree, name) =>
  getDescendants(tree, () => false)
    .filter(isFunction)
    .flatMap((owner) => getDescendants(owner, isFunction))
    .find((node) => node.type === "VariableDeclarator" && getBoundNames(node).includes(name));

/** @param {Node} node @returns {Node | undefined} */
function getAssignmentTarget(node) {
  if (node.type === "UpdateExpression") return node.argument;
  const isAssignment = /^(AssignmentExpression|For(In|Of)Statement)$/.test(node.type);
  return isAssignment && node.left.type !== "VariableDeclaration" ? node.left : undefined;
}

/** Returns `a` for `a.b[c]`. @param {Node} node @returns {Node} */
const getBaseObject = (node) => (node.type === "MemberExpression" ? getBaseObject(node.object) : node);

/** @param {Node} node @param {string[]} locals @param {Node} [owner] @returns {SharedWrite[]} */
export function findSharedWrites(node, locals = [], owner = undefined) {
  const visibleLocals = node.type === "Program" ? locals : [...locals, ...getDeclaredNames(node)];
  const target = getAssignmentTarget(node);
  const names = target ? getBoundNames(getBaseObject(target)).filter((name) => !visibleLocals.includes(name)) : [];
  const isDirectAssignment = target?.type !== "MemberExpression";
  return [
    ...names.map((name) => ({ name, line: node.loc.start.line, owner, isDirectAssignment })),
    ...getChildren(node).flatMap((child) =>
      findSharedWrites(child, visibleLocals, owner ?? (isFunction(node) ? node : undefined)),
    ),
  ];
}
