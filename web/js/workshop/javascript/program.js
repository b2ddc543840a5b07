// The judge's adapter for JavaScript.

import { getDescendants } from "../../../../adapters/javascript/calls/syntax.js";
import { createMessage } from "../judge/format.js";
import { Program } from "../judge/program.js";
import { instrumentStep } from "./instrument.js";
import { findLintWarning } from "./lint.js";
import { Monitor } from "./monitor.js";
import { NOTATION } from "./notation.js";
import { parseStep } from "./parsing.js";
import { findLocalDeclaration, findSharedWrites, getDeclaredNames } from "./scopes.js";

/** @typedef {import("../judge/types").StepCode} StepCode */
/** @typedef {import("../../../../third_party/browser/acorn").Node} Node */

/** The globals that existed before any learner's code ran. */
const PREEXISTING_GLOBALS = new Set(Object.keys(globalThis));
const CONSOLE_METHODS = ["log", "info", "warn", "error", "debug", "table", "dir"];
const MAX_SHARED_VARIABLE_COUNT = 5;

/** @type {import("../judge/types").Language} */
export const JAVASCRIPT = {
  notation: NOTATION,
  limits: { baseWork: 5_000_000, maxCallDepth: 200, maxRepairWork: 15_000_000 },
  maxUncachedEmptyCells: { pure: 4, impure: 9 },
  mutationRules: {
    commentPattern: /\/\/.*|\/\*[\s\S]*?\*\//,
    tokenGroups: ["=== !== == !=", "= ===", "&& ||", "true false", "null 0", "Infinity 0", "some every", "in of"],
    negation: "!",
  },
  loadProgram: (stepCodes) => new JavaScriptProgram(stepCodes),
};

class JavaScriptProgram extends Program {
  monitor = new Monitor();
  /**
   * The assignments in its functions to variables that outlive a call.
   * @type {(import("./scopes.js").SharedWrite & {step: import("../judge/types").Step})[]}
   */
  sharedWrites = [];
  /** One syntax tree for each step. @type {Node[]} */
  syntaxTrees = [];
  /** @type {Function} */
  entryFunction = () => {};

  /**
   * @param {StepCode[]} stepCodes
   * @param {string[]} localizedNames Shared variables to redeclare as locals of the functions that assign them.
   */
  constructor(stepCodes, localizedNames = []) {
    super(JAVASCRIPT, stepCodes);
    for (const { step, text } of stepCodes) {
      const parseResult = parseStep(text);
      if ("parseError" in parseResult) {
        const { line, ...errorDetails } = parseResult.parseError;
        this.termination = { ...errorDetails, location: { step, line } };
        return;
      }
      this.syntaxTrees.push(parseResult.tree);
    }
    this.load(localizedNames);
  }

  /**
   * Nests each step's scope in the previous one, so that it can use or shadow earlier declarations.
   * @param {string[]} localizedNames
   */
  load(localizedNames) {
    const { monitor, step, syntaxTrees: trees } = this;
    const scripts = trees.map((tree, index) => this.instrumentCode(tree, this.stepCodes[index], localizedNames));
    // The console output of earlier steps during loading is discarded.
    for (const index of scripts.keys()) if (index < scripts.length - 1) scripts[index] += "\n;noughtsMonitor.logs = []";
    const script = scripts.reduceRight(
      (innerScript, outerScript) => `return (function () { ${outerScript}\n;${innerScript} })();`,
      `return typeof ${step} === "function" ? ${step} : undefined;`,
    );
    const recordLog = (/** @type {unknown[]} */ ...values) => monitor.recordLog(values);
    const consoleStub = { ...console, ...Object.fromEntries(CONSOLE_METHODS.map((name) => [name, recordLog])) };
    // An undeclared variable becomes a global, which must not leak into the next program.
    for (const name of Object.keys(globalThis))
      if (!PREEXISTING_GLOBALS.has(name)) Reflect.deleteProperty(globalThis, name);
    const evaluateProgram = () => new Function("noughtsMonitor", "console", script)(monitor, consoleStub);
    const { value, termination, logs } = monitor.runMonitored(evaluateProgram, this.getLimits(9, "full"));
    [this.termination, this.logs, this.totalWork] = [termination, logs, monitor.totalWork];
    if (typeof value === "function") [this.entryFunction, this.requiredParameterCount] = [value, value.length];
    else this.termination ??= this.describeMissingFunction(getDeclaredNames(trees[trees.length - 1]));
  }

