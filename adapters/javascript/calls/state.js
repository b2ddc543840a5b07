// A loaded program's variables, objects and functions, each addressed by a path such as `game.board`.

import { UNIVERSAL_STUB } from "./environment-stubs.js";
import { readVariable } from "./tracer.js";
import { decodeValue, encodeValue, extractCells, isScalar, namedValues } from "./values.js";

/** @typedef {import("./tracer.js").Scope} Scope */
/** @typedef {ReturnType<typeof import("./outline.js").buildOutlines>[number]} Outline */

const MAX_OBJECT_DEPTH = 3;
/** A larger container is assumed to be a lookup table that no move modifies, and is not restored. */
const MAX_RESTORED_SIZE = 100;
const INITIALIZER_NAME = /setup|init|start|reset|new_?game/i;
const FACTORY_NAME = /^[A-Z]|create|make|init|setup|start|main|game|app/;

const getSourceText = (/** @type {Function} */ callable) => Function.prototype.toString.call(callable);
const isClass = (/** @type {any} */ callable) =>
  getSourceText(callable).startsWith("class") ||
  (/^[A-Z]/.test(callable.name) &&
    (/this\.\w+\s*=[^=]/.test(getSourceText(callable)) || Object.keys(callable.prototype ?? {}).length > 0));

/**
 * Returns the own and inherited property names of `object`, except the built-in ones.
 * @param {any} object
 * @returns {string[]}
 */
function listMembers(object) {
  if (!object || object === Object.prototype || object === Function.prototype || object === UNIVERSAL_STUB) return [];
  const ownNames = Object.getOwnPropertyNames(object).filter(
    (name) => !/^(constructor|prototype|caller|arguments)$/.test(name),
  );
  return [...new Set([...ownNames, ...listMembers(Object.getPrototypeOf(object))])];
}

/** @param {any} object @param {string[]} names @returns {Scope} */
const createAccessors = (object, names) =>
  Object.fromEntries(
    names.map((name) => [name, { get: () => object[name], set: (value) => Reflect.set(object, name, value) }]),
  );

export class ProgramState {
  /** @type {Map<string, Scope[string] & {symbol: string}>} */ variables = new Map();
  /** @type {Map<string, any>} */ objects = new Map();
  /** @type {Map<string, (args: unknown[]) => unknown>} */ callables = new Map();
  /** @type {Map<string, any>} */ classes = new Map();
  /** @type {Set<string>} */ guessedInstancePaths = new Set();
  /** @type {(() => void)[]} */ restorers = [];
  /** @type {(() => void)[]} */ cacheClearers = [];

  /**
   * @param {import("./loader.js").Loader} loader
   * @param {Set<string>} preexistingGlobals Globals that the program did not define.
   */
  constructor(loader, preexistingGlobals) {
    this.loader = loader;
    this.preexistingGlobals = preexistingGlobals;
    this.functions = [...loader.files.values()].flatMap(({ functions }) => functions);
    /** @type {Map<string, any>} */
    this.createdObjects = new Map();
    for (const setupPhase of [this.runInitializers, this.instantiateClasses]) {
      this.scanScopes();
      setupPhase.call(this);
    }
    this.scanScopes();
    for (const [path, object] of this.objects) namedValues.set(path, object);
  }

  /** Rebuilds the indices of variables, objects and callables from the program's current scopes. */
  scanScopes() {
    for (const collection of [this.variables, this.objects, this.callables]) collection.clear();
    for (const outline of this.functions) outline.path = undefined;
    [this.restorers, this.cacheClearers] = [[], []];
    const programGlobals = Object.keys(globalThis).filter((name) => !this.preexistingGlobals.has(name));
    for (const scope of [...this.loader.tracer.scopes.values(), createAccessors(globalThis, programGlobals)])
      this.scanScope(scope, "", 0);
    for (const [path, instance] of this.createdObjects) this.addObject(path, instance, 0);
  }

  /**
   * Calls the functions that initialize unset variables, and the factories whose nested functions are not yet
   * exposed.
   */
  runInitializers() {
    const unsetPaths = [...this.variables]
      .filter(([, variable]) => readVariable(variable) == null)
      .map(([path]) => path);
    for (const {
      name,
      path,
      required_parameter_count: requiredCount,
      assigned_names: assignedNames,
      nestedCount,
      id,
    } of this.functions) {
      const isInitializer =
        INITIALIZER_NAME.test(name) &&
        !requiredCount &&
        assignedNames.some((assignedName) => unsetPaths.includes(assignedName) || !this.variables.has(assignedName));
      const isFactory = FACTORY_NAME.test(name) && nestedCount > 0 && !this.loader.tracer.scopes.has(id);
      if (!path || !(isInitializer || isFactory)) continue;
      const result = this.loader.retryWithStubs(() =>
        this.callables.get(path)?.(Array(requiredCount).fill(UNIVERSAL_STUB)),
      );
      if (typeof result === "object" && result) this.createdObjects.set(`${path}()`, result);
    }
  }

  /** Constructs an instance of each class that has none. */
  instantiateClasses() {
    for (const [name, constructorFunction] of this.classes) {
      if ([...this.objects.values()].some((object) => object instanceof constructorFunction)) continue;
      const args = Array.from({ length: constructorFunction.length }, (_, index) => this.chooseArgument(name, index));
      const instance = this.loader.runGuarded(() => new constructorFunction(...args));
      const argumentTexts = args.map((argument) => (isScalar(argument) ? JSON.stringify(argument) : "…"));
      const path = `new ${name}(${argumentTexts.join(", ")})`;
      if (instance !== UNIVERSAL_STUB) this.createdObjects.set(path, instance);
      const guessedArguments = args.filter(
        (argument, index) => isScalar(argument) && this.findPassedArgument(name, index) === undefined,
      );
      if (guessedArguments.length > 1) this.guessedInstancePaths.add(path);
    }
  }

