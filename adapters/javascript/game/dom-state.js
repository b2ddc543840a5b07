// Saves DOM nodes for a snapshot. They are restored through the DOM's own methods, so that its caches stay valid.
import { getChildNodes, getListenerMaps } from "./happy-dom-internals.js";
import { isSameList, saveProperties } from "./snapshot.js";

/** @typedef {import("./snapshot.js").Visitor} Visitor */

const TEXT_NODE_TYPES = [3, 8];
/** The state of form controls that is not reflected in attributes. @type {Record<string, string[]>} */
const FORM_PROPERTIES = { INPUT: ["value", "checked"], TEXTAREA: ["value"], SELECT: ["selectedIndex"] };
const noop = () => {};

/** @param {any} target @param {Visitor} visit */
function saveListeners(target, visit) {
  const tables = getListenerMaps(target);
  if (tables.every((table) => table.size === 0))
    return () => tables.forEach((table) => void (table.size > 0 && table.clear()));
  const copyValue = (/** @type {unknown} */ value) => (Array.isArray(value) ? [...value] : value);
  /** @type {any[][][]} */
  const savedEntries = tables.map((table) =>
    table.size > 0 ? [...table].map(([type, value]) => [type, copyValue(value)]) : [],
  );
  for (const entries of savedEntries) for (const entryValue of entries.flat(2)) visit(entryValue);
  return () => {
    for (let index = 0; index < tables.length; index++) {
      if (tables[index].size > 0) tables[index].clear();
      for (const [type, value] of savedEntries[index]) tables[index].set(type, copyValue(value));
    }
  };
}

/**
 * Returns the part of an attribute that enters a fingerprint. Colours and fonts do not affect the game.
 * @param {string} name
 * @param {string} value
 */
const summarizeAttribute = (name, value) =>
  name === "style"
    ? value.match(/(display|visibility|pointer-events|opacity|transform):[^;]*/g)?.sort()
    : `${name}=${value}`;

/** @param {any} element @param {Visitor} visit */
function saveAttributes(element, visit) {
  /** @type {string[]} */
  const names = element.getAttributeNames();
  const values = names.map((name) => element.getAttribute(name));
  const fields = (FORM_PROPERTIES[element.tagName] ?? []).map((name) => [name, element[name]]);
  visit(
    `${element.tagName} ${names.map((name, index) => summarizeAttribute(name, values[index])).filter(Boolean)} ${fields}`,
  );
  return () => {
    const currentNames = element.getAttributeNames();
    if (!isSameList(currentNames, names)) for (const name of currentNames) element.removeAttribute(name);
    for (let index = 0; index < names.length; index++)
      if (element.getAttribute(names[index]) !== values[index]) element.setAttribute(names[index], values[index]);
    for (const [name, value] of fields) if (element[name] !== value) element[name] = value;
  };
}

/** @param {any} node @param {Visitor} visit */
function saveNode(node, visit) {
  if (TEXT_NODE_TYPES.includes(node.nodeType)) {
    const { data } = node;
    visit(data);
    return () => {
      if (node.data !== data) node.data = data;
    };
  }
  const [children, parent] = [[...getChildNodes(node)], node.parentNode];
  for (const adjacentNode of [parent, ...children]) visit(adjacentNode);
  // A `form` or `select` exposes its controls as its own properties.
  const restoreProperties = /^(FORM|SELECT)$/.test(node.tagName) ? noop : saveProperties(node, visit, Object.keys);
  const restoreAttributes = node.tagName ? saveAttributes(node, visit) : noop;
  const restoreListeners = saveListeners(node, visit);
  return () => {
    if (!parent) node.parentNode?.removeChild(node);
    if (!isSameList(getChildNodes(node), children)) {
      while (node.lastChild) node.removeChild(node.lastChild);
      for (const child of children) node.appendChild(child);
    }
    restoreProperties();
    restoreAttributes();
    restoreListeners();
  };
}

/** @param {any} storage @param {Visitor} visit */
export function saveStorage(storage, visit = noop) {
  const items = Object.entries(storage);
  visit(String(items));
  return () => {
    storage.clear();
    for (const [key, value] of items) storage.setItem(key, value);
  };
}

/** @param {any} window @returns {import("./snapshot.js").Saver} */
export const createDomSaver = (window) => (value, visit) => {
  if (value instanceof window.Node) return saveNode(value, visit);
  if (value === window) return saveListeners(window, visit);
  if (value === window.localStorage || value === window.sessionStorage) return saveStorage(value, visit);
  if (!(value instanceof window.NodeList)) return undefined;
  for (const node of value) visit(node);
  return noop;
};
