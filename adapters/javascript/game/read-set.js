// The read set of one call of a search: its arguments, the variables and globals of every function that it may call,
// and all data reachable from those. Two calls with equal read sets behave identically.
import { types } from "node:util";
import { CAPTURED_VALUES, globalScope } from "./globals.js";
import { describeFunction, probeVariables } from "./probes.js";
import { readVariable } from "./snapshot.js";

/** @typedef {import("./probes.js").Variable} Variable */

/** Thrown if a read set is too large, or includes state that cannot be serialized. */
export const UNCACHEABLE = Symbol("uncacheable");
const MAX_VALUE_COUNT = 600;
const EXTERNAL_STATE_NAME =
  /^(document|window|self|globalThis|\$|jQuery|Date|performance|\w+Storage|set(Timeout|Interval)|prompt|process|eval)$/;
const { Map: NativeMap, Set: NativeSet, WeakMap: NativeWeakMap } = globalThis;
const { getOwnPropertyNames, getOwnPropertyDescriptor, getPrototypeOf, keys } = Object;
const { toString: functionToString } = Function.prototype;
const BUILT_IN_PROTOTYPES = [
  null,
  Object.prototype,
  Array.prototype,
  Map.prototype,
  Set.prototype,
  getPrototypeOf(Int8Array.prototype),
];

/** Static facts about one search's code. They grow as more of its possible callees are discovered. */
export class CodeAnalysis {
  /**
   * Every token of the code. A method or a DOM element whose name is not among them is assumed unreachable.
   * @type {Set<string>}
   */
  tokens = new NativeSet();
  /** The tokens that occur outside of increment statements. @type {Set<string>} */
  readTokens = new NativeSet();
  /** @type {Map<string, {id: number, globals: [string, Variable][]} | undefined>} */
  functionsByText = new NativeMap();
  /** @type {WeakMap<Function, {id: number, variables: [string, Variable][]} | undefined>} */
  functionsByIdentity = new NativeWeakMap();

  /** @param {string} text */
  analyzeText(text) {
    const description = describeFunction(text);
    if (!description) return undefined;
    if (description.globals.some((name) => EXTERNAL_STATE_NAME.test(name))) throw UNCACHEABLE;
    const codeWithoutIncrements = description.code.replace(
      /(?<=^\s*|[;{}]\s*)([\w$]+\s*(\+\+|\+= ?1)|\+\+[\w$]+)(?=\s*(;|$))/gm,
      "",
    );
    for (const token of description.code.match(/[\w$]+/g) ?? []) this.tokens.add(token);
    for (const token of codeWithoutIncrements.match(/[\w$]+/g) ?? []) this.readTokens.add(token);
    // In a plain function, `this` is the global scope.
    const thisPropertyNames = (description.code.match(/(?<=\bthis\.)[\w$]+/g) ?? []).filter(
      (name) => Object.hasOwn(globalScope, name) && !globalScope[name]?.nodeType,
    );
    /** @type {(name: string) => [string, Variable]} */
    const createGlobalAccessor = (name) => [
      name,
      [() => globalScope[name], (value) => Reflect.set(globalScope, name, value)],
    ];
    const isProgramGlobal = (/** @type {string} */ name) =>
      !(name in globalScope) || Object.prototype.propertyIsEnumerable.call(globalScope, name);
    return {
      id: this.functionsByText.size,
      globals: [...description.globals, ...thisPropertyNames]
        .filter((name) => name !== "console" && isProgramGlobal(name))
        .map(createGlobalAccessor),
    };
  }

  /** Returns the id and the variables of `callable`, or undefined for a library function. @param {Function} callable */
  analyzeFunction(callable) {
    if (this.functionsByIdentity.has(callable)) return this.functionsByIdentity.get(callable);
    const text = functionToString.call(callable);
    if (!this.functionsByText.has(text)) this.functionsByText.set(text, this.analyzeText(text));
    const functionInfo = this.functionsByText.get(text);
    /** @type {(variable: Variable) => [string, Variable]} */
    const attachName = (variable) => [functionToString.call(variable[0]).slice("() => ".length), variable];
    const variables = functionInfo && [...(probeVariables(callable) ?? []).map(attachName), ...functionInfo.globals];
    this.functionsByIdentity.set(callable, functionInfo && variables && { id: functionInfo.id, variables });
    return this.functionsByIdentity.get(callable);
  }
}

