// Every access to happy-dom's private fields. Its public collections are proxies, which are many times slower.

const SYMBOL_DESCRIPTIONS = {
  nodes: "nodeArray",
  elements: "elementArray",
  listeners: "listeners",
  options: "listenerOptions",
  properties: "propertyEventListeners",
  items: "items",
  attributes: "attributes",
  isPropagationStopped: "immediatePropagationStopped",
};

/** @type {Record<string, symbol>} */
export const internalKeys = {};

/** Fills `internalKeys`. @param {object[]} samples Objects that have some of the private fields. */
export function discoverInternalKeys(...samples) {
  for (const key of samples.flatMap(Object.getOwnPropertySymbols))
    for (const [name, description] of Object.entries(SYMBOL_DESCRIPTIONS))
      if (key.description === description) internalKeys[name] = key;
}

/**
 * Returns the object in the prototype chain of `object` that defines `name`.
 * @param {any} object
 * @param {string} name
 * @returns {any}
 */
export const findPropertyOwner = (object, name) =>
  Object.hasOwn(object, name) ? object : findPropertyOwner(Object.getPrototypeOf(object), name);

/** @param {any} node @returns {readonly any[]} */
export const getChildNodes = (node) => node[internalKeys.nodes];
/** @param {any} node @returns {readonly any[]} */
export const getChildElements = (node) => node[internalKeys.elements];

/**
 * Returns the maps in which happy-dom stores the listeners of `target`.
 * @param {any} target
 * @returns {Map<string, any>[]}
 */
export function getListenerMaps(target) {
  const [listeners, options, properties] = [
    target[internalKeys.listeners],
    target[internalKeys.options],
    target[internalKeys.properties],
  ];
  const listenerMaps = [listeners.bubbling, listeners.capturing, options.bubbling, options.capturing];
  return properties ? [...listenerMaps, properties] : listenerMaps;
}
