// Instruments a learner's code with calls to `noughtsTracer` (see tracer.js). Line numbers are preserved.

import { parse } from "../../../third_party/browser/acorn.js";
import {
  getBoundNames,
  getChildren,
  getDescendants,
  getName,
  inferFunctionNames,
  isFunction,
  isLoop,
} from "./syntax.js";

/** @typedef {import("../../../third_party/browser/acorn").Node} Node */

const quoteString = JSON.stringify;

/** Acorn options that accept both scripts and modules. */
export const PARSE_OPTIONS = {
  ecmaVersion: "latest",
  locations: true,
  allowImportExportEverywhere: true,
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
};

/**
 * Parses `text` as a script, which allows sloppy mode, or as a module if it has a top-level `using`. Throws a
 * SyntaxError.
 * @param {string} text
 */
export function parseProgram(text) {
  try {
    return parse(text, PARSE_OPTIONS);
  } catch (error) {
    if (!/\busing\s/.test(text)) throw error;
    return parse(text, { ...PARSE_OPTIONS, sourceType: "module" });
  }
}

/**
 * Pending edits to `text`, addressed by offsets in the original. Add outer nodes' edits first, so that wrappers nest.
 */
export class EditBuffer {
  /** @type {{start: number, end: number, sequenceNumber: number, text: string}[]} */
  edits = [];

  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  /**
   * Inserts `prefix` before the span and `suffix` after it.
   * @param {{start: number, end: number}} span
   * @param {string} prefix
   * @param {string} suffix
   */
  wrap({ start, end }, prefix, suffix) {
    const sequenceNumber = this.edits.length + 1;
    this.edits.push(
      { start, end: start, sequenceNumber, text: prefix },
      { start: end, end, sequenceNumber: -sequenceNumber, text: suffix },
    );
  }

  /**
   * Replaces the range from `start` to `end` with `text`, and keeps its line breaks.
   * @param {number} start
   * @param {number} end
   * @param {string} text
   */
  replace(start, end, text) {
    const lineBreaks = this.text.slice(start, end).replace(/[^\n]/g, "");
    this.edits.push({ start, end, sequenceNumber: this.edits.length + 1, text: text + lineBreaks });
  }

  /**
   * Inserts `text` at `offset`. Returns the edit, whose `text` can still be changed.
   * @param {number} offset
   */
  insert(offset, text = "") {
    const edit = { start: offset, end: offset, sequenceNumber: this.edits.length + 1, text };
    this.edits.push(edit);
    return edit;
  }

  toString() {
    this.edits.sort((left, right) => left.start - right.start || left.sequenceNumber - right.sequenceNumber);
    let [result, copiedLength] = ["", 0];
    for (const { start, end, text } of this.edits) {
      result += this.text.slice(copiedLength, start) + text;
      if (end > copiedLength) copiedLength = end;
    }
    return result + this.text.slice(copiedLength);
  }
}

/**
 * Returns the offset after the directives of `block`, such as "use strict", at which code can be inserted.
 * @param {Node} block
 */
export const getPrologueEnd = (block) =>
  block.body.findLast((/** @type {Node} */ statement) => statement.directive)?.end ??
  (block.type === "Program" ? (block.body[0]?.start ?? block.end) : block.start + 1);

/**
 * Returns code that passes getters and setters for the variables of the scope `node` to the tracer.
 * @param {Node} node
 * @param {string} scopeId
 * @param {string} ownerName
 */
function generateScopeExport(node, scopeId, ownerName) {
  /** @type {Node[]} */
  const statements = (isFunction(node) ? node.body : node).body;
  const declarations = [
    ...statements.map((statement) => statement.declaration ?? statement),
    ...getDescendants(node, isFunction).filter(({ kind }) => kind === "var" && node.type !== "BlockStatement"),
  ].filter(({ type }) => /^(Variable|Function|Class)Declaration$/.test(type));
  const accessors = [...(node.params ?? []), ...declarations].flatMap((declaration) =>
    getBoundNames(declaration).map((name) => {
      const setterCode = /const|using/.test(declaration.kind)
        ? ""
        : `, set: (noughtsValue) => { ${name} = noughtsValue; }`;
      return `${quoteString(ownerName ? `${ownerName}/${name}` : name)}: { get: () => ${name}${setterCode} }`;
    }),
  );
  return `;noughtsTracer.shouldExposeScope(${quoteString(scopeId)}) && noughtsTracer.exposeScope(${quoteString(scopeId)}, { ${accessors.join(", ")} });`;
}

