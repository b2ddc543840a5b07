// The judge's adapter for Python. It converts the JSON of `noughts_program.py` to the judge's types.

import { createMessage, truncateText } from "../judge/format.js";
import { Program, progress } from "../judge/program.js";
import { describeCrash, describeSyntaxError } from "./errors.js";
import { NOTATION, OpaqueValue } from "./notation.js";

/** @typedef {import("../judge/types").Limits} Limits */
/** @typedef {import("../judge/types").SourceLocation} SourceLocation */
/** @typedef {import("../judge/types").StepCode} StepCode */

const STEP_COUNT = Object.keys(NOTATION.functionNames).length;
/** With the result cache, these let top-level code search the empty board. */
const LOADING_LIMITS = { maxIterationCount: 50_000, maxWork: 3_000_000 };
const PARAMETER_NAMES = {
  finalScore: ["cells"],
  score: ["cells", "turn"],
  computerMove: ["cells"],
  alphaBeta: ["cells", "turn", "alpha", "beta"],
};

/** @param {{pyimport: (name: string) => any}} pyodide With this directory's modules on its path. */
export function createPythonLanguage(pyodide) {
  const createInstance = pyodide.pyimport("noughts_program").Program;
  const functionNamesJson = JSON.stringify(Object.values(NOTATION.functionNames));
  const reportProgress = () => progress.report();
  /** @type {import("../judge/types").Language} */
  const language = {
    notation: NOTATION,
    // The call depth leaves room for the monitor's frames within the interpreter's recursion limit.
    limits: { baseWork: 100_000, maxCallDepth: 40, maxRepairWork: 3_000_000 },
    maxUncachedEmptyCells: { pure: 2, impure: 3 },
    mutationRules: {
      commentPattern: /#.*|"""[\s\S]*?"""|'''[\s\S]*?'''/,
      tokenGroups: ["== !=", "= ==", "and or", "True False", "None 0", "any all", "if elif"],
      negation: "not",
      isIndentationSignificant: true,
    },
    loadProgram: (stepCodes) =>
      new PythonProgram(language, stepCodes, createInstance(functionNamesJson, reportProgress)),
  };
  return language;
}

/** @param {any} encoded The result of `encode_value`. @returns {unknown} */
function decodeValue(encoded) {
  if (typeof encoded !== "object" || encoded === null) return encoded;
  if (Array.isArray(encoded)) return encoded.map(decodeValue);
  if (encoded.tuple) return Object.assign(encoded.tuple.map(decodeValue), { isTuple: true });
  return encoded.number ? Number(encoded.number) : new OpaqueValue(encoded.repr);
}

/** Returns the arguments of `Monitor.start_run`. @param {Limits} limits */
const encodeLimits = ({ maxIterationCount, maxWork, maxCallDepth, maxRecordCount, mode }) => [
  maxIterationCount,
  maxWork,
  maxCallDepth,
  maxRecordCount,
  mode,
];

/** @param {string} output @param {Limits} limits */
function splitOutput(output, { maxLogCount }) {
  const lines = output === "" ? [] : output.replace(/\n$/, "").split("\n");
  return [...lines.slice(0, maxLogCount).map(truncateText), ...(lines.length > maxLogCount ? ["…"] : [])];
}

class PythonProgram extends Program {
  /** Equal locations are one object, as the judge compares them by identity. @type {Map<number, SourceLocation>} */
  locations = new Map();

