// Flow-insensitive analysis of where the values in a pasted program's reachable code come from.

import { getChildren, getDescendants, getName, isFunction } from "../../../../../adapters/javascript/calls/syntax.js";
import { INPUT_FUNCTIONS, isRandom } from "./reachability.js";

/** @typedef {import("../../../../../third_party/browser/acorn").Node} Node */
/** An expression, a listener's parameter, a loop variable, or a value that cannot be traced. @typedef {Node | "event" | "loop" | "unknown"} Definition */
/**
 * Whether a value comes from user input, from constants only, or from the program's own computation.
 * @typedef {"input" | "constant" | "computed"} Origin
 */

const COPY_METHODS = /^(slice|concat|map|flat|with|toSpliced|split|join)$/;
const COPY_FUNCTIONS = /^(structuredClone|from|parse|stringify|cloneDeep|useState)$/;

/** The identifiers in a binding pattern, or the assignment target itself. @param {Node} pattern @returns {Node[]} */
function getTargets(pattern) {
  if (!/Pattern$|^(Property|RestElement|VariableDeclarat.*)$/.test(pattern.type)) return [pattern];
  const subpattern = pattern.left ?? pattern.value ?? pattern.id;
  return (subpattern ? [subpattern] : getChildren(pattern)).flatMap(getTargets);
}

export class Dataflow {
  /** @type {Map<string, Definition[]>} */ definitions = new Map();

  /** @param {import("./reachability.js").Reachability[]} regions */
  constructor(regions) {
    this.program = regions[0].program;
    this.listeners = new Set(regions.flatMap(({ listeners }) => [...listeners]));
    for (const { contexts, references } of regions) {
      for (const node of contexts.keys()) this.addAssignment(node);
      for (const [target, sites] of references) for (const site of sites) this.addArguments(target, site);
    }
  }

  /** @param {Node} pattern @param {Definition} definition */
  addDefinition(pattern, definition) {
    if (pattern.type === "ArrayPattern" && typeof definition !== "string" && definition.type === "ArrayExpression") {
      for (const [index, element] of pattern.elements.entries()) {
        if (element) this.addDefinition(element, definition.elements[index] ?? "unknown");
      }
      return;
    }
    for (const target of getTargets(pattern)) {
      const symbol = this.program.getSymbol(target);
      if (symbol) this.definitions.set(symbol, [...(this.definitions.get(symbol) ?? []), definition]);
    }
  }

  /** @param {Node} node */
  addAssignment(node) {
    const { type, id, init, left, right, key, value } = node;
    if (type === "VariableDeclarator" && init) this.addDefinition(id, init);
    else if (type === "AssignmentExpression") this.addDefinition(left, right);
    else if (type === "UpdateExpression") this.addDefinition(node.argument, "loop");
    else if (/^For(In|Of)/.test(type)) this.addDefinition(left, "loop");
    else if (/^Property/.test(type) && value && !node.computed && key.name) {
      if (this.program.getParent(node).type === "ObjectPattern") return;
      this.definitions.set(key.name, [...(this.definitions.get(key.name) ?? []), value]);
    }
  }

  /** @param {Node} target A function. @param {Node} reference */
  addArguments(target, reference) {
    const parent = this.program.getParent(reference);
    // `return { play }` only exports the function: its calls are found by name.
    if (parent.type === "Property" && parent.shorthand) return;
    const method = parent.callee === reference ? "" : getName(parent.callee);
    const isDelayed = method === "setTimeout";
    const args = parent.callee === reference ? parent.arguments : isDelayed ? parent.arguments.slice(2) : undefined;
    for (const [index, parameter] of target.params.entries()) {
      if (args) {
        if (args[index] ?? parameter.right) this.addDefinition(parameter, args[index] ?? parameter.right);
      } else if (this.listeners.has(target)) this.addDefinition(parameter, "event");
      else if (method === "then") this.addDefinition(parameter, parent.callee.object);
      else this.addDefinition(parameter, /^(forEach|each|map|from)$/.test(method) ? "loop" : "unknown");
    }
  }

  /** @param {Node} node */
  getDefinitions(node) {
    return this.definitions.get(this.program.getSymbol(node)) ?? [];
  }

  /** The expressions that `node` may evaluate to, through variables and conditionals. @param {Node} node @returns {Definition[]} */
  resolveValues(node, visitedSymbols = new Set()) {
    const resolveDefinition = (/** @type {Definition} */ item) =>
      typeof item === "string" ? [item] : this.resolveValues(item, visitedSymbols);
    if (node.type === "ConditionalExpression") return [node.consequent, node.alternate].flatMap(resolveDefinition);
    if (node.type === "AwaitExpression") return resolveDefinition(node.argument);
    const [symbol, definitions] = [this.program.getSymbol(node), this.getDefinitions(node)];
    if (definitions.length === 0) return [node];
    if (visitedSymbols.has(symbol)) return [];
    visitedSymbols.add(symbol);
    return definitions.flatMap(resolveDefinition);
  }

  /**
   * Returns the symbol of the array that `node` denotes or indexes, or that it copies if `includesCopies`.
   * @param {Node | undefined} node
   * @param {boolean} includesCopies
   * @returns {string}
   */
  getArraySymbol(node, includesCopies) {
    if (!node) return "";
    const symbol = this.program.getSymbol(node);
    if (symbol) return symbol;
    if (node.type === "MemberExpression") return this.getArraySymbol(node.object, includesCopies);
    if (!includesCopies) return "";
    if (node.type === "ArrayExpression") return this.getArraySymbol(node.elements[0]?.argument, true);
    if (COPY_METHODS.test(getName(node.callee))) return this.getArraySymbol(node.callee.object, true);
    return COPY_FUNCTIONS.test(getName(node.callee)) ? this.getArraySymbol(node.arguments[0], true) : "";
  }

