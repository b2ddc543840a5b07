// The editor of "Check any bot". It has the interface of `../editor.js`, whose `code` is here a whole project, and it
// shows one file of that at a time.

import { patchSource } from "../../../../adapters/javascript/calls/patch.js";
import { createButton, createHtml, getById, replaceChildren } from "../../dom.js";
import { loadCatalogues, t } from "../../language.js";
import { runTask } from "../../notice.js";
import * as editor from "../editor.js";
import { saveBackup } from "../saved-work.js";
import { listChosenFiles, listDroppedFiles, readSourceFiles } from "./file-reader.js";
import { detectLanguage, getCheckedName, mergeFiles, parseProject, serializeProject } from "./project.js";

export { goToLine, markLines, renderListing, setLanguage, shiftSelectedLines, undoEdit } from "../editor.js";

/** @typedef {import("./project.js").ProjectFile} ProjectFile */

const MAX_LISTED_NAME_COUNT = 5;

await loadCatalogues("any-bot");

const state = {
  files: parseProject(""),
  /** The file that the user selected. If it is gone, the first is shown. */
  activeName: "",
  shownName: "",
  /** The files of the latest drop that are not source code. @type {string[]} */
  skippedNames: [],
  /** @type {{onEdit: (code: string, replacedCode?: string) => void, onCheck: () => void}} */
  listeners: { onEdit() {}, onCheck() {} },
};

const getActiveFile = () => state.files.find(({ name }) => name === state.activeName) ?? state.files[0];

/** @param {string} text */
function handleEdit(text) {
  const file = getActiveFile();
  const previousLanguage = detectLanguage(file);
  file.text = text;
  state.listeners.onEdit(serializeProject(state.files));
  // Changing the language updates the editor, which must first finish this update.
  if (detectLanguage(file) !== previousLanguage) queueMicrotask(() => editor.setLanguage(detectLanguage(file)));
}

function showActiveFile() {
  const file = getActiveFile();
  const listeners = { onEdit: handleEdit, onCheck: () => state.listeners.onCheck() };
  state.shownName = file.name;
  editor.showCode(`any/${file.name}`, file.text, listeners, detectLanguage(file));
  setLabel(t("workshop.code"));
}

/** @param {string} name */
function selectFile(name) {
  state.activeName = name;
  showActiveFile();
}

/** Replaces the project with `files`, and keeps the previous one as a backup if that loses text. @param {ProjectFile[]} files */
function replaceFiles(files) {
  const [previousCode, code] = [state.files, files].map(serializeProject);
  const isKept = (/** @type {ProjectFile} */ file) => !file.text || files.some(({ text }) => text === file.text);
  const needsBackup = !state.files.every(isKept);
  replaceCode(code);
  if (!needsBackup) return;
  saveBackup("any", previousCode);
  state.listeners.onEdit(code, code);
}

/** @param {Promise<import("./file-reader.js").NamedFile[]> | import("./file-reader.js").NamedFile[]} namedFiles */
function addFiles(namedFiles) {
  return runTask(async () => {
    const { files, skippedNames } = await readSourceFiles(await namedFiles);
    if (getById("bot-files").hidden) return;
    state.activeName = files[0].name;
    replaceFiles(mergeFiles(state.files, files));
    state.skippedNames = skippedNames;
    renderFileList();
  });
}

/** @param {ProjectFile} file */
function renderFileTab(file) {
  const { name } = file;
  const removeLabel = t("any-bot.remove-file", { name });
  const removeFile = () => replaceFiles(state.files.filter((other) => other.name !== name));
  return createHtml(
    "span",
    { class: "file-tab" },
    createButton({ "aria-pressed": file === getActiveFile() }, () => selectFile(name), name),
    createButton({ class: "quiet", "aria-label": removeLabel, title: removeLabel }, removeFile, "✕"),
  );
}

