// Instruments a step's code to report its lines, loops and calls to `noughtsMonitor` (see monitor.js).

import { EditBuffer, getPrologueEnd } from "../../../../adapters/javascript/calls/instrument.js";
import {
  getChildren,
  getDescendants,
  inferFunctionNames,
  isFunction,
  isLoop,
} from "../../../../adapters/javascript/calls/syntax.js";

/** @typedef {import("../../../../third_party/browser/acorn").Node} Node */

/**
 * Assigns the ids by which the instrumented code refers to locations and functions.
 * @typedef {{addLocation: (line: number) => number, addFunction: (name: string, parameters?: string[]) => number}} Registry
 */

/** @param {Node} node @returns {string[] | undefined} */
function getParameterNames({ params }) {
  const names = params.map((/** @type {Node} */ parameter) => (parameter.left ?? parameter).name);
  return names.every(Boolean) ? names : undefined;
}

/** Returns the branches of an `if` statement that are not blocks. @param {Node} node @returns {Node[]} */
function getUnbracedBranches(node) {
  const branches = node.type === "IfStatement" ? [node.consequent, node.alternate] : [];
  return branches.filter((branch) => branch && branch.type !== "BlockStatement");
}

/**
 * Returns the operands of `node` that may be evaluated while the current location is another line.
 * @param {Node} node
 * @returns {Node[]}
 */
function getDeferredOperands(node) {
  if (isLoop(node)) return [node.test, node.update].filter(Boolean);
  const operands = { LogicalExpression: [node.right], ConditionalExpression: [node.consequent, node.alternate] }[
    node.type
  ];
  return (operands ?? []).filter((operand) => operand.loc.start.line > node.loc.start.line);
}

/**
 * Returns `text` with calls to the monitor.
 * @param {Node} tree
 * @param {string} text
 * @param {Registry} registry
 * @param {(owner: Node) => string[]} getExtraLocals Variables to declare in a function, to test whether that fixes it.
 */
export function instrumentStep(tree, text, registry, getExtraLocals) {
  const [edits, functionNames] = [new EditBuffer(text), inferFunctionNames(tree)];
  const addNodeLocation = (/** @type {Node} */ node) => registry.addLocation(node.loc.start.line);
  const generateLocationUpdate = (/** @type {Node} */ node) =>
    `noughtsMonitor.currentLocationId = ${addNodeLocation(node)}`;
  const generateLeaveCall = (/** @type {number} */ locationId) => `noughtsMonitor.leaveCall(noughtsCall, ${locationId}`;
  const returnStatements = getDescendants(tree, () => false).filter(({ type }) => type === "ReturnStatement");
  const returnedNames = new Set(returnStatements.flatMap(({ argument }) => argument?.name ?? []));

  /**
   * Records an assignment, so that a wrong cell or result can be traced to its line.
   * @param {Node} target
   * @param {Node} value
   */
  function traceAssignment(target, value) {
    if (target.computed && target.object.type === "Identifier") {
      edits.wrap(target.property, `noughtsMonitor.recordWrite(${target.object.name}, (`, "))");
    } else if (returnedNames.has(target.name) && !isFunction(value)) {
      edits.wrap(value, `noughtsMonitor.recordAssignment("${target.name}", `, ")");
    }
  }

  /** @param {Node} node @param {boolean} isInTracedFunction @param {Node} [label] The outermost label of this statement. */
  function visitNode(node, isInTracedFunction, label) {
    if (isFunction(node)) return visitFunction(node);
    const isBlock = node.type === "Program" || node.type === "BlockStatement";
    for (const statement of isBlock ? node.body : node.type === "SwitchCase" ? node.consequent : []) {
      if (!statement.directive) edits.insert(statement.start, `;${generateLocationUpdate(statement)};`);
    }
    for (const branch of getUnbracedBranches(node)) edits.wrap(branch, `{ ${generateLocationUpdate(branch)}; `, " }");
    for (const operand of getDeferredOperands(node)) edits.wrap(operand, `(${generateLocationUpdate(operand)}, `, ")");
    if (isLoop(node)) {
      edits.wrap(
        label ?? node,
        "{ let noughtsIterationCount = 0; ",
        `\n;noughtsMonitor.recordLoopExit(${addNodeLocation(node)}); }`,
      );
      edits.wrap(
        node.body,
        `{ noughtsMonitor.countIteration(${addNodeLocation(node)}, ++noughtsIterationCount); ${generateLocationUpdate(node.body)}; `,
        " }",
      );
    }
    if (node.type === "ReturnStatement" && isInTracedFunction) {
      if (node.argument)
        edits.wrap(
          node.argument,
          ` ${generateLeaveCall(addNodeLocation(node))}, true, (`,
          `), "${node.argument.name ?? ""}")`,
        );
      else edits.wrap(node, `{ ${generateLeaveCall(addNodeLocation(node))}, true); `, " }");
    }
    if (node.type === "AssignmentExpression" && node.operator === "=") traceAssignment(node.left, node.right);
    if (node.type === "VariableDeclarator" && node.init) traceAssignment(node.id, node.init);
    const innerLabel = node.type === "LabeledStatement" ? (label ?? node) : undefined;
    for (const child of getChildren(node)) visitNode(child, isInTracedFunction, innerLabel);
  }

  /** @param {Node} node */
  function visitFunction(node) {
    const [name, parameters, { body }] = [functionNames.get(node), getParameterNames(node), node];
    const isTraced = name !== undefined && !node.async && !node.generator;
    let prologue = getExtraLocals(node).reduce((code, local) => `${code} var ${local};`, ";");
    if (isTraced) {
      prologue += `const noughtsCall = noughtsMonitor.enterCall(${registry.addFunction(name, parameters)}, [${parameters ?? ""}]);`;
      prologue += `if (noughtsCall.cachedResult !== undefined) return ${generateLeaveCall(addNodeLocation(node))}, true, noughtsCall.cachedResult);`;
    }
    if (node.expression) {
      edits.wrap(
        body,
        `{ ${prologue} ${generateLocationUpdate(body)}; return ${isTraced ? `${generateLeaveCall(addNodeLocation(body))}, true, ` : "("}`,
        ") }",
      );
    } else {
      edits.insert(getPrologueEnd(body), prologue);
    }
    visitNode(body, isTraced);
    if (isTraced && !node.expression) {
      edits.insert(body.end - 1, `;${generateLeaveCall(registry.addLocation(node.loc.end.line))}, false);`);
    }
  }

  visitNode(tree, false);
  return String(edits);
}
