// Evaluates a learner's files and their local imports, to obtain their definitions.

import { createStub, defineGlobal, getPackageStub, UNIVERSAL_STUB, waitForInput } from "./environment-stubs.js";
import { Interruption } from "./tracer.js";
import { transformFile } from "./transform.js";

/** @typedef {import("../../../web/js/types").Source} Source */
/** @typedef {import("../../../web/js/types").Failure} Failure */
/** @typedef {ReturnType<typeof transformFile> & {name: string}} CompiledFile */
/**
 * @typedef {object} Host
 * @property {(source: string) => any} evaluateScript Evaluates a script in the global scope.
 * @property {() => number} getCpuSeconds Returns CPU time in seconds, or an estimate of it.
 * @property {(specifier: string, importer: string) => unknown} [require] Loads an installed package or a JSON file.
 * @property {(file: string) => {filename: string, dirname: string}} [createImportMeta]
 * @property {(specifier: string, importer: string) => Source | undefined} [findLocalModule] Resolves a relative import.
 * @property {(text: string, file: string) => string} [transpile] Compiles TypeScript and JSX, preserving line numbers.
 */

const MAX_UNKNOWN_GLOBALS = 30;
/** An initializer may build a lookup table, so its timeout is this multiple of a statement's. */
const INITIALIZER_TIMEOUT_FACTOR = 6;
/** A promise that is pending after this many microtasks waits for input or for the network. */
const MAX_AWAIT_MICROTASKS = 1000;

/** @param {unknown} error @returns {never} */
function throwError(error) {
  throw error;
}

export class Loader {
  /**
   * For each compiled script, its source files and their first line numbers.
   * @type {{name: string, startLine: number}[][]}
   */
  scriptLayouts = [];
  /** @type {Map<string, CompiledFile>} */ files = new Map();
  /** @type {Map<string, {exports: any, evaluation?: unknown}>} */ modules = new Map();
  /** @type {string[]} */ missingPackages = [];
  /** @type {Failure | undefined} */ firstFailure;
  isRepaired = false;
  isLoading = true;
  hasNewGlobals = false;

  /** @param {Host} host @param {import("./tracer.js").Tracer} tracer @param {number} statementTimeoutSeconds @param {Function[]} timers */
  constructor(host, tracer, statementTimeoutSeconds, timers) {
    this.timers = timers;
    this.host = host;
    this.tracer = tracer;
    this.statementTimeoutSeconds = statementTimeoutSeconds;
    defineGlobal("noughtsTry", (/** @type {(() => unknown) | undefined} */ callback) => this.runGuarded(callback));
    const runInitializer = (/** @type {() => unknown} */ callback) =>
      this.runGuarded(callback, INITIALIZER_TIMEOUT_FACTOR * statementTimeoutSeconds);
    defineGlobal("noughtsInitialize", runInitializer);
    defineGlobal("noughtsInitializeAsync", (/** @type {() => Promise<unknown>} */ callback) =>
      /** @type {Promise<unknown>} */ (runInitializer(callback)).catch((error) =>
        this.runGuarded(() => throwError(error)),
      ),
    );
    defineGlobal("noughtsAwait", (/** @type {unknown} */ promise) => this.awaitBounded(promise));
  }

  /** Awaits `promise` and fires the timers that it needs. Throws if it stays pending. @param {unknown} promise */
  async awaitBounded(promise) {
    let isSettled = false;
    const markSettled = () => {
      isSettled = true;
    };
    Promise.resolve(promise).then(markSettled, markSettled);
    for (let microtaskCount = 0; microtaskCount < MAX_AWAIT_MICROTASKS && !isSettled; microtaskCount++)
      await void this.timers.shift()?.();
    return isSettled ? promise : waitForInput();
  }