const fileInput = createHtml("input", { id: "bot-file-input", type: "file", multiple: "", hidden: "" });
const fileList = createHtml("div", { class: "actions" });

function renderFileList() {
  const { files, skippedNames } = state;
  const focusedIndex = [...fileList.querySelectorAll("button")].findIndex((button) => button.matches(":focus"));
  const names =
    skippedNames.slice(0, MAX_LISTED_NAME_COUNT).join(", ") + (skippedNames[MAX_LISTED_NAME_COUNT] ? ", …" : "");
  replaceChildren(
    fileList,
    createButton({ id: "bot-choose-files" }, () => fileInput.click(), t("any-bot.choose-files")),
    ...(files[0].name
      ? files.map(renderFileTab)
      : [createHtml("span", { class: "muted small" }, t("any-bot.drop-hint"))]),
    names && createHtml("span", { class: "muted small" }, t("any-bot.skipped-files", { names })),
  );
  const buttons = fileList.querySelectorAll("button");
  if (focusedIndex >= 0) (buttons[focusedIndex] ?? buttons[0]).focus();
}

/** @param {string} _task @param {string} code @param {typeof state.listeners} listeners */
export function showCode(_task, code, listeners) {
  if (!fileList.isConnected) mountControls();
  Object.assign(state, { files: parseProject(code), listeners });
  showActiveFile();
}

/** Replaces the whole project with `code`. Where the shown file stays, that is one undoable edit. @param {string} code */
export function replaceCode(code) {
  Object.assign(state, { files: parseProject(code), skippedNames: [] });
  if (getActiveFile().name === state.shownName) editor.replaceCode(getActiveFile().text);
  showActiveFile();
  state.listeners.onEdit(code);
}

/** The workshop calls it on each change of language, too. @param {string} label */
export function setLabel(label) {
  editor.setLabel([label, getActiveFile().name].filter(Boolean).join(": "));
  renderFileList();
}

/** @param {string} name */
const findCheckedFile = (name) => state.files.find((file) => getCheckedName(file) === name);

/** @param {string} name The name under which the file was checked. @param {number} line */
export function goToFileLine(name, line) {
  selectFile(findCheckedFile(name)?.name ?? state.activeName);
  editor.goToLine(line);
}

/** Whether the files still have the lines that `hunks` replace. @param {import("../../types").Hunk[]} hunks */
export const canApplyHunks = (hunks) =>
  hunks.every(({ file, line, old_lines: oldLines }) => {
    const lines = /\.ipynb$/i.test(file) ? undefined : findCheckedFile(file)?.text.split("\n");
    return lines && oldLines.every((text, index) => lines[line - 1 + index] === text);
  });

/** Applies `hunks` to the files, and checks the result. @param {import("../../types").Hunk[]} hunks */
export function applyHunks(hunks) {
  if (!canApplyHunks(hunks)) return;
  const files = state.files.map((file) => ({
    ...file,
    text: patchSource({ ...file, name: getCheckedName(file) }, hunks).text,
  }));
  selectFile(findCheckedFile(hunks[0].file)?.name ?? state.activeName);
  replaceCode(serializeProject(files));
  state.listeners.onCheck();
}

/** @param {DragEvent} event */
function handleDrag(event) {
  if (!event.dataTransfer?.types.includes("Files") || !getById("bot-files").offsetParent) return;
  // By default, the browser would navigate to the file.
  event.preventDefault();
  getById("editor").classList.toggle("drop-target", event.type === "dragover");
  if (event.type === "drop") addFiles(listDroppedFiles(event.dataTransfer));
}

function mountControls() {
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, handleDrag, true);
  fileInput.addEventListener("change", () => {
    const files = listChosenFiles(fileInput.files ?? []);
    fileInput.value = "";
    if (files.length > 0) addFiles(files);
  });
  getById("bot-files").append(fileInput, fileList);
  getById("assessment").after(createHtml("p", { id: "bot-progress", class: "muted", role: "status" }));
}