  /** @param {Node} tree @param {StepCode} code @param {string[]} localizedNames */
  instrumentCode(tree, { step, text }, localizedNames) {
    const { locations, functions } = this.monitor;
    const writes = findSharedWrites(tree).filter(({ owner }) => owner);
    this.sharedWrites.push(...writes.map((write) => ({ ...write, step })));
    this.usesRandom ||= getDescendants(tree, () => false).some(({ name }) => name === "random");
    /** @type {import("./instrument.js").Registry} */
    const registry = {
      addLocation: (line) => locations.push({ step, line }) - 1,
      addFunction: (name, parameters) =>
        functions.push({ ...this.describeFunction(name, parameters), isRecursive: false, callCount: 0 }) - 1,
    };
    const getExtraLocals = (/** @type {Node} */ node) =>
      localizedNames.filter((local) => writes.some(({ name, owner }) => name === local && owner === node));
    return instrumentStep(tree, text, registry, getExtraLocals);
  }

  /** @override */
  get isPure() {
    return this.sharedWrites.length === 0 && !this.usesRandom;
  }

  /** @override @type {Program["setStub"]} */
  setStub(stub) {
    this.monitor.stub = stub;
  }

  /** @override @type {Program["execute"]} */
  execute([cells, ...args], limits) {
    const [{ entryFunction, monitor }, board] = [this, [.../** @type {string[]} */ (cells)]];
    const outcome = monitor.runMonitored(() => entryFunction(board, ...args), limits);
    this.totalWork = monitor.totalWork;
    return Object.assign(outcome, { board });
  }

  /** @override @type {Program["findLintWarning"]} */
  findLintWarning(isTie) {
    const warning = findLintWarning(this.syntaxTrees[this.syntaxTrees.length - 1], isTie);
    return warning && { text: warning.text, location: { step: this.step, line: warning.line } };
  }

  /** Detects `const score = score(…)`. @override @type {Program["findShadowingVariable"]} */
  findShadowingVariable({ text, location }) {
    const name = String(text.args?.name);
    const isFunctionName = this.monitor.functions.some((callee) => callee.name === name);
    const tree = this.syntaxTrees[this.stepCodes.findIndex(({ step }) => step === location?.step)];
    const declarator =
      /^crash\.(early|no-function)$/.test(text.key) && isFunctionName && findLocalDeclaration(tree, name);
    if (!declarator || !location) return undefined;
    return { text: createMessage("slip.hidden", { name }), location: { ...location, line: declarator.loc.start.line } };
  }

  /** Suspects each shared variable, and then all of them. @override @type {Program["listSuspectedBugs"]} */
  listSuspectedBugs() {
    const writes = this.sharedWrites.filter(({ isDirectAssignment }) => isDirectAssignment);
    const allNames = [...new Set(writes.map(({ name }) => name))].slice(-MAX_SHARED_VARIABLE_COUNT);
    return [...allNames.map((name) => [name]), ...(allNames.length > 1 ? [allNames] : [])].map((names) => {
      const faultyWrites = writes.filter(({ name }) => names.includes(name));
      const { step, line, name } = faultyWrites.find((write) => write.step === this.step) ?? faultyWrites[0];
      return {
        text:
          names.length === 1
            ? createMessage("slip.shared", { name })
            : createMessage("slip.all-shared", { names: names.join(", ") }),
        location: { step, line },
        loadFixedProgram: () => new JavaScriptProgram(this.stepCodes, names),
      };
    });
  }
}
