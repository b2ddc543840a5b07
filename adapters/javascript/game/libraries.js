// A page's external scripts. The libraries in `URL_PATTERNS` are bundled, and all others are assumed to be cosmetic.
import { fileURLToPath } from "node:url";
import vm from "node:vm";
import { globalScope, isBuiltIn, UNIVERSAL_STUB } from "./globals.js";
import { patchJQuery } from "./jquery.js";
import { getOrCompute, readTextFile } from "./loader.js";
import { addClosureProbes } from "./probes.js";
import { preserveRandomState } from "./random.js";
import { createJsxRuntime, findReactStubFactory } from "./react-stubs.js";

const URL_PATTERNS = {
  // Before `jquery`, which loads nothing once `jQuery` is defined.
  jquery4: /(^|\/)jquery[-.@/]4\.[\d.]*((\/dist)?\/jquery\.)?(slim\.)?(min\.)?(js)?$|\/jquery@4(\/.*)?$/i,
  jquery: /(^|\/)jquery([-.][\d.]*\d|-latest)?(\.slim)?(\.min)?\.js|\/jquery(@[\d.]+)?$/i,
  underscore: /(^|\/)underscore[^/]*$/,
  angular: /(^|\/)angular(\.min)?\.js/,
  // Versions before 4 are excluded, since functions with the same names behave differently.
  lodash: /^(?!.*lodash(\.js)?[/@][0-3]\.)(.*\/)?lodash[^/]*$/,
  p5: /(^|\/)p5(\.\w+)*\.js|\/p5(@[\d.]+)?$/,
  react: /(^|\/)react(-dom|-with-addons)?(\.\w+)*\.js/,
  vue3: /(^|\/)vue\.global(\.\w+)*\.js|\/vue(@(3[\d.]*|next|latest))?$/,
  vue2: /(^|\/)vue(\.min)?\.js|\/vue@2[\d.]*$/,
};
/** Patterns that detect a library in scripts that have no HTML page. */
const USAGE_PATTERNS = {
  jquery: /\$\(/,
  lodash: /\b_\.\w+\(/,
  angular: /\bangular\.module\(/,
  react: /\bReactDOM\./,
  vue2: /\bnew Vue\(/,
  vue3: /\bVue\.createApp/,
};
/** Library globals whose names do not occur in the library's URL. */
const LIBRARY_GLOBALS = {
  sweetalert: ["swal", "Swal"],
  materialize: ["M"],
  howler: ["Howl"],
  tween: ["TweenMax", "TweenLite", "TimelineMax"],
};
/** A stub for one of these would change the game's behaviour, so it stays undefined. */
const ESSENTIAL_GLOBAL = /^(_|lodash|underscore|React|ReactDOM|Vue|angular|d3|math|Phaser|PIXI|THREE|tf)$/;

/** @param {string} url */
export const isBundledLibrary = (url) => Object.values(URL_PATTERNS).some((pattern) => pattern.test(url));

/** @param {string[]} urls @param {string} code @param {boolean} hasPage */
export function detectLibraries(urls, code, hasPage) {
  const linkedLibraries = Object.entries(URL_PATTERNS).filter(([, pattern]) => urls.some((url) => pattern.test(url)));
  const usedLibraries = Object.entries(USAGE_PATTERNS).filter(([, pattern]) => !hasPage && pattern.test(code));
  const names = new Set([...linkedLibraries, ...usedLibraries].map(([name]) => name));
  if (/\bcreateCanvas\s*\(/.test(code)) names.add("p5");
  return [...names].filter((name) => !name.startsWith("jquery") || /\$|jQuery/.test(code));
}

/**
 * Evaluates the bundle `name`. A framework stores the game's state, so it is instrumented for snapshots.
 * @param {string} name
 */
function evaluateBundle(name, isFramework = false) {
  const script = getOrCompute(`library ${name}`, () => {
    const text = readTextFile(fileURLToPath(new URL(`../../../third_party/node/${name}.js`, import.meta.url))) ?? "";
    return new vm.Script(isFramework ? addClosureProbes(text) : text);
  });
  preserveRandomState(() => script.runInThisContext());
}

/** Returns the major version of the package `name` that the project's package.json declares, or NaN. @param {string} name */
function getDeclaredMajorVersion(name) {
  const manifests = ["", "../"].map((directory) => readTextFile(`${directory}package.json`) ?? "").join("");
  const version = new RegExp(`"${name}":\\s*"\\W*(\\d+|latest)`).exec(manifests)?.[1];
  return version === "latest" ? Infinity : Number(version);
}

/** Returns the global `globalName`, after evaluating `bundleName` if it is undefined. @param {string} globalName @param {string} bundleName */
function loadFramework(globalName, bundleName) {
  if (!globalScope[globalName]) evaluateBundle(bundleName, true);
  return globalScope[globalName];
}

/** @param {"jquery3" | "jquery4"} bundleName */
function loadJQuery(bundleName) {
  if (globalScope.jQuery) return globalScope.jQuery;
  evaluateBundle(bundleName);
  patchJQuery(globalScope.jQuery);
  return globalScope.jQuery;
}

/**
 * Each loader evaluates its library, unless this run already has, and returns it. p5 is emulated separately.
 * @type {Record<string, () => any>}
 */
export const LIBRARY_LOADERS = {
  jquery: () => loadJQuery(getDeclaredMajorVersion("jquery") >= 4 ? "jquery4" : "jquery3"),
  jquery4: () => loadJQuery("jquery4"),
  // It stores no game state, so all runs share one instance.
  lodash() {
    globalScope._ = getOrCompute("lodash", () => {
      evaluateBundle("lodash");
      return globalScope._;
    });
    return globalScope._;
  },
  underscore() {
    evaluateBundle("underscore");
    return globalScope._;
  },
  angular: () => loadFramework("angular", "angular"),
  react: () => loadFramework("React", getDeclaredMajorVersion("react") >= 19 ? "react19" : "react18"),
  "react-dom": () => LIBRARY_LOADERS.react() && globalScope.ReactDOM,
  "react-dom/client": () => LIBRARY_LOADERS["react-dom"](),
  "react/jsx-runtime": () => LIBRARY_LOADERS.react() && createJsxRuntime(),
  "react/jsx-dev-runtime": () => LIBRARY_LOADERS["react/jsx-runtime"](),
  "prop-types": () => UNIVERSAL_STUB,
  vue2: () => loadFramework("Vue", "vue2"),
  vue3: () => loadFramework("Vue", "vue3"),
};

/**
 * Returns the loader of the imported package `name`, if it is bundled or can be stubbed.
 * @param {string} name
 * @returns {(() => unknown) | undefined}
 */
export function findLibraryLoader(name) {
  const createReactStub = findReactStubFactory(name);
  if (createReactStub) return () => LIBRARY_LOADERS.react() && createReactStub(name);
  if (/confetti|^(howler|web-vitals|bootstrap|animate\.css|animejs|@fontsource)\b/.test(name))
    return () => UNIVERSAL_STUB;
  if (name.startsWith("jquery/dist/")) return LIBRARY_LOADERS.jquery;
  const isOldLodash = getDeclaredMajorVersion("lodash") < 4;
  return (name === "lodash" && isOldLodash) || !Object.hasOwn(LIBRARY_LOADERS, name)
    ? undefined
    : LIBRARY_LOADERS[name];
}

/**
 * Returns the names in `code` that the scripts at `urls` probably define.
 * @param {string[]} urls
 * @param {string} code
 */
export function findGlobalsToStub(urls, code) {
  const urlText = urls.join(" ").toLowerCase();
  const urlTokens = urlText.split(/[^a-z0-9]+/);
  const usedNames = new Set([...code.matchAll(/(?<![.\w$])([A-Za-z]\w*)\s*[.(]/g)].map(([, name]) => name));
  const matchingNames = [...usedNames].filter((name) => urlTokens.includes(name.toLowerCase().replace(/js$/, "")));
  const aliasedNames = Object.entries(LIBRARY_GLOBALS).flatMap(([library, names]) =>
    urlText.includes(library) ? names : [],
  );
  return [...matchingNames, ...aliasedNames].filter((name) => !ESSENTIAL_GLOBAL.test(name) && !isBuiltIn(name));
}

/** @param {string[]} names */
export function stubGlobals(names) {
  for (const name of names) globalScope[name] ??= UNIVERSAL_STUB;
}
