// DOM helpers. Strings are always inserted as text, never as markup.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */
/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Sets `attributes` on `element`, and returns it. A `null` or `undefined` value removes the attribute.
 * @template {Element} E @param {E} element @param {Attributes} attributes
 */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  return element;
}

/** @param {Child[]} children */
const filterChildren = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/** Replaces the children of `element`, skipping falsy ones. @param {Element} element @param {Child[]} children */
export const replaceChildren = (element, ...children) => element.replaceChildren(...filterChildren(children));

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function initializeElement(element, attributes, children) {
  setAttributes(element, attributes).append(...filterChildren(children));
  return element;
}

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Child[]} children */
export const createHtml = (tag, attributes = {}, ...children) =>
  initializeElement(document.createElement(tag), attributes, children);

/** @template {keyof SVGElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Child[]} children */
export const createSvg = (tag, attributes = {}, ...children) =>
  initializeElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
export const getById = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Returns the control `name` of the form `id`, or without `name` the control `id`.
 * @param {string} id
 * @param {string} [name]
 */
export const getControl = (id, name) =>
  /** @type {HTMLInputElement} */ (name ? getById(id).querySelector(`[name="${name}"]`) : getById(id));

/** @param {string} id @param {() => unknown} action */
export function onClick(id, action) {
  getById(id).addEventListener("click", () => getById(id).ariaDisabled === "true" || action());
}

/** @param {string} id @param {() => unknown} action */
export function onSubmit(id, action) {
  getById(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * Uses `aria-disabled`, because `disabled` would remove the keyboard focus.
 * @param {string} id
 * @param {boolean} isEnabled
 */
export function setEnabled(id, isEnabled) {
  getById(id).ariaDisabled = String(!isEnabled);
}

/**
 * Returns a `class` attribute with the keys of `flags` whose values are truthy.
 * @param {Record<string, unknown>} flags
 */
export const formatClasses = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

/** Returns whether `event` is input to a field or dialog, or a browser shortcut. @param {KeyboardEvent} event */
export const isTyping = (event) =>
  event.ctrlKey ||
  event.metaKey ||
  event.altKey ||
  (event.target instanceof Element &&
    event.target.closest("input:not([type=range]), textarea, select, dialog") !== null);

/** @param {number} durationMs */
export const sleep = (durationMs) => new Promise((resolve) => setTimeout(resolve, durationMs));

export const generateSeed = () => Math.random().toString(36).slice(2, 8);

/** @param {Attributes} attributes @param {() => unknown} action @param {Child[]} children */
export function createButton(attributes, action, ...children) {
  const element = createHtml("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

/**
 * Like `replaceChildren`, but keeps the existing nodes if the markup is identical, which preserves focus, a click in
 * progress and the text selection. Listeners must therefore depend only on what the markup contains.
 * @param {Element} element
 * @param {Child[]} children
 */
export function updateChildren(element, ...children) {
  const container = createHtml("div", {}, ...children);
  if (container.innerHTML === element.innerHTML) return;
  const getFocusableElements = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll("a, button")]);
  const focusedIndex = getFocusableElements().indexOf(/** @type {HTMLElement} */ (document.activeElement));
  element.replaceChildren(...container.childNodes);
  getFocusableElements()[focusedIndex]?.focus({ preventScroll: true });
}
