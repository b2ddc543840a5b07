// The keys that start a page's game or set its level. They are extracted from its code, since few pages display them.
import { hasListenerOnPath } from "./events.js";
import { globalScope } from "./globals.js";

const KEY_EVENTS = ["keydown", "keypress", "keyup"];
/** A page with more keys uses them for moves, which the checker makes by clicking. */
const MAX_KEY_COUNT = 6;
const KEY_COMPARISON =
  /\b(?:key|code|keyCode|which)(?:\.to\w+Case\(\))?\s*={2,3}\s*(?:["']([\w ]+)["']|(\d+|ENTER)\b)/g;
const CASE_LABEL = /\bcase\s+["']([\w ]+)["']/g;
/** @type {Record<string, string>} */
const KEY_NAMES = { " ": "Space", 32: "Space", 13: "Enter", ENTER: "Enter" };

/** @param {string} code @returns {string[]} */
export function findKeyNames(code) {
  const cases = /switch\s*\([^)]*\b(key|code)\b/.test(code) ? code.matchAll(CASE_LABEL) : [];
  const names = [...code.matchAll(KEY_COMPARISON), ...cases].map(([, keyText, keyNumber]) =>
    keyText
      ? (KEY_NAMES[keyText] ?? keyText.replace(/^(Key|Digit)/, ""))
      : (KEY_NAMES[keyNumber] ?? String.fromCharCode(Number(keyNumber))),
  );
  const keys = [...new Set(names)].filter((name) => /^(\w|Space|Enter)$/.test(name));
  return keys.length > MAX_KEY_COUNT ? [] : keys;
}

/** @param {any} body */
export const hasKeyListener = (body) =>
  KEY_EVENTS.some((type) => hasListenerOnPath(body, type) || globalScope[`on${type}`]);

/** @param {any} body @param {string} name */
export function simulateKeyPress(body, name) {
  const key = name === "Space" ? " " : name;
  const code = name.length > 1 ? name : `${/\d/.test(name) ? "Digit" : "Key"}${name.toUpperCase()}`;
  const keyCode = name === "Enter" ? 13 : key.toUpperCase().charCodeAt(0);
  for (const type of KEY_EVENTS) {
    const event = new globalScope.KeyboardEvent(type, { key, code, keyCode, bubbles: true, cancelable: true });
    event.which = keyCode;
    body.dispatchEvent(event);
    globalScope[`on${type}`]?.(event);
  }
}