  /**
   * Returns the value that the program itself passes as argument `index` to the constructor `name`, if any.
   * @param {string} name
   * @param {number} index
   */
  findPassedArgument(name, index) {
    const flows = this.functions.flatMap((outline) => outline.flows);
    for (const [term] of flows.filter(([, target]) => target === `${name}/${index}`)) {
      const value =
        "value" in term ? decodeValue(term.value) : (this.objects.get(term.symbol) ?? this.getValue(term.symbol));
      if (value != null) return value;
    }
  }

  /**
   * Returns the program's own argument, or else a value that matches how the parameter is used.
   * @param {string} name
   * @param {number} index
   */
  chooseArgument(name, index) {
    const passedValue = this.findPassedArgument(name, index);
    if (passedValue !== undefined) return passedValue;
    const parameter = this.functions.find((outline) => outline.name === name)?.parameters[index];
    const uses = this.functions
      .flatMap((outline) => outline.uses)
      .filter(([symbol]) => symbol.split("/").at(-1) === parameter);
    const requiredMembers = uses.filter(([, usage]) => usage.startsWith(".")).map(([, usage]) => usage.slice(1));
    const hasRequiredMember = (/** @type {unknown} */ object) =>
      listMembers(object).some((member) => requiredMembers.includes(member));
    if (requiredMembers.length > 0)
      return [...this.objects.values(), ...this.createdObjects.values()].find(hasRequiredMember) ?? UNIVERSAL_STUB;
    return uses.some(([, usage]) => usage === "indexed") ? Array(9).fill("") : "OX"[index % 2];
  }

  /** @param {string} path @param {any} object @param {number} depth */
  addObject(path, object, depth) {
    if (depth >= MAX_OBJECT_DEPTH || object === globalThis || [...this.objects.values()].includes(object)) return;
    const members = listMembers(object);
    if (members.length > MAX_RESTORED_SIZE) return;
    this.objects.set(path, object);
    this.scanScope(createAccessors(object, members), `${path}.`, depth + 1, object);
  }

  /** @param {Scope} scope @param {string} prefix @param {number} depth @param {unknown} [receiver] */
  scanScope(scope, prefix, depth, receiver) {
    for (const [symbol, variable] of Object.entries(scope)) {
      const value = readVariable(variable);
      let path = prefix + symbol.split("/").at(-1);
      while (this.variables.has(path) || this.callables.has(path)) path += "′";
      if (typeof value === "function") this.addFunction(path, value, receiver, depth);
      else if (this.isRecord(value)) this.addObject(path, value, depth);
      else this.addVariable(path, { ...variable, symbol }, value);
    }
  }

  /** @param {any} value */
  isRecord(value) {
    const isContainer = Array.isArray(value) || value instanceof Map || value instanceof Set;
    return !isScalar(value) && !isContainer && !extractCells(value) && listMembers(value).length > 0;
  }

  /** @param {string} path @param {Scope[string] & {symbol: string}} variable @param {any} value */
  addVariable(path, variable, value) {
    this.variables.set(path, variable);
    this.restorers.push(() => Object.is(readVariable(variable), value) || variable.set?.(value));
    if (Array.isArray(value)) {
      const items = [...value];
      if (items.length <= MAX_RESTORED_SIZE) this.restorers.push(() => value.splice(0, value.length, ...items));
    } else if (value instanceof Map || value instanceof Set) {
      if (value.size === 0) this.cacheClearers.push(() => value.clear());
    } else if (!isScalar(value) && !extractCells(value)) {
      this.cacheClearers.push(() => Object.keys(value).map((key) => Reflect.deleteProperty(value, key)));
    }
  }

  /** @param {string} path @param {Function} callable @param {unknown} receiver @param {number} depth */
  addFunction(path, callable, receiver, depth) {
    if (getSourceText(callable).includes("[native code]")) return;
    if (isClass(callable)) {
      this.classes.set(callable.name, callable);
      this.scanScope(createAccessors(callable, listMembers(callable)), `${path}.`, depth + 1, callable);
      return;
    }
    const id = decodeURIComponent(getSourceText(callable).match(/\/\*noughts (\S+) /)?.[1] ?? "");
    const outline = this.functions.find((candidate) => candidate.id === id);
    if (!outline || outline.path) return;
    outline.path = path;
    this.callables.set(path, (args) => callable.apply(receiver, args));
  }

  /** @param {string} path */
  getValue(path) {
    const variable = this.variables.get(path);
    return variable && readVariable(variable);
  }

  /**
   * Writes `board` to the variable at `path`, in place if possible, since the variable may be constant or aliased.
   * @param {string} path
   * @param {any} board
   */
  writeBoard(path, board) {
    const currentValue = this.getValue(path);
    if (currentValue instanceof Map && board instanceof Map)
      for (const [key, cell] of board) currentValue.set(key, cell);
    else if (Array.isArray(currentValue) && Array.isArray(board)) currentValue.splice(0, currentValue.length, ...board);
    else if (!isScalar(currentValue) && !isScalar(board)) Object.assign(currentValue, board);
    else this.variables.get(path)?.set?.(board);
    return this.getValue(path);
  }

  describeProgram() {
    return {
      functions: this.functions,
      variables: [...this.variables].map(([path, { symbol }]) => ({
        path,
        symbol,
        value: encodeValue(this.getValue(path)),
      })),
      objects: [...this.objects].map(([path, object]) => ({
        path,
        members: listMembers(object),
        has_guessed_arguments: this.guessedInstancePaths.has(path),
      })),
    };
  }
}
