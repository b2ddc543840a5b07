// Finds a game's search functions, and routes their calls through `replay-cache.js` and `memoize.js`.

import { parse } from "../../../third_party/browser/acorn.js";
import { EditBuffer } from "../calls/instrument.js";
import { getChildren, isFunction, isLoop } from "../calls/syntax.js";

/** @typedef {import("../../../third_party/browser/acorn.js").Node} Node */

const ITERATION_METHODS = /^(map|flatMap|forEach|reduce|filter|some|every|each)$/;

/** @param {Node | undefined} node @returns {string | undefined} */
const getLastName = (node) => node?.name ?? node?.property?.name;

/**
 * Returns the calls under `node`, including those in iteration callbacks but not in other nested functions.
 * @param {Node} node
 * @param {boolean} isInLoop
 * @returns {{name?: string, isInLoop: boolean}[]}
 */
function collectCalls(node, isInLoop) {
  const name = node.type === "CallExpression" ? getLastName(node.callee) : undefined;
  const isIteration = ITERATION_METHODS.test(name ?? "");
  const children = getChildren(node).filter((child) => isIteration || !isFunction(child));
  return [
    ...(name ? [{ name, isInLoop }] : []),
    ...children.flatMap((child) => collectCalls(child, isInLoop || isIteration || isLoop(node))),
  ];
}

/** @param {Node} node @returns {{node: Node, name?: string, isMethod: boolean}[]} */
function collectFunctions(node) {
  return getChildren(node).flatMap((child) => {
    const nameNode = child.type === "FunctionDeclaration" ? child.id : (node.id ?? node.key ?? node.left);
    const isMethod =
      child.type !== "FunctionDeclaration" && (Boolean(node.key) || nameNode?.type === "MemberExpression");
    return [
      ...(isFunction(child) ? [{ node: child, name: getLastName(nameNode), isMethod }] : []),
      ...collectFunctions(child),
    ];
  });
}

/** Adds hooks to each function that recurses inside a loop. Line numbers are preserved. @param {string} text */
export function addSearchHooks(text) {
  const functions = collectFunctions(parse(text, { ecmaVersion: "latest" })).map((entry) => ({
    ...entry,
    calls: collectCalls(entry.node.body, false),
  }));
  const callEdges = new Set(functions.flatMap(({ name, calls }) => calls.map((call) => `${name} ${call.name}`)));
  const isSameOrCaller = (/** @type {string=} */ callerName, /** @type {string=} */ calleeName) =>
    callerName === calleeName || callEdges.has(`${callerName} ${calleeName}`);
  const edits = new EditBuffer(text);
  for (const { node, name, isMethod, calls } of functions) {
    const parameters = node.params.map((/** @type {Node} */ parameter) => (parameter.left ?? parameter).name);
    const isHookable =
      !node.async && !node.generator && !node.expression && !node.body.body[0]?.directive && parameters.every(Boolean);
    if (!name || !isHookable || !calls.some((call) => call.isInLoop && isSameOrCaller(call.name, name))) continue;
    const callee = isMethod ? `this?.${name}` : name;
    const hookCode = ["noughtsReplayCache", "noughtsMemoizer"]
      .map(
        (hookName) =>
          `if (${hookName}.shouldIntercept() && typeof ${callee} === "function") return ${hookName}.interceptCall(this, ${callee}, [${parameters}]);`,
      )
      .join("");
    edits.insert(node.body.start + 1, hookCode);
  }
  return edits.toString();
}
