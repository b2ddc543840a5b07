// Evaluates a game's scripts and modules. Each is compiled once, and evaluated again for every game.
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import vm from "node:vm";
import { parse } from "../../../third_party/browser/acorn.js";
import { transform } from "../../../third_party/node/sucrase.js";
import { EditBuffer, parseProgram } from "../calls/instrument.js";
import { patchSource } from "../calls/patch.js";
import { createImportMeta } from "../node/runtime.js";
import { globalScope } from "./globals.js";
import { addClosureProbes } from "./probes.js";
import { removeRandomIdentifiers } from "./random.js";
import { findUpwards, resolveInstalledModule } from "./resolve.js";
import { addSearchHooks } from "./search-hooks.js";
import { instrumentForTracing, isTracing } from "./tracing.js";

/** @typedef {{name: string, text: string, repaired_text?: string | null, line?: number}} Source */

const { Map: NativeMap } = globalThis;
const SUCRASE_OPTIONS = { disableESTransforms: true, production: true };
/** Matches a CDN's module URL, and captures the package name and subpath. */
const CDN_PACKAGE_URL = /^https:\/\/[^/]+\/(?:npm\/)?([\w-]+)(?:@[^/?]*)?(\/client)?/;
/** The exports of a CSS module: each class name maps to itself. */
const CSS_MODULE_STUB = new Proxy({}, { get: (_, name) => (name === "__esModule" ? false : name) });
const siteDirectory = process.cwd();
const { getBuiltinModule } = process;
/** @type {Map<string, any>} */
const cache = new NativeMap();

/** @template T @param {string} key @param {() => T} computeValue @returns {T} */
export function getOrCompute(key, computeValue) {
  if (!cache.has(key)) cache.set(key, computeValue());
  return cache.get(key);
}

/** The candidate fix that applies to every file. @type {import("../calls/patch.js").Hunk[]} */
let activeHunks = [];
let activeInput = "";

/** @template {Source} T @param {T} source */
export const applyActivePatch = (source) => patchSource(source, activeHunks, path.resolve);

/** Selects the candidate fix in the first step's `input`, and discards the code of any other. @param {string} input */
export function selectPatch(input) {
  if (input === activeInput) return;
  activeInput = input;
  activeHunks = input ? JSON.parse(input.split("\x01")[1]).hunks : [];
  for (const key of cache.keys()) if (/^(text|script|module|async imports|page) /.test(key)) cache.delete(key);
}

/** Returns the cached text of the file `name`, or null if it does not exist. @param {string} name */
export function readTextFile(name) {
  return getOrCompute(`text ${name}`, () => {
    const isFile = statSync(name, { throwIfNoEntry: false })?.isFile();
    return isFile ? applyActivePatch({ name, text: readFileSync(name, "utf8").replace(/^\ufeff/, "") }).text : null;
  });
}

