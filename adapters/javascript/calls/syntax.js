// Queries on ESTree syntax trees.

/** @typedef {import("../../../third_party/browser/acorn").Node} Node */

/** @param {Node} node @returns {Node[]} */
export const getChildren = (node) =>
  Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string");

/** @param {Node | null | undefined} node */
export const isFunction = (node) =>
  /^(Function(Declaration|Expression)|ArrowFunctionExpression)$/.test(node?.type ?? "");

/** @param {Node} node */
export const isLoop = (node) => /^(For(In|Of)?|While|DoWhile)Statement$/.test(node.type);

/**
 * Returns `name` for the expressions `name`, `a.name` and `a["name"]`, and "" for others.
 * @param {Node | null | undefined} node
 * @returns {string}
 */
export function getName(node) {
  if (node?.type === "ChainExpression") return getName(node.expression);
  if (node?.type !== "MemberExpression") return node?.name ?? "";
  if (!node.computed) return node.property.name;
  return /^[a-z_]\w+$/i.test(node.property.value ?? "") ? String(node.property.value) : "";
}

/**
 * Returns the names that `pattern`, a parameter or a declaration, binds.
 * @param {Node | null} pattern
 * @returns {string[]}
 */
export function getBoundNames(pattern) {
  if (!pattern) return [];
  if (pattern.type === "Identifier") return [pattern.name];
  const subpatterns = pattern.elements ?? pattern.properties ?? pattern.declarations;
  return (subpatterns ?? [pattern.id ?? pattern.left ?? pattern.value ?? pattern.argument ?? pattern.local]).flatMap(
    getBoundNames,
  );
}

/**
 * Maps each function under `node` to its name. A constructor has its class's name, and anonymous callbacks are
 * omitted.
 * @param {Node} node
 * @param {Map<Node, string>} names
 */
export function inferFunctionNames(node, names = new Map(), className = "") {
  const value = node.init ?? node.value ?? node.right;
  const name = node.kind === "constructor" ? className : getName(node.id ?? node.key ?? node.left);
  if (isFunction(node) && node.id && !names.has(node)) names.set(node, node.id.name);
  if (isFunction(value) && name && !value.id) names.set(value, name);
  const isClass = node.type.startsWith("Class") || value?.type === "ClassExpression";
  for (const child of getChildren(node)) inferFunctionNames(child, names, (isClass && name) || className);
  return names;
}

/**
 * Returns the descendants of `node` in pre-order. Nodes that satisfy `isBoundary` are included but not entered.
 * @param {Node} node
 * @param {(node: Node) => boolean} isBoundary
 * @returns {Node[]}
 */
export const getDescendants = (node, isBoundary) =>
  getChildren(node).flatMap((child) => (isBoundary(child) ? [child] : [child, ...getDescendants(child, isBoundary)]));
