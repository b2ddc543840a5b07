// The files of a bot. The workshop stores one string for each task: pasted code as it is, and named files as JSON.

/** @typedef {{name: string, text: string}} ProjectFile Pasted code has the name "". */
/** @typedef {"python" | "javascript"} Language */

const FILES_PREFIX = '{"noughts_files":';
const PYTHON_NAME = /\.(pyw?|ipynb)$/i;
const JAVASCRIPT_NAME = /\.([cm]?js|jsx|html?)$/i;
const PYTHON_LINE =
  /^\s*((async )?def \w+ ?\(|class \w+(\(.*\))?:|from [\w.]+ import |import [\w., ]+$|elif |print\()/gm;
const JAVASCRIPT_LINE = /\bfunction\b\s*[\w$]*\s*\(|^\s*(const|let|var) [\w$[{]|\)\s*(=>|\{\s*$)|<script\b/gim;

/** @param {string} code @returns {ProjectFile[]} At least one file. */
export function parseProject(code) {
  try {
    /** @type {ProjectFile[]} */
    const files = code.startsWith(FILES_PREFIX) ? JSON.parse(code).noughts_files : [];
    if (files.length > 0 && files.every(({ name, text }) => typeof name === "string" && typeof text === "string"))
      return files;
  } catch {
    // The learner's own text begins with the prefix.
  }
  return [{ name: "", text: code }];
}

/** @param {ProjectFile[]} files */
export const serializeProject = (files) =>
  files[0]?.name ? JSON.stringify({ noughts_files: files }) : (files[0]?.text ?? "");

export const isSourceName = (/** @type {string} */ name) => PYTHON_NAME.test(name) || JAVASCRIPT_NAME.test(name);
export const isPage = (/** @type {ProjectFile} */ { name }) => /\.html?$/i.test(name);
export const getBaseName = (/** @type {string} */ name) => name.slice(name.lastIndexOf("/") + 1);
export const getStem = (/** @type {string} */ name) => getBaseName(name).replace(/\.\w+$/, "");

/** Goes by the file's extension, and for pasted code by the majority of its lines. @param {ProjectFile} file @returns {Language} */
export function detectLanguage({ name, text }) {
  if (name) return PYTHON_NAME.test(name) ? "python" : "javascript";
  const countMatches = (/** @type {RegExp} */ pattern) => text.match(pattern)?.length ?? 0;
  return countMatches(PYTHON_LINE) > countMatches(JAVASCRIPT_LINE) ? "python" : "javascript";
}

/** The name under which `file` is checked. @param {ProjectFile} file */
export function getCheckedName(file) {
  if (file.name) return file.name;
  if (detectLanguage(file) === "python") return "bot.py";
  return file.text.trimStart().startsWith("<") ? "page.html" : "bot.js";
}

/** Whether `file` imports `other`, or loads it as a script. @param {ProjectFile} file @param {ProjectFile} other */
export function refersTo(file, other) {
  const stem = getStem(other.name).replace(/[^\p{L}\w]/gu, ".");
  const pattern =
    detectLanguage(other) === "python"
      ? `^\\s*(from|import)\\b.*\\b${stem}\\b`
      : `(src\\s*=|from|import|require)[\\s(]*["']?([^"'\\s]*/)?${stem}(\\.[cm]?jsx?)?["'?\\s>]`;
  return file !== other && !isPage(other) && new RegExp(pattern, "im").test(file.text);
}

/**
 * Adds `newFiles` to `files` if they belong to the same program. Otherwise they replace them.
 * @param {ProjectFile[]} files @param {ProjectFile[]} newFiles
 */
export function mergeFiles(files, newFiles) {
  const keptFiles = files.filter(({ name }) => name && newFiles.every((file) => file.name !== name));
  const isRelated = (/** @type {ProjectFile} */ file) =>
    newFiles.some((newFile) => refersTo(file, newFile) || refersTo(newFile, file));
  const isUpdate = newFiles.every((newFile) => files.some(({ name }) => name === newFile.name));
  return isUpdate || keptFiles.some(isRelated) ? [...newFiles, ...keptFiles] : newFiles;
}