/** @param {Source} source */
export const isModule = ({ name, text }) =>
  /\.([mc]js|[jt]sx|[mc]?ts)$/.test(name) ||
  /^\s*(import\s*[\w{*"']|export\s)|\brequire\s*\(|\bimport\.meta\b/m.test(text);

/**
 * Compiles `text`. On failure, retries with JSX transpiled, or with the typographic characters of web pages repaired.
 * @template T
 * @param {Source} source
 * @param {(text: string) => T} compile
 */
function compileWithRepair({ text, repaired_text: repairedText }, compile) {
  try {
    return compile(text);
  } catch {
    return compile(transpileJsx(text) ?? repairedText ?? text);
  }
}

/** @param {string} text */
function transpileJsx(text) {
  try {
    const { code } = transform(text, { transforms: ["jsx"], ...SUCRASE_OPTIONS });
    return code === text ? undefined : code;
  } catch {
    return undefined;
  }
}

/**
 * Instruments `code` for tracing or for snapshots. All of a game's code passes through this function.
 * @param {string} code
 * @param {vm.ScriptOptions} options
 */
function instrumentCode(code, options) {
  // Compiling first reports a syntax error in V8's wording, as the author's browser does.
  new vm.Script(code, options);
  if (options.filename?.includes("node_modules")) return isTracing ? code : addClosureProbes(code);
  return isTracing
    ? instrumentForTracing(code, options)
    : addClosureProbes(addSearchHooks(removeRandomIdentifiers(code)));
}

/**
 * Converts top-level `let`, `const` and `class` to `var`, so that the script can be evaluated repeatedly.
 * @param {string} text
 */
function convertLexicalToVar(text) {
  /** @type {string[]} */
  const names = [];
  const edits = new EditBuffer(text);
  for (const node of parse(text, { ecmaVersion: "latest" }).body) {
    if (node.type === "ClassDeclaration") edits.wrap(node, `var ${node.id.name} = `, ";");
    if (node.type !== "VariableDeclaration") continue;
    edits.replace(node.start, node.start + node.kind.length, "var");
    names.push(...node.declarations.map((/** @type {any} */ declarator) => declarator.id.name));
  }
  return { text: edits.toString(), names };
}

/**
 * Returns a compiled classic script and the names of its top-level variables.
 * @param {Source} source
 * @returns {{script: vm.Script, names: string[]}}
 */
export function compileScript(source) {
  return getOrCompute(`script ${source.name} ${source.line}`, () =>
    compileWithRepair(source, (sourceText) => {
      const options = { filename: path.resolve(source.name), lineOffset: source.line ?? 0 };
      const { text, names } = convertLexicalToVar(instrumentCode(sourceText, options));
      return { script: new vm.Script(text, options), names };
    }),
  );
}

/** Sucrase exports only the first variable of `export const a = 1, b = 2`, so each gets its own statement. @param {string} code */
function splitExportedDeclarations(code) {
  const edits = new EditBuffer(code);
  for (const { type, declaration } of parseProgram(code).body) {
    const declarators = (type === "ExportNamedDeclaration" && declaration?.declarations) || [];
    for (let index = 1; index < declarators.length; index++) {
      edits.replace(declarators[index - 1].end, declarators[index].start, `; export ${declaration.kind} `);
    }
  }
  return String(edits);
}

/** Converts a module to CommonJS, preserving line numbers. @param {string} text @param {string} filename */
function toCommonJs(text, filename) {
  const isTypeScript = /\.([cm]?ts|tsx)$/.test(filename);
  const code = text.replace(/^#!.*/, "").replaceAll("import.meta", "noughtsImportMeta");
  if (!isTypeScript && !/^\s*(import\b(?!\s*\()|export\b)/m.test(code)) {
    return code.replace(/(?<![\w$.])import(?=\s*\()/g, "noughtsImport");
  }
  const transforms = [...(isTypeScript ? ["typescript"] : []), ...(/\.[cm]?ts$/.test(filename) ? [] : ["jsx"])];
  // The result of `createRequire` must not shadow the `require` that the imports are compiled to.
  const declaresRequire = /\b(const|let|var)\s+require\b/.test(code);
  const renamedCode = declaresRequire ? code.replace(/(?<![\w$.])require\b/g, "noughtsRequire") : code;
  const javascript = transform(renamedCode, { transforms, ...SUCRASE_OPTIONS }).code;
  const splitCode = splitExportedDeclarations(javascript);
  if (splitCode !== javascript) return transform(splitCode, { transforms: ["imports"], ...SUCRASE_OPTIONS }).code;
  // In one pass, the imports get TypeScript's rules for interoperation with CommonJS.
  return transform(renamedCode, { transforms: ["imports", ...transforms], ...SUCRASE_OPTIONS }).code;
}

/**
 * @param {Source} source @param {boolean} isAsync Whether the module may use top-level `await`.
 * @returns {{evaluate: Function, specifiers: string[]}}
 */
function compileModule(source, isAsync) {
  const filename = path.resolve(source.name);
  return getOrCompute(`module ${filename} ${source.line} ${isAsync}`, () =>
    compileWithRepair(source, (text) => {
      const code = toCommonJs(text, filename);
      // The inner function lets a module declare these names itself.
      const wrappedCode = `(exports, require, module, __filename, __dirname, noughtsImportMeta, noughtsImport) => (${isAsync ? "async " : ""}function () {${code}\n}).call(exports)`;
      const options = { filename, lineOffset: source.line ?? 0 };
      const imports = code.matchAll(/\b(?:require|noughtsImport)\(["']([^"']+)/g);
      const specifiers = Array.from(imports, ([, specifier]) => specifier);
      return { evaluate: vm.runInThisContext(instrumentCode(wrappedCode, options), options), specifiers };
    }),
  );
}

/** The absolute path that `specifier` names in the file `importer`. @param {string} specifier @param {string} importer */
function resolvePath(specifier, importer) {
  if (specifier.startsWith("file:")) return fileURLToPath(specifier);
  const isFromSiteRoot = specifier.startsWith("/") && !specifier.startsWith(siteDirectory);
  return isFromSiteRoot ? siteDirectory + specifier : path.resolve(path.dirname(importer), specifier);
}

/** The program's own module that `specifier` names. @param {string} specifier @param {string} importer */
function findSource(specifier, importer) {
  // Project templates define `@/` as an alias of `src/`.
  const aliasedPath = specifier.startsWith("@/") && findUpwards("src", importer)?.concat(specifier.slice(1));
  if (aliasedPath) return readModule(aliasedPath);
  return /^([./]|file:)/.test(specifier) ? readModule(resolvePath(specifier, importer)) : undefined;
}

/**
 * The module in `node_modules` or `src` that a bundler would find for `specifier`.
 * @param {string} specifier @param {string} importer
 */
function findBundledSource(specifier, importer) {
  if (/^[./]/.test(specifier)) return undefined;
  const basePath = getOrCompute(
    `path ${specifier} ${importer}`,
    () => resolveInstalledModule(specifier, importer) ?? findUpwards("src", importer)?.concat("/", specifier),
  );
  return basePath ? readModule(path.normalize(basePath)) : undefined;
}

/** Reads the module at `basePath`, which may lack its extension. @param {string} basePath @returns {Source | undefined} */
function readModule(basePath) {
  if (basePath.endsWith(".json")) return undefined;
  const suffixes = ["", "/index"].flatMap((stem) =>
    ["js", "jsx", "ts", "tsx"].map((extension) => `${stem}.${extension}`),
  );
  const paths = [basePath, ...suffixes.map((suffix) => basePath + suffix), basePath.replace(/js$/, "ts")];
  const name = paths.find((candidate) => readTextFile(candidate) !== null);
  return name ? { name: path.normalize(name), text: readTextFile(name) ?? "" } : undefined;
}

/** Whether `source` compiles. @param {Source} source @param {boolean} isAsync */
function canCompile(source, isAsync) {
  try {
    return Boolean(compileModule(source, isAsync));
  } catch {
    return false;
  }
}

/**
 * The transitive imports of `source` that use top-level `await`, in evaluation order.
 * @param {Source} source @param {boolean} isAsync @param {string[]} visitedPaths @returns {Source[]}
 */
function findAsyncImports(source, isAsync, visitedPaths) {
  return compileModule(source, isAsync).specifiers.flatMap((specifier) => {
    const imported = findSource(specifier, path.resolve(source.name));
    if (!imported || !/\.[cm]?[jt]sx?$/.test(imported.name) || visitedPaths.includes(imported.name)) return [];
    visitedPaths.push(imported.name);
    if (canCompile(imported, false)) return findAsyncImports(imported, false, visitedPaths);
    return canCompile(imported, true) ? [...findAsyncImports(imported, true, visitedPaths), imported] : [];
  });
}

/** Returns the exports of the image `name`: its URL, and a component that shows it. @param {string} name */
function createSvgModule(name) {
  const ReactComponent = (/** @type {object} */ props) =>
    globalScope.React.createElement("img", { ...props, src: name });
  return { __esModule: true, default: name.endsWith("?react") ? ReactComponent : name, ReactComponent };
}

/** The modules that one run has evaluated. */
export class ModuleRegistry {
  /** @type {Map<string, {exports: unknown}>} */
  modulesByPath = new NativeMap();
  /** @type {unknown} */
  main;

  /**
   * Whether installed packages are evaluated in each run, like the game's own modules. A page needs that, since its
   * packages must share its React, and may store its state.
   */
  isBundled = false;

  /** Receives imported style sheets, in a page. @type {((css: string) => void) | undefined} */
  addStyles;

  /** @param {Record<string, unknown>} moduleStubs @param {(name: string) => (() => unknown) | undefined} findPackage */
  constructor(moduleStubs, findPackage) {
    this.moduleStubs = moduleStubs;
    this.findPackage = findPackage;
  }

  /** Evaluates an entry module, after those of its imports that use top-level `await`. @param {Source} source */
  runEntry(source) {
    const filename = path.resolve(source.name);
    const asyncImports = getOrCompute(`async imports ${filename} ${source.line}`, () =>
      findAsyncImports(source, true, [filename]),
    );
    const module = { exports: {} };
    this.main ??= module;
    if (asyncImports.length === 0) return this.evaluateModule(source, module, true);
    return (async () => {
      for (const imported of asyncImports) {
        if (!this.modulesByPath.has(imported.name)) await this.evaluateModule(imported, { exports: {} }, true);
      }
      await this.evaluateModule(source, module, true);
    })();
  }

  /** Returns a promise if `isAsync`. @param {Source} source @param {{exports: unknown}} module @param {boolean} isAsync */
  evaluateModule(source, module, isAsync) {
    const filename = path.resolve(source.name);
    this.modulesByPath.set(filename, module);
    const isMain = module === this.main;
    const importMeta = getOrCompute(`meta ${filename} ${isMain}`, () => createImportMeta(filename, isMain));
    const require = this.createRequire(filename);
    const importModule = async (/** @type {string} */ specifier) => {
      const exports = require(specifier);
      return exports?.__esModule ? exports : { ...exports, default: exports };
    };
    const { evaluate } = compileModule(source, isAsync);
    return evaluate(module.exports, require, module, filename, importMeta.dirname, importMeta, importModule);
  }

  /** @param {string} importer An absolute path. */
  createRequire(importer) {
    const resolve = (/** @type {string} */ specifier) => createRequire(importer).resolve(specifier);
    const require = (/** @type {string} */ specifier) => this.require(String(specifier), importer);
    return Object.assign(require, { main: this.main, resolve });
  }

  /** Returns a built-in module of Node.js, or its stub. @param {string} specifier */
  getBuiltin(specifier) {
    const name = specifier.replace(/^node:/, "");
    if (name !== "module") return this.moduleStubs[name] ?? getBuiltinModule(specifier);
    const createOwnRequire = (/** @type {string | URL} */ location) =>
      this.createRequire(resolvePath(String(location), siteDirectory));
    return { ...getBuiltinModule("module"), createRequire: createOwnRequire };
  }

  /** @param {string} name @param {string} importer @returns {any} */
  require(name, importer) {
    const moduleStub = this.moduleStubs[name.replace(/^node:/, "")];
    if (moduleStub) return moduleStub;
    if (/^(node:)?module$/.test(name)) return this.getBuiltin(name);
    const loadPackage = !/^[./]/.test(name) && this.findPackage(CDN_PACKAGE_URL.exec(name)?.slice(1).join("") ?? name);
    if (loadPackage) return loadPackage();
    if (/\.svg(\?react)?$/.test(name) && this.isBundled) return createSvgModule(name);
    if (/\.(png|svg|jpe?g|gif|webp|avif|ico|mp3|m4a|wav|ogg|mp4|ttf|otf|woff2?)$/.test(name)) return name;
    if (/\.(s?css|sass|less)$/.test(name)) {
      if (name.endsWith(".css")) this.addStyles?.(readTextFile(resolvePath(name, importer)) ?? "");
      return CSS_MODULE_STUB;
    }
    const source = findSource(name, importer) ?? (this.isBundled ? findBundledSource(name, importer) : undefined);
    if (!source) return createRequire(importer)(name);
    const cached = this.modulesByPath.get(source.name);
    if (cached) return cached.exports;
    const module = { exports: {}, parent: this.modulesByPath.get(importer) };
    this.evaluateModule(source, module, false);
    return module.exports;
  }
}
