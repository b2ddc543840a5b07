// Static facts about how each function of a file uses its names (see docs/internals/call-protocol.md).

import { getBoundNames, getChildren, getDescendants, getName, isFunction, isLoop } from "./syntax.js";
import { encodeValue, extractCells, isScalar } from "./values.js";

/** @typedef {import("../../../third_party/browser/acorn").Node} Node */

const [CELL_SYMBOL, UNKNOWN_SYMBOL] = ["[]", "?"];
const COPY_FUNCTIONS = /^(slice|concat|structuredClone|from|parse|stringify|cloneDeep)$/;
const READ_METHODS = /^(length|map|filter|forEach|every|some|includes|indexOf|findIndex|reduce|flat|join|with)$/;
const RESIZE_METHODS = /^(push|pop|splice|shift|unshift)$/;
/** A function that is passed to one of these is registered, not called. */
const LISTENER_METHODS = /^(addEventListener|removeEventListener|on|off|click)$/;
/** @type {Record<string, unknown>} */
const CONSTANTS = {
  ...{ Infinity, undefined, POSITIVE_INFINITY: Infinity, NEGATIVE_INFINITY: -Infinity, MIN_VALUE: Number.MIN_VALUE },
  ...{ MAX_VALUE: Infinity, MAX_SAFE_INTEGER: Infinity, MIN_SAFE_INTEGER: -Infinity },
};

/** Returns `[value]` if `node` is a constant expression, and `[]` otherwise. @param {Node} node @returns {any[]} */
function evaluateConstant(node) {
  if (node.type === "Literal") return isScalar(node.value) ? [node.value] : [];
  if (Object.hasOwn(CONSTANTS, getName(node))) return [CONSTANTS[getName(node)]];
  if (node.type === "UnaryExpression" && "+-".includes(node.operator)) {
    return evaluateConstant(node.argument).map((value) => (node.operator === "-" ? -value : value));
  }
  if (node.type === "ArrayExpression") {
    const items = node.elements.flatMap((/** @type {Node | null} */ item) => (item ? evaluateConstant(item) : []));
    return items.length === node.elements.length ? [items] : [];
  }
  const isFilled = getName(node.callee) === "fill" && node.arguments.length === 1;
  const arrayLength = isFilled && node.callee.object?.arguments?.[0]?.value;
  return arrayLength === 9
    ? evaluateConstant(node.arguments[0]).map((fillValue) => Array(arrayLength).fill(fillValue))
    : [];
}

/** The facts about one named function and its anonymous callbacks, or about the top level, whose name is "". */
class Outline {
  /** @type {Record<string, Map<string, unknown>>} */
  facts = Object.fromEntries(
    "read_names loop_read_names assigned_names flows comparisons uses".split(" ").map((kind) => [kind, new Map()]),
  );

  /** @param {Node} node @param {Map<Node, string>} functionNames @param {Map<string, string>} outerSymbols */
  constructor(node, functionNames, outerSymbols) {
    this.name = functionNames.get(node) ?? "";
    this.functionNames = functionNames;
    const nodes = [node, ...getDescendants(node, (descendant) => functionNames.has(descendant))];
    const variables = nodes.filter(
      (descendant) => descendant.type === "VariableDeclarator" && !functionNames.has(descendant.init),
    );
    const callbacks = nodes.filter(
      (descendant) => descendant === node || (isFunction(descendant) && !functionNames.has(descendant)),
    );
    const boundNames = [...variables, ...callbacks.flatMap((descendant) => descendant.params ?? [])].flatMap(
      getBoundNames,
    );
    this.locals = new Set(this.name ? boundNames : []);
    this.symbols = new Map(outerSymbols);
    for (const local of this.locals) this.symbols.set(local, `${this.name}/${local}`);
    this.nestedFunctions = nodes.slice(1).filter((descendant) => functionNames.has(descendant));
    for (const child of getChildren(node)) if (child !== node.id) this.visitNode(child, node, false);
    if (node.expression === true) this.addTermFacts("flows", node.body, `${this.name}()`);
  }

