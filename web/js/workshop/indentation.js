// The editor's automatic indentation.

import * as prism from "../../../third_party/browser/prism-code-editor.js";

export const INDENT_WIDTHS = { javascript: 2, python: 4 };

/** @param {string} line */
const getIndentWidth = (line) => line.search(/\S|$/);
/** Returns the lines up to the cursor. @param {prism.Editor} editor */
const getLinesBeforeCursor = (editor) => editor.value.slice(0, editor.getSelection()[0]).split("\n");
/** @param {prism.Editor} editor */
const isPython = (editor) => editor.options.language === "python";

/** Sets the indentation of the cursor's line. @param {prism.Editor} editor @param {number} width */
function setIndentWidth(editor, width) {
  const [[cursor], line] = [editor.getSelection(), getLinesBeforeCursor(editor).at(-1) ?? ""];
  prism.insertText(editor, " ".repeat(width) + line.trimStart(), cursor - line.length, cursor);
}

/** Indents or outdents the selected lines by one level. @param {prism.Editor} editor @param {boolean} isOutdent */
export function shiftLines(editor, isOutdent) {
  const [start, end] = editor.getSelection();
  // `indentSelectedLines` skips an empty line.
  const isAtLineStart = start === end && getLinesBeforeCursor(editor).at(-1) === "";
  if (isAtLineStart && !isOutdent) setIndentWidth(editor, editor.options.tabSize);
  else prism.indentSelectedLines(editor, isOutdent);
}

/** Starts a new line. In Python, a statement that leaves its block also ends it. @param {prism.Editor} editor */
export function insertLineBreak(editor) {
  const line = getLinesBeforeCursor(editor).at(-1) ?? "";
  const isAtLineEnd = /^\n?$/.test(editor.value.charAt(editor.getSelection()[1]));
  const isBracketOpen = line.split(/[([{]/).length > line.split(/[)\]}]/).length;
  const endsBlock = /^ +(return|break|continue|pass|raise)\b/.test(line) && isAtLineEnd && !isBracketOpen;
  if (!isPython(editor) || !endsBlock) return prism.insertLineAndIndent(editor);
  prism.insertText(editor, `\n${" ".repeat(Math.max(0, getIndentWidth(line) - editor.options.tabSize))}`);
  return true;
}

/** Aligns `else` or `elif` with the nearest statement that it can continue. @param {prism.Editor} editor */
function alignElse(editor) {
  const [line, ...previousLines] = getLinesBeforeCursor(editor).reverse();
  if (!/^ +(else|elif\b[^[{]*(\[[^\]]*\][^[{]*)*)$/.test(line)) return;
  let maxWidth = getIndentWidth(line);
  for (const previousLine of previousLines.filter((text) => !/^\s*(#|$)/.test(text))) {
    const width = getIndentWidth(previousLine);
    if (width > maxWidth) continue;
    if (/^ *(if|elif|for|while|except)\b/.test(previousLine)) {
      if (width < getIndentWidth(line)) setIndentWidth(editor, width);
      return;
    }
    maxWidth = width - 1;
  }
}

/** @param {prism.Editor} editor */
export function enableAutoIndentation(editor) {
  // A command that returns false lets the editor insert the character itself.
  editor.inputCommandMap["}"] = () => {
    const line = getLinesBeforeCursor(editor).at(-1) ?? "";
    if (!isPython(editor) && /^ {2,}$/.test(line)) setIndentWidth(editor, line.length - INDENT_WIDTHS.javascript);
    return false;
  };
  editor.inputCommandMap[":"] = () => {
    if (isPython(editor)) alignElse(editor);
    return false;
  };
  // An on-screen keyboard may send no key event for Enter.
  editor.textarea.addEventListener("beforeinput", (event) => {
    if (event.inputType === "insertLineBreak" && event.cancelable && insertLineBreak(editor)) event.preventDefault();
  });
  // Python rejects a mixture of tabs and spaces, and the editor indents with spaces.
  editor.textarea.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain").replaceAll("\r\n", "\n") ?? "";
    const spacedText = text.replace(/^[\t \u00a0]+/gm, (indent) =>
      indent.replaceAll("\t", "    ").replaceAll("\u00a0", " "),
    );
    if (!isPython(editor) || spacedText === text || event.defaultPrevented) return;
    event.preventDefault();
    prism.insertText(editor, spacedText);
  });
}
