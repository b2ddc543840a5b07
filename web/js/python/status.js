// Renders the state of Python's loading in `#python-status`.

import { createButton, createHtml, getById, replaceChildren, setAttributes } from "../dom.js";
import { t } from "../language.js";

/** @param {import("../dom.js").Child[]} children */
function showStatus(...children) {
  replaceChildren(getById("python-status"), ...children);
  getById("python-status").hidden = children.length === 0;
}

export const hideStatus = () => showStatus();

/** Attributes with which `translatePage` translates an element again. @param {string} key @param {object} args */
const getTextAttributes = (key, args = {}) => ({ "data-text": key, "data-args": JSON.stringify(args) });

/** @param {string} key @param {Record<string, string | number>} args */
const renderText = (key, args) => createHtml("span", { role: "status", ...getTextAttributes(key, args) }, t(key, args));

/** @param {number} byteCount */
const toMegabytes = (byteCount) => Math.round(byteCount / 1e6);

/** Says that Python would come from `host`. @param {string} host @param {number} byteCount @param {() => void} onAccept */
export function showConsentRequest(host, byteCount, onAccept) {
  const attributes = { id: "python-download", class: "primary", ...getTextAttributes("pyodide.accept") };
  const button = createButton(attributes, onAccept, t("pyodide.accept"));
  showStatus(renderText("pyodide.consent", { host, size: toMegabytes(byteCount) }), button);
  getById("python-status").scrollIntoView({ block: "nearest" });
}

/** Shows a progress bar for `byteCount` bytes. @param {number} byteCount */
export function showProgress(byteCount) {
  const bar = createHtml("progress", { max: byteCount, value: 0, "aria-labelledby": "python-progress-label" });
  const label = renderText("pyodide.loading", { size: toMegabytes(byteCount) });
  showStatus(setAttributes(label, { id: "python-progress-label" }), bar);
  return {
    advance: (/** @type {number} */ chunkByteCount) => void setAttributes(bar, { value: bar.value + chunkByteCount }),
    setIndeterminate: () => bar.removeAttribute("value"),
  };
}