  /** Records `fact` under `kind`, unless it is a duplicate. @param {string} kind @param {unknown} fact */
  addFact(kind, fact) {
    this.facts[kind].set(JSON.stringify(fact), fact);
  }

  /**
   * Returns the protocol's symbol for `node`. A copy has the symbol of its source.
   * @param {Node | undefined} node
   * @returns {string}
   */
  getSymbol(node) {
    if (node?.type === "Identifier") return this.symbols.get(node.name) ?? node.name;
    if (node?.type === "ArrayExpression" && node.elements.length === 1)
      return this.getSymbol(node.elements[0]?.argument);
    if (node?.callee) {
      if (!COPY_FUNCTIONS.test(getName(node.callee))) return `${getName(node.callee)}()`;
      return this.getSymbol(/slice|concat/.test(getName(node.callee)) ? node.callee.object : node.arguments[0]);
    }
    return getName(node) || (node?.type === "MemberExpression" ? CELL_SYMBOL : UNKNOWN_SYMBOL);
  }

  /** Returns the constants and symbols that `node` may evaluate to. @param {Node} node @returns {object[]} */
  getTerms(node) {
    if (node.type === "ConditionalExpression")
      return [...this.getTerms(node.consequent), ...this.getTerms(node.alternate)];
    const values = evaluateConstant(node).filter((value) => isScalar(value) || extractCells(value));
    return values.length > 0 ? [{ value: encodeValue(values[0]) }] : [{ symbol: this.getSymbol(node) }];
  }

  /** @param {string} kind @param {Node} node @param {string} symbol */
  addTermFacts(kind, node, symbol) {
    for (const term of this.getTerms(node)) this.addFact(kind, [term, symbol]);
  }

  /** @param {Node | undefined} node @param {string} usage */
  addUse(node, usage) {
    if (![CELL_SYMBOL, UNKNOWN_SYMBOL].includes(this.getSymbol(node)))
      this.addFact("uses", [this.getSymbol(node), usage]);
  }

  /** @param {Node} node @param {Node} parent @param {boolean} isInLoop */
  visitNode(node, parent, isInLoop) {
    const isPropertyName = (parent.property === node || parent.key === node) && !parent.computed && !parent.shorthand;
    const isHandler = LISTENER_METHODS.test(getName(parent.callee)) && parent.callee !== node && getName(node);
    if (this.functionNames.has(node) || isPropertyName || isHandler) return;
    const isStore =
      parent.id === node ||
      parent.type === "UpdateExpression" ||
      (parent.type === "AssignmentExpression" && parent.left === node);
    const name = getName(node);
    if (name && !(node.type === "Identifier" && this.locals.has(name))) {
      this.addFact(isStore ? "assigned_names" : "read_names", name);
      if (isInLoop && !isStore) this.addFact("loop_read_names", name);
    }
    if (node.type === "MemberExpression") this.visitMember(node, isStore);
    else this.visitOtherNode(node);
    for (const child of getChildren(node)) this.visitNode(child, node, isInLoop || isLoop(node) || isFunction(node));
  }

  /** @param {Node} node @param {boolean} isStore */
  visitMember(node, isStore) {
    const name = getName(node);
    if (name)
      return this.addUse(
        node.object,
        READ_METHODS.test(name) ? "indexed" : RESIZE_METHODS.test(name) ? "grown" : `.${name}`,
      );
    const isNested = this.getSymbol(node.object) === CELL_SYMBOL;
    const arrayNode = isNested ? node.object.object : node.object;
    for (const usage of ["indexed", isNested && "nested", isStore && "written"])
      if (usage) this.addUse(arrayNode, usage);
    for (const keyNode of [node.property, ...getDescendants(node.property, isFunction)]) this.addUse(keyNode, "key");
  }