  /**
   * Runs top-level code with a timeout. On an error it records the failure, stubs any undefined global, and returns
   * the stub.
   * @param {() => unknown} [callback]
   */
  runGuarded(callback, timeoutSeconds = this.statementTimeoutSeconds) {
    this.tracer.setTimeLimit(timeoutSeconds);
    try {
      return callback?.();
    } catch (error) {
      const undefinedName = /^ReferenceError: ([\w$]+) is not defined/.exec(String(error))?.[1];
      if (undefinedName) defineGlobal(undefinedName, UNIVERSAL_STUB);
      this.hasNewGlobals ||= Boolean(undefinedName);
      this.firstFailure ??= this.describeFailure(error);
      return UNIVERSAL_STUB;
    }
  }

  /**
   * Runs a setup function, and repeats it for as long as it fails on an undefined global that its page would define.
   * @param {() => unknown} callback
   */
  retryWithStubs(callback) {
    const { firstFailure } = this;
    for (let attemptCount = 1; ; attemptCount++) {
      Object.assign(this, { hasNewGlobals: false, firstFailure });
      const result = this.runGuarded(callback);
      if (!this.hasNewGlobals || attemptCount === MAX_UNKNOWN_GLOBALS) return result;
    }
  }

  /**
   * Transforms the first version of the source that parses: original, transpiled or repaired. Throws a SyntaxError if
   * none does.
   * @param {Source} source
   * @returns {CompiledFile}
   */
  compileFile({ name, text, repaired_text: repairedText }) {
    const cachedFile = this.files.get(name);
    if (cachedFile) return cachedFile;
    const transpileText = () => this.host.transpile?.(text, name) ?? text;
    const isTypeScript = /\.[cm]?tsx?$/i.test(name);
    const textProviders = [...(isTypeScript ? [] : [() => text]), transpileText, () => repairedText ?? text];
    let firstError;
    for (const getText of textProviders) {
      try {
        const compiledFile = { name, ...transformFile(getText(), name) };
        this.files.set(name, compiledFile);
        this.isRepaired ||= getText === textProviders.at(-1) && Boolean(repairedText);
        return compiledFile;
      } catch (error) {
        firstError ??= error;
      }
    }
    const { message, loc } = /** @type {{message: string, loc?: {line: number}}} */ (firstError);
    const failure = { message: `SyntaxError: ${message.replace(/ \(\d+:\d+\)$/, "")}`, file: name, line: loc?.line };
    throw Object.assign(new SyntaxError(message), { failure });
  }

  /**
   * Evaluates `files` in one shared scope, like a page's scripts, and returns their module record.
   * @param {CompiledFile[]} files
   */
  evaluateFiles(files) {
    let startLine = 1;
    const fileOffsets = files.map(({ name, code }) => {
      const fileOffset = { name, startLine };
      startLine += code.split("\n").length;
      return fileOffset;
    });
    const body = (files.length > 1 ? ";" : "") + files.map(({ code }) => code).join("\n;");
    const modifier = files.some(({ isAsync }) => isAsync) ? "async " : "";
    const script = `(function (module, exports, require, noughtsRequire, noughtsImport, noughtsImportMeta, __filename, __dirname) { return ${modifier}function () { ${body}\n} })`;
    const createEvaluator = this.host.evaluateScript(
      `${script}\n//# sourceURL=noughts-bot-${this.scriptLayouts.push(fileOffsets) - 1}.js`,
    );
    /** @type {{exports: any, evaluation?: unknown}} */
    const module = { exports: {} };
    this.modules.set(files[0].name, module);
    const require = (/** @type {string} */ specifier) => this.require(specifier, files[0].name);
    const importModule = async (/** @type {string} */ specifier) => {
      const exports = require(specifier);
      await this.modules.get(this.host.findLocalModule?.(specifier, files[0].name)?.name ?? "")?.evaluation;
      return exports.default === undefined ? { ...exports, default: exports } : exports;
    };
    const importMeta = this.host.createImportMeta?.(files[0].name) ?? { filename: files[0].name, dirname: "." };
    const evaluateBody = createEvaluator(
      module,
      module.exports,
      require,
      require,
      importModule,
      importMeta,
      importMeta.filename,
      importMeta.dirname,
    );
    const startModule = () => this.runGuarded(() => evaluateBody.call(globalThis));
    const asyncImports = this.findAsyncImports(files[0]).filter(({ name }) => !this.modules.has(name));
    const startAfterImports = async () => {
      for (const file of asyncImports) await (this.modules.get(file.name) ?? this.evaluateFiles([file])).evaluation;
      await startModule();
    };
    const evaluation = asyncImports.length > 0 ? startAfterImports() : startModule();
    if (evaluation instanceof Promise)
      module.evaluation = evaluation.catch((error) => this.runGuarded(() => throwError(error)));
    return module;
  }