  /**
   * @param {import("../judge/types").Language} language @param {StepCode[]} stepCodes
   * @param {any} instance A new `noughts_program.Program`.
   */
  constructor(language, stepCodes, instance) {
    super(language, stepCodes);
    this.instance = instance;
    this.executeRequest = instance.execute;
    const limits = { ...this.getLimits(0, "cached"), ...LOADING_LIMITS };
    let outcome;
    for (const { text } of stepCodes) {
      outcome = JSON.parse(instance.load_step(JSON.stringify([text, encodeLimits(limits)])));
      [this.logs, this.totalWork] = [splitOutput(outcome.output ?? "", limits), outcome.totalWork ?? 0];
      this.termination = this.decodeTermination(outcome.termination, limits);
      if (this.termination) return;
    }
    this.usesRandom = stepCodes.some(({ text }) => /^[^#\n]*\b(import|from) .*\brandom\b/m.test(text));
    this.termination = outcome.signature
      ? this.checkSignature(outcome.signature)
      : this.describeMissingFunction(outcome.names);
  }

  /** @override */
  get isPure() {
    return !this.usesRandom && !this.instance.has_shared_state();
  }

  /** @param {[number, number]} signature The minimum and maximum number of arguments of the step's function. */
  checkSignature([requiredCount, maxCount]) {
    const { step, functionName: name, stepCodes } = this;
    const parameters = PARAMETER_NAMES[step];
    this.requiredParameterCount = requiredCount;
    // A search may also take a depth.
    const depthCount = Number(parameters.length > 1);
    if (maxCount >= parameters.length && requiredCount <= parameters.length + depthCount) return undefined;
    const lines = stepCodes[stepCodes.length - 1].text.split("\n");
    const line = lines.findLastIndex((source) => new RegExp(`^(def +)?${name}\\b`).test(source)) + 1;
    const text = createMessage("load.parameters", { name, parameters: parameters.join(", ") });
    return { text, location: line > 0 ? { step, line } : undefined };
  }

  /** @param {number | null} encoded The result of `encode_location`. */
  decodeLocation(encoded) {
    if (!encoded) return undefined;
    const { step, text } = this.stepCodes[encoded % STEP_COUNT];
    // A syntax error may be reported after the last line.
    const createLocation = () => ({
      step,
      line: Math.min(Math.floor(encoded / STEP_COUNT), text.trimEnd().split("\n").length),
    });
    const location = this.locations.get(encoded) ?? createLocation();
    this.locations.set(encoded, location);
    return location;
  }

  /** @param {Record<number, number> | null} encoded @returns {SourceLocation[] | undefined} */
  decodeWriteLocations(encoded) {
    if (!encoded) return undefined;
    const entries = Object.entries(encoded).map(([cell, location]) => [cell, this.decodeLocation(location)]);
    return Object.assign([], Object.fromEntries(entries));
  }

  /** @param {any} encoded @param {Limits} limits @returns {import("../judge/types").Termination | undefined} */
  decodeTermination(encoded, { maxCallDepth }) {
    if (!encoded) return undefined;
    const { limit, name = "", count = maxCallDepth, error, syntaxError } = encoded;
    const location = this.decodeLocation(encoded.location);
    if (error) return { text: describeCrash(error), location, error };
    if (syntaxError) {
      const sourceLine = this.attachSourceLine(location)?.source ?? "";
      return { text: describeSyntaxError(syntaxError, sourceLine), location, error: syntaxError };
    }
    return { text: createMessage(`stop.${limit}`, { name, count }), location };
  }

  /** @param {any} encoded The result of `encode_record`. @returns {import("../judge/types").CallRecord} */
  decodeRecord([
    [name, parameters, isRecursive],
    args,
    callSite,
    writes,
    loopLocation,
    isPartial,
    children,
    completion,
  ]) {
    return {
      callee: { ...this.describeFunction(name, parameters ?? undefined), isRecursive },
      args: args.map(decodeValue),
      callSite: this.decodeLocation(callSite),
      children: children.map((/** @type {unknown} */ child) => this.decodeRecord(child)),
      isPartial,
      writeLocations: this.decodeWriteLocations(writes),
      loopLocation: this.decodeLocation(loopLocation),
      completion: completion ? this.decodeCompletion(completion) : undefined,
    };
  }

  /** @param {any} encoded The result of `encode_completion`. */
  decodeCompletion([value, board, writes, location, hasReturn, variableName, assignmentLocation]) {
    const originLocation = this.decodeLocation(assignmentLocation);
    return {
      value: decodeValue(value),
      board: decodeValue(board),
      writeLocations: this.decodeWriteLocations(writes),
      location: this.decodeLocation(location),
      hasReturn,
      origin: originLocation && { name: variableName, location: originLocation },
    };
  }

  /** @override @type {Program["setStub"]} */
  setStub({ name, getResult }) {
    this.instance.set_stub(name, (/** @type {string} */ argsJson) => {
      const result = getResult(JSON.parse(argsJson).map(decodeValue));
      return JSON.stringify(result === undefined ? [] : [result]);
    });
  }

  /** @override @type {Program["execute"]} */
  execute(args, limits) {
    const outcome = JSON.parse(this.executeRequest(JSON.stringify([args, encodeLimits(limits)])));
    this.totalWork = outcome.totalWork;
    return {
      value: decodeValue(outcome.value),
      board: decodeValue(outcome.board),
      termination: this.decodeTermination(outcome.termination, limits),
      logs: splitOutput(outcome.output, limits),
      recursiveCallCount: outcome.recursiveCallCount,
      getRecords: () =>
        JSON.parse(this.instance.get_records()).map((/** @type {unknown} */ record) => this.decodeRecord(record)),
    };
  }

  /**
   * Returns the warnings about one step's code. Those whose key starts with "slip." need confirmation.
   * @param {number} stepIndex
   * @returns {{text: import("../judge/types").Message, location: SourceLocation, fixedText: string | null}[]}
   */
  listWarnings(stepIndex = this.stepCodes.length - 1) {
    const { step } = this.stepCodes[stepIndex];
    /** @type {{text: import("../judge/types").Message, line: number, fixedText: string | null}[]} */
    const warnings = JSON.parse(this.instance.find_warnings(stepIndex));
    return warnings.map(({ line, ...warning }) => ({ ...warning, location: { step, line } }));
  }

  /** @override @type {Program["findLintWarning"]} */
  findLintWarning(isTie) {
    return this.listWarnings().find(
      ({ text: { key } }) => key.startsWith("pitfall.") && (isTie || key !== "pitfall.zero"),
    );
  }

  /** Detects `score = score(…)` and `max = max(…)`. @override @type {Program["findShadowingVariable"]} */
  findShadowingVariable({ text, location }) {
    const sourceLine = this.attachSourceLine(location)?.source ?? "";
    const isCause = (/** @type {unknown} */ name) =>
      text.key === "crash.early"
        ? name === text.args?.name
        : text.key === "crash.not-callable" && sourceLine.includes(`${name}(`);
    const warnings = location ? this.listWarnings(this.stepCodes.findIndex(({ step }) => step === location.step)) : [];
    return warnings.find((warning) => warning.text.key === "slip.hidden" && isCause(warning.text.args?.name));
  }

  /** @override @type {Program["listSuspectedBugs"]} */
  listSuspectedBugs() {
    return this.listWarnings().flatMap(({ text, location, fixedText }) =>
      fixedText ? [{ text, location, loadFixedProgram: () => this.loadEdited(location.step, fixedText) }] : [],
    );
  }
}
