// DOM events: listener lookup, dispatch, and simulated clicks.
import { globalScope } from "./globals.js";
import { findPropertyOwner, internalKeys } from "./happy-dom-internals.js";

export const PRESS_EVENTS = ["click", "mousedown", "mouseup", "pointerdown", "pointerup"];
const ENTER_EVENTS = ["mouseover", "mouseenter", "mousemove"];
const CLICK_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
const LEAVE_EVENTS = ["mouseout", "mouseleave"];
const COORDINATE_PREFIXES = ["client", "offset", "page", "layer", "screen"];
/** CSS is not animated, so `animationend` and `transitionend` fire after this delay. */
const ANIMATION_DURATION_MS = 300;
const CAPTURING_PHASE = 1;

const { Function: NativeFunction, Map: NativeMap } = globalThis;
/** @type {Map<string, Function>} */
const compiledHandlers = new NativeMap();

/**
 * Compiles the `code` of an attribute such as `onclick`, with the element's properties in scope.
 * @param {string} code
 */
export function compileHandler(code) {
  if (!compiledHandlers.has(code)) compiledHandlers.set(code, new NativeFunction("event", `with (this) {${code}\n}`));
  return /** @type {Function} */ (compiledHandlers.get(code));
}

/**
 * Returns the handler that was assigned to a property such as `onclick`, or else the attribute's code.
 * @param {any} target
 * @param {string} name
 */
function getInlineHandler(target, name) {
  const properties = target[internalKeys.properties];
  return properties?.has(name) ? properties.get(name) : target.getAttribute?.(name);
}

/** @param {any} target @param {string[]} types */
export function hasListener(target, types) {
  const { bubbling, capturing } = target[internalKeys.listeners];
  return types.some(
    (type) => bubbling.get(type)?.length || capturing.get(type)?.length || getInlineHandler(target, `on${type}`),
  );
}

/**
 * Invokes the listeners of `target` for the current phase of `event`.
 * @param {any} target
 * @param {any} event
 * @param {(callback: () => unknown) => void} runGuarded
 */
function invokeListeners(target, event, runGuarded) {
  const [name, currentTarget] = [`on${event.type}`, event.currentTarget ?? target];
  const phase = event.eventPhase === CAPTURING_PHASE ? "capturing" : "bubbling";
  const inlineHandler = phase === "bubbling" && getInlineHandler(target, name);
  const invokeInlineHandler = (/** @type {Function} */ callback) =>
    runGuarded(() => callback.call(currentTarget, event) === false && event.preventDefault());
  const isAttribute = inlineHandler && !target[internalKeys.properties]?.has(name);
  if (isAttribute) invokeInlineHandler(() => compileHandler(inlineHandler).call(currentTarget, event));
  const [listeners, options] = [internalKeys.listeners, internalKeys.options].map(
    (key) => target[key][phase].get(event.type) ?? [],
  );
  for (const listener of [...listeners]) {
    const index = listeners.indexOf(listener);
    if (index < 0 || event[internalKeys.isPropagationStopped]) continue;
    if (options[index].once) for (const list of [listeners, options]) list.splice(index, 1);
    runGuarded(() =>
      typeof listener === "function" ? listener.call(currentTarget, event) : listener.handleEvent(event),
    );
  }
  if (typeof inlineHandler === "function" && !event[internalKeys.isPropagationStopped])
    invokeInlineHandler(inlineHandler);
}

/**
 * Replaces happy-dom's listener invocation, which ignores handler attributes, binds no `this`, and calls removed
 * listeners. Its propagation path is kept.
 * @param {any} window
 * @param {(error: unknown) => void} onError
 */
export function patchEventDispatch(window, onError) {
  const prototype = findPropertyOwner(window.document.body, "addEventListener");
  const { addEventListener, dispatchEvent } = prototype;
  const runGuarded = (/** @type {() => unknown} */ callback) => {
    try {
      callback();
    } catch (error) {
      onError(error);
    }
  };
  prototype.addEventListener = function (/** @type {string} */ type, /** @type {unknown[]} */ ...args) {
    if (!args[0]) return;
    addEventListener.call(this, type, ...args);
    if (/^(animation|transition)end$/.test(type) && window.document.readyState === "complete")
      globalScope.setTimeout(() => this.dispatchEvent(new window.Event(type)), ANIMATION_DURATION_MS);
  };
  prototype.dispatchEvent = function (/** @type {any} */ event) {
    if (!event.eventPhase) return dispatchEvent.call(this, event);
    const previousEvent = globalScope.event;
    globalScope.event = event;
    invokeListeners(this, event, runGuarded);
    globalScope.event = previousEvent;
    return !event.defaultPrevented;
  };
  Object.defineProperty(window.Event.prototype, "srcElement", {
    get() {
      return this.target;
    },
  });
}

/** @param {any} element @param {string} type @returns {boolean} */
export const hasListenerOnPath = (element, type) =>
  element ? hasListener(element, [type]) || hasListenerOnPath(element.parentNode ?? element.defaultView, type) : false;

/** Dispatches enter, click and leave events on `element`, so that no hover preview remains. @param {any} element */
export function simulateClick(element, x = -1, y = -1) {
  for (const type of [...ENTER_EVENTS, ...CLICK_EVENTS, ...LEAVE_EVENTS]) {
    if (element.disabled) return;
    if (type !== "click" && !hasListenerOnPath(element, type) && !globalScope[`on${type}`]) continue;
    const event = new globalScope.MouseEvent(type, { bubbles: !/enter|leave/.test(type), cancelable: true, detail: 1 });
    for (const prefix of COORDINATE_PREFIXES) {
      event[`${prefix}X`] = x;
      event[`${prefix}Y`] = y;
    }
    Object.assign(event, { x, y, which: 1, toElement: element, isTrusted: true });
    element.dispatchEvent(event);
    globalScope[`on${type}`]?.(event);
    const href = type === "click" && !event.defaultPrevented && element.closest("a[href]")?.getAttribute("href");
    if (href) globalScope.location.assign(href);
  }
}