  /**
   * The static imports of `file`, direct or transitive, that use top-level `await`, in evaluation order.
   * @param {CompiledFile} file @returns {CompiledFile[]}
   */
  findAsyncImports(file, visitedNames = new Set([file.name])) {
    return file.specifiers.flatMap((specifier) => {
      const source = this.host.findLocalModule?.(specifier, file.name);
      if (!source || visitedNames.has(source.name)) return [];
      visitedNames.add(source.name);
      const imported = this.compileFile(source);
      return [...this.findAsyncImports(imported, visitedNames), ...(imported.isAsync ? [imported] : [])];
    });
  }

  /**
   * Returns the exports of `specifier`. An unavailable package yields a stub that throws if it is called after
   * loading.
   * @param {string} specifier
   * @param {string} importer
   */
  require(specifier, importer) {
    const localModule = this.host.findLocalModule?.(specifier, importer);
    if (localModule)
      return (this.modules.get(localModule.name) ?? this.evaluateFiles([this.compileFile(localModule)])).exports;
    if (/\.(s?css|svg|png|jpe?g|mp3|wav)$/.test(specifier)) return UNIVERSAL_STUB;
    if (/^(node:)?module$/.test(specifier)) {
      return { createRequire: () => (/** @type {string} */ name) => this.require(name, importer) };
    }
    try {
      const packageExports = getPackageStub(specifier) ?? this.host.require?.(specifier, importer);
      if (packageExports) return packageExports;
    } catch {
      // A load error matters only if the search calls the package, which the stub below reports.
    }
    if (!this.missingPackages.includes(specifier)) this.missingPackages.push(specifier);
    return createStub(() => {
      if (!this.isLoading) throw new Interruption("module", specifier);
    });
  }

  /**
   * Evaluates `sources`, and restarts whenever an undefined global had to be stubbed.
   * @param {Source[]} sources
   * @param {Function[]} loadListeners The program's listeners for the page's load event.
   */
  async loadSources(sources, loadListeners) {
    const files = sources.map((source) => this.compileFile(source));
    const scripts = files.filter(({ hasOwnScope }) => !hasOwnScope);
    for (
      let attemptCount = 0;
      attemptCount === 0 || (this.hasNewGlobals && attemptCount < MAX_UNKNOWN_GLOBALS);
      attemptCount++
    ) {
      Object.assign(this, { hasNewGlobals: false, firstFailure: undefined, modules: new Map() });
      if (scripts.length > 0) await this.evaluateFiles(scripts).evaluation;
      for (const file of files)
        if (file.hasOwnScope && !this.modules.has(file.name)) await this.evaluateFiles([file]).evaluation;
      for (const callback of [...loadListeners.splice(0), Reflect.get(globalThis, "onload")])
        this.runGuarded(() => callback?.(UNIVERSAL_STUB));
    }
  }

  /**
   * Converts `error` to the protocol's failure, with its original file and line.
   * @param {any} error
   * @returns {Failure}
   */
  describeFailure(error) {
    if (error?.failure) return { kind: "crash", ...error.failure };
    const kind = error instanceof Interruption ? error.kind : "crash";
    const [, scriptIndex, line] = String(error?.stack).match(/noughts-bot-(\d+)\.js:(\d+)/) ?? [];
    const fileOffset = this.scriptLayouts[Number(scriptIndex)]?.findLast(({ startLine }) => startLine <= Number(line));
    const message = String(kind === "crash" ? error : error.message).slice(0, 300);
    return {
      kind,
      message,
      ...(fileOffset && { file: fileOffset.name, line: Number(line) - fileOffset.startLine + 1 }),
    };
  }
}
