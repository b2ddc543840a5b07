// Resolves an import of a page to a file in `node_modules`, as a bundler would.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

/** The conditions of a package's `exports` that apply. CommonJS is preferred, since it needs no conversion. */
const CONDITION_SETS = [
  ["browser", "production", "require", "default"],
  ["browser", "production", "import", "default"],
];

/** Returns the path that `target` of an `exports` map selects. @param {any} target @param {string[]} conditions @returns {string | undefined} */
function selectTarget(target, conditions) {
  if (!target || typeof target === "string") return target ?? undefined;
  const candidates = Array.isArray(target)
    ? target
    : Object.entries(target).flatMap(([condition, value]) => (conditions.includes(condition) ? [value] : []));
  return candidates.map((candidate) => selectTarget(candidate, conditions)).find(Boolean);
}

/** Returns the file that the map `exports` gives for `subpath`. @param {any} exports @param {string} subpath */
function resolveExport(exports, subpath) {
  const hasSubpaths = typeof exports === "object" && Object.keys(exports)[0]?.startsWith(".");
  const targets = hasSubpaths ? exports : { ".": exports };
  const matchPattern = (/** @type {string} */ pattern) => {
    const [prefix, suffix] = pattern.split("*");
    const isMatch = suffix !== undefined && subpath.startsWith(prefix) && subpath.endsWith(suffix);
    return isMatch ? subpath.slice(prefix.length, subpath.length - suffix.length) : undefined;
  };
  const patterns = Object.keys(targets).sort((left, right) => right.length - left.length);
  const key = subpath in targets ? subpath : (patterns.find(matchPattern) ?? "");
  const file = CONDITION_SETS.map((conditions) => selectTarget(targets[key], conditions)).find(Boolean);
  return file?.replaceAll("*", matchPattern(key) ?? "");
}

/** Returns the nearest existing `name` in the directory of `importer` or above it. @param {string} name @param {string} importer @returns {string | undefined} */
export function findUpwards(name, importer) {
  const directory = path.dirname(importer);
  if (directory === importer) return undefined;
  return existsSync(path.join(directory, name)) ? path.join(directory, name) : findUpwards(name, directory);
}

/** @param {string} directory */
function readManifest(directory) {
  const name = path.join(directory, "package.json");
  return existsSync(name) ? JSON.parse(readFileSync(name, "utf8")) : {};
}

/**
 * Returns the path of the installed module `specifier` for the file `importer`. It may lack an extension.
 * @param {string} specifier @param {string} importer
 */
export function resolveInstalledModule(specifier, importer) {
  const [, name, subpath] = /^((?:@[^/]+\/)?[^/]+)(.*)/.exec(specifier) ?? [];
  const root = name && findUpwards(path.join("node_modules", name), importer);
  if (!root) return undefined;
  const { exports } = readManifest(root);
  const exportedFile = exports && resolveExport(exports, `.${subpath}`);
  if (exportedFile) return path.join(root, exportedFile);
  const directory = path.join(root, subpath);
  const { browser, main, module } = readManifest(directory);
  return path.join(directory, typeof browser === "string" ? browser : (main ?? module ?? ""));
}
