// CSS selectors, implemented with css-select. happy-dom's own implementation misses changes to `:checked` and
// `:empty`, and accepts jQuery's extensions as valid.
import { compile } from "../../../third_party/node/css-select.js";
import { getChildElements, getChildNodes, internalKeys } from "./happy-dom-internals.js";

/** A name that needs no escaping in a selector. */
const IDENTIFIER = /^\s*(-?[a-z_][\w-]*\s*)+$/i;
const { Array: NativeArray, Map: NativeMap } = globalThis;

const matchNothing = () => false;
const isTag = (/** @type {any} */ node) => node.nodeType === 1;

/** @param {any} root @param {(element: any) => boolean} predicate @param {any[]} matches */
function collectMatches(root, predicate, matches, maxCount = Infinity) {
  for (const child of getChildElements(root)) {
    if (matches.length < maxCount && predicate(child)) matches.push(child);
    if (matches.length < maxCount) collectMatches(child, predicate, matches, maxCount);
  }
  return matches;
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const adapter = {
  isTag,
  getAttributeValue: (element, name) => element.getAttribute(name) ?? undefined,
  hasAttrib: (element, name) => element.hasAttribute(name),
  getName: (element) => element.localName.toLowerCase(),
  getChildren: getChildNodes,
  getParent: (node) => node.parentNode,
  getSiblings: (node) => (node.parentNode ? getChildNodes(node.parentNode) : [node]),
  getText: (node) => node.textContent,
  existsOne: (predicate, nodes) =>
    nodes
      .filter(isTag)
      .some((/** @type {any} */ node) => predicate(node) || collectMatches(node, predicate, [], 1).length > 0),
  // Compares the child arrays, since a `select` element and its proxy are distinct objects for the same node.
  equals: (left, right) => getChildNodes(left) === getChildNodes(right),
};

/** @type {Record<string, (element: any) => boolean>} */
const pseudos = {
  "is-checked": (element) => Boolean(element.tagName === "OPTION" ? element.selected : element.checked),
  empty: (element) => getChildNodes(element).every((node) => !isTag(node) && (node.nodeType !== 3 || node.data === "")),
  focus: matchNothing,
  "focus-visible": matchNothing,
  "focus-within": matchNothing,
};

/** @type {Map<string, (element: unknown) => boolean>} */
const compiledSelectors = new NativeMap();

/** @param {unknown} selectorValue @param {any} scopeElement */
function compileSelector(selectorValue, scopeElement) {
  const selector = String(selectorValue);
  const cachedMatcher = compiledSelectors.get(selector);
  if (cachedMatcher) return cachedMatcher;
  const closedSelector = /\[[^\]]*$/.test(selector) ? `${selector}]` : selector;
  const text = closedSelector.replace(/:(checked|selected)\b/g, ":is-checked");
  const options = { adapter, pseudos, cacheResults: false, relativeSelector: false };
  if (text.includes(":scope")) return compile(text, options, [scopeElement]);
  compiledSelectors.set(selector, compile(text, options));
  return compileSelector(selector, scopeElement);
}

class ElementList extends NativeArray {
  static [Symbol.species] = NativeArray;

  /** @param {number} index */
  item(index) {
    return this[index] ?? null;
  }
}

/** @param {any} window */
export function replaceSelectors(window) {
  const { document, Element, DocumentFragment } = window;
  // happy-dom reads this private field of a node list.
  Object.defineProperty(ElementList.prototype, internalKeys.items, {
    get() {
      return this;
    },
  });
  for (const sample of [document, document.body, new DocumentFragment()]) {
    let owner = sample;
    while (!Object.hasOwn(owner, "querySelector")) owner = Object.getPrototypeOf(owner);
    const { getElementsByClassName } = owner;
    /** @type {ThisType<any> & object} */
    const methods = {
      querySelector(/** @type {string} */ selector) {
        return collectMatches(this, compileSelector(selector, this), [], 1)[0] ?? null;
      },
      querySelectorAll(/** @type {string} */ selector) {
        return collectMatches(this, compileSelector(selector, this), new ElementList());
      },
      getElementsByClassName(/** @type {unknown} */ namesValue) {
        const names = String(namesValue);
        if (IDENTIFIER.test(names)) return getElementsByClassName.call(this, names);
        const classNames = names.trim().split(/\s+/);
        return collectMatches(
          this,
          (element) => classNames.every((className) => element.classList.contains(className)),
          new ElementList(),
        );
      },
    };
    Object.assign(owner, methods);
  }
  Element.prototype.matches = function (/** @type {string} */ selector) {
    return compileSelector(selector, this)(this);
  };
  Element.prototype.closest = function (/** @type {string} */ selector) {
    return this.matches(selector) ? this : (this.parentElement?.closest(selector) ?? null);
  };
}
