// Determines which code of a pasted program is reachable, and in which context.

import {
  getChildren,
  getDescendants,
  getName,
  isFunction,
  isLoop,
} from "../../../../../adapters/javascript/calls/syntax.js";

/** @typedef {import("../../../../../third_party/browser/acorn").Node} Node */
/** @typedef {import("./program.js").Program} Program */

/** Context flags: the code runs in response to user input, or only under a random condition. */
export const [AFTER_INPUT, AT_RANDOM] = [1, 2];
export const INPUT_FUNCTIONS = /^(prompt|question\w*|keyIn\w*)$/;
const LISTENER_METHODS = /^(addEventListener|on|once|one|bind|click|mouse(down|up|Pressed|Clicked)|question)$/;
const LISTENER_NAMES =
  /^(on(?!load)[a-z]+|click|mouse(Pressed|Clicked|Released)|touch(Started|Ended)|key(Pressed|Typed))$/;
/** p5 and React call these after each input. */
const UPDATE_HOOKS = /^(draw|componentDidUpdate|use(Layout)?Effect)$/;
/** A framework calls these, and JSX uses a component without a call. */
const STARTUP_HOOKS = /^(setup|onload|render|componentDidMount|[A-Z]\w*)$/;

/** Whether `node` draws a random number, itself or through a `const`. @param {Program} program @param {Node} node */
export const isRandom = (program, node) =>
  [node, ...getDescendants(node, isFunction)]
    .map((expression) => program.constants.get(program.getSymbol(expression)) ?? expression)
    .flatMap((expression) => [expression, ...getDescendants(expression, isFunction)])
    .some(({ callee }) => /^(random|shuffle|sample|getRandomValues)$/.test(getName(callee)));

/**
 * The code that is reachable from `root`, a function or the whole tree. The body of `excludedFunction` is not
 * entered.
 */
export class Reachability {
  /** The contexts in which each reachable node runs. @type {Map<Node, Set<number>>} */ contexts = new Map();
  /** The expressions that call each function or pass it on. @type {Map<Node, Set<Node>>} */ references = new Map();
  /** @type {Set<Node>} */ listeners = new Set();

  /** @param {Program} program @param {Node} root @param {Node} [excludedFunction] */
  constructor(program, root, excludedFunction) {
    this.program = program;
    this.excludedFunction = excludedFunction;
    this.visitNode(root === program.tree ? root : root.body, 0);
  }

  /** The reachable calls of `target`, a function. @param {Node} target @returns {Node[]} */
  findCalls(target) {
    return [...(this.references.get(target) ?? [])].flatMap((reference) => {
      const call = this.program.getParent(reference);
      return call.callee === reference ? [call] : [];
    });
  }

  /**
   * Whether the function that `reference` evaluates to is registered as a listener for user input.
   * @param {Node} reference
   * @returns {boolean}
   */
  isListener(reference) {
    const parent = this.program.getParent(reference);
    if (parent.object === reference)
      return getName(parent) === "bind" && this.isListener(this.program.getParent(parent));
    if (parent.arguments?.includes(reference)) {
      if (getName(parent.callee) === "useCallback") return true;
      return LISTENER_METHODS.test(getName(parent.callee)) && !/load/i.test(parent.arguments[0].value ?? "");
    }
    // `stripJsx` turns attributes into array elements.
    if (/^(ArrayExpression|ReturnStatement)$/.test(parent.type) || parent.body === reference) return true;
    return LISTENER_NAMES.test(getName(parent.left ?? parent.key ?? parent.id));
  }

  /** @param {Node} target A function. @param {Node} reference @param {number} context */
  enterFunction(target, reference, context) {
    const name = this.program.functionNames.get(target) ?? "";
    const isListener = this.isListener(reference) || (reference === target && LISTENER_NAMES.test(name));
    if (isListener) this.listeners.add(target);
    this.references.set(target, (this.references.get(target) ?? new Set()).add(reference));
    const hookName = getName(this.program.getParent(reference).callee) || name;
    const readsInput = getDescendants(target, isFunction).some(({ callee }) => INPUT_FUNCTIONS.test(getName(callee)));
    const innerContext = isListener || readsInput || UPDATE_HOOKS.test(hookName) ? context | AFTER_INPUT : context;
    if (this.addContext(target, innerContext) && target !== this.excludedFunction)
      this.visitNode(target.body, innerContext);
  }