  /** @param {Node} node */
  visitOtherNode(node) {
    const { type, operator, left, right, argument } = node;
    if (node.test && type !== "SwitchCase") this.addUse(node.test, "tested");
    if (type === "Literal" && typeof node.value === "string" && node.value.length < 2)
      this.addTermFacts("flows", node, UNKNOWN_SYMBOL);
    else if (type === "VariableDeclarator" && node.init) this.addTermFacts("flows", node.init, this.getSymbol(node.id));
    else if (/^Property/.test(type) && node.value)
      this.addTermFacts("flows", node.value, getName(node.key) || UNKNOWN_SYMBOL);
    else if (type === "ReturnStatement" && argument) this.addTermFacts("flows", argument, `${this.name}()`);
    else if (type === "ForOfStatement" || type === "SpreadElement") this.addUse(right ?? argument, "indexed");
    else if (type === "UnaryExpression" && "!-".includes(operator)) {
      this.addUse(argument, operator === "!" ? "tested" : "negated");
    } else if (type === "LogicalExpression") for (const operand of [left, right]) this.addUse(operand, "tested");
    else if (node.callee) this.visitCall(node);
    else if (operator) this.visitOperation(operator, left ?? argument, right);
  }

  /** @param {string} operator @param {Node} left @param {Node | undefined} right */
  visitOperation(operator, left, right) {
    if (/^[+-]/.test(operator) && (!right || right.value === 1)) {
      this.addUse(left, operator[0] === "+" ? "counted-up" : "counted-down");
    }
    if (/^(\+\+|--|[-+*/]=)$/.test(operator)) this.addFact("flows", [{ symbol: UNKNOWN_SYMBOL }, this.getSymbol(left)]);
    if (!right) return;
    if (operator === "=") this.addTermFacts("flows", right, this.getSymbol(left));
    if (/^[<>]=?$/.test(operator)) for (const operand of [left, right]) this.addUse(operand, "ordered");
    if (/^[=!]==?$/.test(operator)) {
      this.addTermFacts("comparisons", left, this.getSymbol(right));
      this.addTermFacts("comparisons", right, this.getSymbol(left));
    }
  }

  /** @param {Node} node */
  visitCall(node) {
    const callee = getName(node.callee);
    for (const [index, argument] of node.arguments.entries()) {
      this.addTermFacts("flows", argument, `${callee}/${index}`);
      if (/^(max|min)$/.test(callee)) this.addUse(argument, "ordered");
      if (/^(includes|indexOf)$/.test(callee)) this.addTermFacts("comparisons", argument, CELL_SYMBOL);
    }
  }
}

/**
 * Returns the outlines of `node`, a file or a function, and of each named function nested in it.
 * @param {Node} node
 * @param {string} file
 * @param {Map<Node, string>} functionNames
 * @returns {(import("../../../web/js/types").BotFunction & {id: string, nestedCount: number})[]}
 */
export function buildOutlines(node, file, functionNames, outerSymbols = new Map()) {
  const { name, facts, nestedFunctions, symbols } = new Outline(node, functionNames, outerSymbols);
  /** @type {Node[]} */
  const parameters = (node.params ?? []).filter((/** @type {Node} */ { type }) => type !== "RestElement");
  const outline = {
    name,
    id: name ? `${file}@${node.start}` : file,
    nestedCount: nestedFunctions.length,
    parameters: parameters.map((parameter) => getName(parameter.left ?? parameter) || "…"),
    required_parameter_count: parameters.findLastIndex(({ type }) => type !== "AssignmentPattern") + 1,
    is_initializer:
      /^([A-Z]|$)/.test(name) && (!name || nestedFunctions.length > 0 || node.type === "FunctionExpression"),
    file,
    line: node.loc.start.line,
    ...Object.fromEntries(Object.entries(facts).map(([kind, factsByKey]) => [kind, [...factsByKey.values()]])),
  };
  return [
    /** @type {any} */ (outline),
    ...nestedFunctions.flatMap((child) => buildOutlines(child, file, functionNames, symbols)),
  ];
}
