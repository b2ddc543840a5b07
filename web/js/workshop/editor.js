// The code editor. Each task has its own instance, and therefore its own undo history.

import * as prism from "../../../third_party/browser/prism-code-editor.js";
import { createHtml, getById, replaceChildren, setAttributes } from "../dom.js";
import { enableAutoIndentation, INDENT_WIDTHS, insertLineBreak, shiftLines } from "./indentation.js";

/** @typedef {{onEdit: (code: string) => void, onCheck: () => void}} Listeners */
/** @typedef {import("./code-language.js").CodeLanguage} CodeLanguage */

await new Promise((resolve, reject) => {
  const styles = createHtml("link", { rel: "stylesheet", href: "third_party/browser/prism-code-editor.css" });
  document.head.prepend(Object.assign(styles, { onload: resolve, onerror: reject }));
});

/** `{` is excluded: a learner who types code as it is printed would get a duplicate `}` on its own line. */
const AUTO_CLOSED_PAIRS = ['""', "''", "()", "[]"];

/** @type {Map<string, ReturnType<typeof createEditor>>} */
const editors = new Map();
/** @type {ReturnType<typeof createEditor>} */
let activeEditor;

/** Python's lines do not wrap, since a wrapped line would obscure its indentation. @param {CodeLanguage} language */
const getEditorOptions = (language) => ({
  language,
  tabSize: INDENT_WIDTHS[language],
  wordWrap: language !== "python",
});

/** @param {string} value @param {Listeners} listeners @param {CodeLanguage} language */
function createEditor(value, { onEdit, onCheck }, language) {
  const runCheckCommand = () => {
    onCheck();
    return true;
  };
  const keymap = {
    ...prism.defaultKeymap,
    Enter: insertLineBreak,
    "Mod+Enter": runCheckCommand,
    "Ctrl+Enter": runCheckCommand,
  };
  const history = prism.editHistory();
  const bracketExtensions = [prism.matchBrackets(false), prism.highlightBracketPairs()];
  const options = { ...getEditorOptions(language), value };
  const editor = prism.createEditor(
    null,
    options,
    prism.editorCommands(keymap, AUTO_CLOSED_PAIRS),
    history,
    ...bracketExtensions,
  );
  editor.on("update", onEdit);
  setAttributes(editor.textarea, { id: "code", autocorrect: "off", "aria-describedby": "editor-keys" });
  avoidKeyboardTrap(editor);
  enableAutoIndentation(editor);
  return { editor, history };
}

/**
 * Tab indents only after the learner has clicked or typed in the editor, and not after Escape.
 * @param {prism.Editor} editor
 */
function avoidKeyboardTrap({ textarea, keyCommandMap }) {
  keyCommandMap.Escape = null;
  prism.setIgnoreTab(true);
  textarea.addEventListener("blur", () => prism.setIgnoreTab(true));
  for (const type of ["click", "input"]) textarea.addEventListener(type, () => prism.setIgnoreTab(false));
  textarea.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" || key.startsWith("Arrow")) prism.setIgnoreTab(key === "Escape");
  });
}

/**
 * @param {string} key Identifies the document, whose undo history is retained.
 * @param {string} code @param {Listeners} listeners @param {CodeLanguage} language
 */
export function showCode(key, code, listeners, language = "javascript") {
  const cachedEditor = editors.get(key);
  activeEditor = cachedEditor?.editor.value === code ? cachedEditor : createEditor(code, listeners, language);
  editors.set(key, activeEditor);
  setLanguage(language);
  if (!activeEditor.editor.container.isConnected) replaceChildren(getById("editor"), activeEditor.editor.container);
}

/** @param {CodeLanguage} language */
export function setLanguage(language) {
  if (language !== activeEditor.editor.options.language) activeEditor.editor.setOptions(getEditorOptions(language));
  getById("indentation").hidden = language !== "python";
}

/** @param {boolean} isOutdent */
export const shiftSelectedLines = (isOutdent) => shiftLines(activeEditor.editor, isOutdent);

/** Replaces the whole text with `code` as one undoable edit. @param {string} code */
export function replaceCode(code) {
  if (code !== activeEditor.editor.value)
    prism.insertText(activeEditor.editor, code, 0, activeEditor.editor.value.length, 0);
  activeEditor.editor.container.scrollTop = 0;
}

export const undoEdit = () => activeEditor.history.go(-1);

/** @param {string} label */
export function setLabel(label) {
  setAttributes(activeEditor.editor.textarea, { "aria-label": label });
}

/**
 * Highlights exactly the lines of `marks`, and scrolls the first into view.
 * @param {{line: number, className: string}[]} marks
 */
export function markLines(marks) {
  const { lines, container } = activeEditor.editor;
  for (const markedLine of container.querySelectorAll(".faulty, .noted"))
    markedLine.classList.remove("faulty", "noted");
  for (const { line, className } of marks) lines[line]?.classList.add(className);
  const firstLine = lines[marks[0]?.line];
  if (!firstLine) return;
  const top = firstLine.offsetTop - container.scrollTop;
  if (top < 0 || top + 2 * firstLine.offsetHeight > container.clientHeight)
    container.scrollTop += top - container.clientHeight / 2;
}

/** @param {number} lineNumber */
export function goToLine(lineNumber) {
  const { textarea, value, lines } = activeEditor.editor;
  const end = value.split("\n").slice(0, lineNumber).join("\n").length;
  textarea.setSelectionRange(end, end);
  textarea.focus({ preventScroll: true });
  lines[lineNumber]?.scrollIntoView({ block: "center" });
}

/** Renders read-only `code` with the editor's syntax highlighting. @param {string} code */
export function renderListing(code) {
  const element = createHtml("pre", { class: "listing", tabindex: 0 });
  element.innerHTML = prism.highlightText(code, activeEditor.editor.options.language);
  return element;
}