/**
 * Whether the anonymous function `node` can be stored and then call itself, which a method's callback rarely does.
 * @param {Node} node
 * @param {Node} parent
 */
function isPossiblyRecursive(node, parent) {
  const isCallback = parent.callee?.type === "MemberExpression" && !/memo|cache/i.test(getName(parent.callee));
  return !isCallback && getDescendants(node, () => false).some(({ type }) => type === "CallExpression");
}

/**
 * Adds to `edits` the tracer calls for every loop iteration, function entry and return in `tree`.
 * @param {Node} tree
 * @param {string} file
 * @param {Map<Node, string>} functionNames
 * @param {EditBuffer} edits
 */
export function addTracing(tree, file, functionNames, edits) {
  /** @param {Node} node @param {string} ownerName @param {boolean} isTraced Whether the enclosing function is traced. */
  function visitNode(node, ownerName, isTraced) {
    const line = node.loc.start.line;
    if (isLoop(node)) edits.wrap(node.body, "{ noughtsTracer.countIteration(); ", " }");
    if (node.type === "ReturnStatement" && isTraced) {
      if (node.argument) edits.wrap(node.argument, ` noughtsTracer.leaveCall(noughtsCall, ${line}, (`, "))");
      else edits.wrap(node, `{ noughtsTracer.leaveCall(noughtsCall, ${line}); `, " }");
    }
    // A standalone block may contain a whole game, as in the page that the workshop generates.
    const blocks = Array.isArray(node.body) ? node.body.filter(({ type }) => type === "BlockStatement") : [];
    for (const block of blocks.filter(({ body }) => body.some(isFunction))) {
      edits.insert(block.start + 1, generateScopeExport(block, `${file}@${block.start}`, ownerName));
    }
    for (const child of getChildren(node)) {
      if (isFunction(child)) visitFunction(child, ownerName, node);
      else visitNode(child, ownerName, isTraced);
    }
  }

  /** @param {Node} node @param {string} ownerName @param {Node} parent */
  function visitFunction(node, ownerName, parent) {
    const { body, loc } = node;
    const name = functionNames.get(node);
    const functionId = `${file}@${node.start}`;
    // An anonymous function may be the search, as in `memoize((board) => …)`.
    const isTraced = parent.kind !== "constructor" && (Boolean(name) || isPossiblyRecursive(node, parent));
    const argumentsCode = `{ ${[...new Set(node.params.flatMap(getBoundNames))].join(", ")} }`;
    const marker = name ? `/*noughts ${encodeURIComponent(functionId)} */ ` : "";
    const enterCode = `${marker}noughtsTracer.isTracing && noughtsTracer.enterCall(${quoteString(functionId)}, ${quoteString(name ?? "")}, ${quoteString(file)}, ${loc.start.line}, ${name ? "this" : "null"}, ${argumentsCode})`;
    if (node.expression) {
      if (isTraced) edits.wrap(body, `noughtsTracer.leaveCall(${enterCode}, ${body.loc.start.line}, (`, "))");
    } else {
      const hasNamedFunctions = getDescendants(node, (descendant) => functionNames.has(descendant)).some((descendant) =>
        functionNames.has(descendant),
      );
      const prologue = hasNamedFunctions ? generateScopeExport(node, functionId, name ?? ownerName) : "";
      edits.insert(getPrologueEnd(body), isTraced ? `${prologue};const noughtsCall = ${enterCode};` : prologue);
    }
    visitNode(node, name ?? ownerName, isTraced);
    if (isTraced && !node.expression) {
      edits.insert(body.end - 1, `;noughtsTracer.leaveCall(noughtsCall, ${loc.end.line});`);
    }
  }

  visitNode(tree, "", false);
}

/** Returns code that passes the top-level variables of `file` to the tracer. @param {Node} tree @param {string} file */
export const generateTopLevelExport = (tree, file) => generateScopeExport(tree, file, "");

/**
 * Returns `text` with tracing, or unchanged if it does not parse, so that the runtime reports the error.
 * @param {string} text
 * @param {string} file
 */
export function instrumentScript(text, file) {
  try {
    const [tree, edits] = [parseProgram(text), new EditBuffer(text)];
    edits.insert(getPrologueEnd(tree), generateTopLevelExport(tree, `${file} ${text.length}`));
    addTracing(tree, file, inferFunctionNames(tree), edits);
    return String(edits);
  } catch {
    return text;
  }
}