export class CallReadSet {
  /** The serialized read set, without the variables that have primitive values. */
  structure = "";
  /** @type {unknown[]} */
  objects = [];
  /** The variables that have primitive values, in the order of `values`. @type {Variable[]} */
  variables = [];
  /** @type {unknown[]} */
  values = [];
  /** Variables that are only incremented, such as a call counter. @type {Variable[]} */
  counters = [];
  valueCount = 0;

  /** @param {CodeAnalysis} codeAnalysis @param {unknown[]} roots */
  constructor(codeAnalysis, roots) {
    this.codeAnalysis = codeAnalysis;
    for (const root of roots) this.addValue(root, true);
  }

  get key() {
    return this.structure + this.values.map(serializePrimitive).join();
  }

  /**
   * @param {any} value
   * @param {boolean} isReachable Whether the search's code mentions every property on the path to `value`.
   */
  addValue(value, isReachable) {
    if (++this.valueCount > MAX_VALUE_COUNT) throw UNCACHEABLE;
    const isObject = Object(value) === value;
    const objectIndex = isObject ? this.objects.indexOf(value) : -1;
    if (!isObject || objectIndex >= 0 || value === globalScope) {
      this.structure += isObject ? `#${objectIndex},` : `${serializePrimitive(value)},`;
    } else if (types.isProxy(value) || (globalScope.Node && typeof value.dispatchEvent === "function")) {
      if (isReachable) throw UNCACHEABLE;
    } else {
      this.objects.push(value);
      if (typeof value === "function") this.addFunction(value);
      else this.addObject(value, isReachable);
      this.structure += ")";
    }
  }

  /** @param {any} callable */
  addFunction(callable) {
    const functionInfo = this.codeAnalysis.analyzeFunction(callable);
    this.structure += `(f${functionInfo?.id ?? callable.name} `;
    if (!functionInfo)
      return callable[CAPTURED_VALUES]?.forEach(
        (/** @type {unknown} */ capturedValue) => void this.addValue(capturedValue, true),
      );
    for (const [name, variable] of functionInfo.variables) {
      const value = readVariable(variable[0]);
      if (Object(value) === value) this.addValue(value, true);
      else if (typeof value === "number" && !this.codeAnalysis.readTokens.has(name)) this.counters.push(variable);
      else {
        this.variables.push(variable);
        this.values.push(value);
      }
    }
    this.addProperties(
      callable,
      Object.hasOwn(callable, "noughtsScope") ? getOwnPropertyNames(callable) : keys(callable),
      true,
    );
    if (callable.prototype && getOwnPropertyNames(callable.prototype).length > 1)
      this.addValue(callable.prototype, true);
  }

  /** @param {any} object @param {boolean} isReachable */
  addObject(object, isReachable) {
    const prototype = getPrototypeOf(object);
    if ("noughtsFields" in object || types.isWeakMap(object) || types.isWeakSet(object)) throw UNCACHEABLE;
    const isArray = prototype === Array.prototype;
    this.structure += isArray ? "[" : "(";
    const items = types.isMap(object) ? [...object].flat() : isArray || types.isSet(object) ? object : [];
    for (const item of items) this.addValue(item, isReachable);
    const names = isArray ? keys(object).slice(object.length) : getOwnPropertyNames(object);
    this.addProperties(object, names, isReachable);
    if (!BUILT_IN_PROTOTYPES.includes(prototype)) this.addValue(prototype, isReachable);
  }

  /** @param {any} object @param {string[]} names @param {boolean} isReachable */
  addProperties(object, names, isReachable) {
    for (const name of names) {
      const { value, get, set } = getOwnPropertyDescriptor(object, name) ?? {};
      const isMentioned = this.codeAnalysis.tokens.has(name) || /^\d/.test(name);
      if (
        name === "constructor" ||
        name === "prototype" ||
        (!isMentioned && typeof (value ?? get ?? set) === "function")
      )
        continue;
      this.structure += `${name}:`;
      this.addValue(value ?? get ?? value, isReachable && isMentioned);
      if (set) this.addValue(set, isReachable && isMentioned);
    }
  }
}

/** @param {unknown} value */
const serializePrimitive = (value) => (typeof value === "string" ? `${value.length}"${value}` : String(value));