  /**
   * Returns `symbols` and every symbol that is transitively assigned from or to them.
   * @param {string[]} symbols
   * @param {boolean} includesCopies
   */
  findAliases(symbols, includesCopies) {
    const aliasPairs = [...this.definitions].flatMap(([symbol, definitions]) =>
      definitions.map((item) => [symbol, typeof item === "string" ? "" : this.getArraySymbol(item, includesCopies)]),
    );
    const aliases = new Set(symbols);
    for (const alias of aliases) {
      for (const aliasPair of aliasPairs)
        if (aliasPair[1] && aliasPair.includes(alias)) aliases.add(aliasPair[0]).add(aliasPair[1]);
    }
    return aliases;
  }

  /** Classifies a cell index. One that depends on `boardSymbols` is computed. @param {Node} index @param {Set<string>} boardSymbols */
  findOrigin(index, boardSymbols) {
    const { program, listeners } = this;
    /** @type {Map<string, Origin | undefined>} */
    const cache = new Map();
    /** @param {(Origin | undefined)[]} origins The origins of one expression's operands. @returns {Origin} */
    const combineOperands = (origins) =>
      origins.includes("computed") ? "computed" : origins.includes("input") ? "input" : "constant";

    /** @param {string} key @param {Definition[]} definitions @param {boolean} isCaptured */
    function combineDefinitions(key, definitions, isCaptured) {
      if (cache.has(key)) return cache.get(key);
      cache.set(key, undefined);
      const isPlaceholder = (/** @type {Definition} */ item) =>
        typeof item !== "string" && [null, -1].some((value) => program.evaluateConstant(item)?.value === value);
      const classifyDefinition = (/** @type {Definition} */ item) => {
        if (typeof item !== "string") return classifyNode(item, isCaptured);
        return item === "event" || (item === "loop" && isCaptured) ? "input" : "computed";
      };
      const origins = new Set(definitions.filter((item) => !isPlaceholder(item)).map(classifyDefinition));
      origins.delete(undefined);
      cache.set(key, origins.size > 1 ? "computed" : [...origins][0]);
      return cache.get(key);
    }

    /**
     * @param {Node} node
     * @param {boolean} isCaptured Whether a listener captures the value, as it does the index of its cell.
     * @returns {Origin | undefined}
     */
    const classifyNode = (node, isCaptured) => {
      const [symbol, listener] = [
        program.getSymbol(node),
        program.findAncestor(node, (ancestor) => listeners.has(ancestor)),
      ];
      if (INPUT_FUNCTIONS.test(getName(node.callee)) || /^(mouse[XY]|event|stdin)$/.test(symbol)) return "input";
      if (node.type === "Literal") {
        // In `() => play(4)` the constant stands for the cell that was clicked.
        const call = program.getParent(node);
        const body = listener?.body.body?.length === 1 ? listener.body.body[0].expression : listener?.body;
        return isCaptured || (call.callee && call === body) ? "input" : "constant";
      }
      if (node.type === "ThisExpression") {
        const owner = program.findAncestor(node, ({ type }) => /^Function/.test(type));
        const isMethod = owner && /^(Property|MethodDefinition)$/.test(program.getParent(owner).type);
        return owner && listeners.has(owner) && !isMethod ? "input" : "constant";
      }
      if (node.callee && isRandom(program, node)) return "computed";
      const objectOrigin =
        node.type === "MemberExpression" && symbol ? classifyNode(node.object, isCaptured) : undefined;
      if (objectOrigin === "input") return "input";
      if (boardSymbols.has(symbol)) return "computed";
      if (symbol) {
        const scope = program.findScope(node);
        const isCapturedHere = isCaptured || Boolean(scope && listener && scope.start < listener.start);
        const definitions = this.getDefinitions(node);
        return definitions.length > 0
          ? combineDefinitions(`${symbol} ${isCapturedHere}`, definitions, isCapturedHere)
          : objectOrigin;
      }
      const [callee] = node.callee ? program.resolveFunctions(node.callee) : [];
      if (callee) {
        const returnStatements = getDescendants(callee, isFunction).filter(({ type }) => type === "ReturnStatement");
        const results = callee.expression ? [callee.body] : returnStatements.flatMap(({ argument }) => argument ?? []);
        return combineDefinitions(`${callee.start}() ${isCaptured}`, results, isCaptured);
      }
      const operands = getChildren(node).filter((child) => !getName(child) || program.isReference(child));
      return combineOperands(operands.map((child) => classifyNode(child, isCaptured)));
    };
    return classifyNode(index, false);
  }

  /** Whether `node` depends on a form control or on storage. @param {Node} node @param {Set<string>} visitedSymbols @returns {boolean} */
  readsSetting(node, visitedSymbols) {
    const isElement = (/** @type {Node} */ object) =>
      this.resolveValues(object).some((value) => {
        if (typeof value === "string") return value === "event";
        return [value, ...getDescendants(value, isFunction)].some((descendant) =>
          /^(\$|document|target)$/.test(getName(descendant)),
        );
      });
    return [node, ...getDescendants(node, isFunction)].some((descendant) => {
      if (/^(val|getItem)$/.test(getName(descendant.callee))) return true;
      if (descendant.object && /^(value|checked|selectedIndex)$/.test(getName(descendant)))
        return isElement(descendant.object);
      const symbol = this.program.isReference(descendant) ? this.program.getSymbol(descendant) : "";
      if (!symbol || visitedSymbols.has(symbol) || visitedSymbols.has(getName(descendant))) return false;
      visitedSymbols.add(symbol);
      return this.getDefinitions(descendant).some(
        (item) => typeof item !== "string" && this.readsSetting(item, visitedSymbols),
      );
    });
  }
}