  /** Returns whether `context` is new for `node`. @param {Node} node @param {number} context */
  addContext(node, context) {
    const contexts = this.contexts.get(node) ?? new Set();
    if (contexts.has(context)) return false;
    this.contexts.set(node, contexts.add(context));
    return true;
  }

  /** A function that is only bound to a name runs if something refers to it. @param {Node} node @param {number} context */
  visitDefinition(node, context) {
    const { program } = this;
    const [parent, name] = [program.getParent(node), program.functionNames.get(node) ?? ""];
    const isBound = node.type === "FunctionDeclaration" || [parent.init, parent.value, parent.right].includes(node);
    const isHook = [LISTENER_NAMES, UPDATE_HOOKS, STARTUP_HOOKS].some((pattern) => pattern.test(name));
    // A framework calls the methods of its options object.
    const enclosingNode = program.findAncestor(node, ({ type }) => !/^(Property|ObjectExpression)$/.test(type));
    const isOption = parent.type === "Property" && enclosingNode?.callee;
    if (!isBound || !name || isHook || isOption) this.enterFunction(node, node, context);
  }

  /** A computed key may select any method of the object, or any global function. @param {Node} node @param {number} context */
  visitDynamicLookup({ object }, context) {
    const { program } = this;
    if (object.type === "ThisExpression" || /^(window|globalThis|self)$/.test(object.name)) {
      for (const target of program.functionNames.keys()) this.enterFunction(target, target, context);
    }
    for (const value of program.propertyValues.get(getName(object)) ?? []) {
      const targets = isFunction(value) ? [value] : program.resolveFunctions(value);
      for (const target of targets) this.enterFunction(target, value, context);
    }
  }

  /** Returns whether control can continue past `node`. @param {Node | null} node @param {number} context @returns {boolean} */
  visitNode(node, context) {
    const { program } = this;
    if (!node) return true;
    if (isFunction(node)) {
      this.visitDefinition(node, context);
      return true;
    }
    this.addContext(node, context);
    if (program.isReference(node)) {
      for (const target of program.resolveFunctions(node)) this.enterFunction(target, node, context);
    }
    if (node.type === "MemberExpression" && !getName(node)) this.visitDynamicLookup(node, context);
    if (Array.isArray(node.body)) return this.visitStatements(node.body, context);
    if (/^(IfStatement|ConditionalExpression|LogicalExpression)$/.test(node.type))
      return this.visitBranch(node, context);
    const isSkippedLoop = node.type === "WhileStatement" && program.evaluateConstant(node.test)?.value === false;
    const innerContext = isLoop(node) ? context | AFTER_INPUT : context;
    for (const child of isSkippedLoop ? [] : getChildren(node)) this.visitNode(child, innerContext);
    return !/^(Return|Throw|Break|Continue)Statement$/.test(node.type);
  }

  /** @param {Node[]} statements @param {number} context */
  visitStatements(statements, context) {
    let [isReachable, innerContext] = [true, context];
    for (const statement of statements) {
      if (!isReachable && !isFunction(statement)) continue;
      if (!this.visitNode(statement, innerContext)) isReachable = false;
      const mayExit =
        statement.test && getDescendants(statement, isFunction).some(({ type }) => type === "ReturnStatement");
      if (mayExit && isRandom(this.program, statement.test)) innerContext |= AT_RANDOM;
    }
    return isReachable;
  }

  /** @param {Node} node @param {number} context */
  visitBranch({ operator, left, right, test = left, consequent = null, alternate = null }, context) {
    const branches = operator ? [right, operator === "&&" ? null : right] : [consequent, alternate];
    if (operator === "||") branches[0] = null;
    this.visitNode(test, context);
    const constant = this.program.evaluateConstant(test);
    const innerContext = isRandom(this.program, test) ? context | AT_RANDOM : context;
    const takenBranches = constant ? [branches[constant.value ? 0 : 1]] : branches;
    return takenBranches.map((branch) => this.visitNode(branch, innerContext)).includes(true);
  }
}
