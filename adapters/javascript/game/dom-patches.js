// Patches happy-dom where it differs from browsers in ways that learners' pages depend on. Each case is tested in
// tests/games/pages/idioms.js.
import { defaultTreeAdapter, parse, parseFragment, serialize } from "../../../third_party/node/parse5.js";
import { CanvasContext } from "./canvas.js";
import { globalScope, UNIVERSAL_STUB } from "./globals.js";
import { findPropertyOwner, internalKeys } from "./happy-dom-internals.js";
import { isLaidOut } from "./visibility.js";

/** There is no layout, so every element except a canvas has this width and height. */
const ELEMENT_SIZE_PX = 300;
const MAX_CACHED_FRAGMENTS = 5000;
/** @type {Map<string, string>} */
const fragmentCache = new Map();

/** Returns `html` as a browser parses it, with every tag closed. @param {string} html */
export const normalizePage = (html) => serialize(parse(html));

/** @param {unknown} markup @param {any} parent */
function normalizeFragment(markup, { localName, namespaceURI }) {
  const html = markup === null ? "" : String(markup);
  if (!html.includes("<")) return html;
  const key = `${localName} ${html}`;
  if (fragmentCache.size > MAX_CACHED_FRAGMENTS) fragmentCache.clear();
  if (!fragmentCache.has(key))
    fragmentCache.set(
      key,
      serialize(parseFragment(defaultTreeAdapter.createElement(localName, namespaceURI, []), html, {})),
    );
  return fragmentCache.get(key);
}

/**
 * Defines the accessors and methods of `members` on the prototypes of `sample`.
 * @param {any} sample
 * @param {ThisType<any> & object} members
 */
function overrideMembers(sample, members) {
  for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(members)))
    Object.defineProperty(
      name in sample ? findPropertyOwner(sample, name) : findPropertyOwner(sample, "innerText"),
      name,
      member,
    );
}

/**
 * Passes each value that is assigned to the property `name` through `convert`.
 * @param {any} sample
 * @param {string} name
 * @param {(value: any, target: any) => unknown} convert
 */
function wrapSetter(sample, name, convert) {
  const owner = findPropertyOwner(sample, name);
  const { get, set } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  Object.defineProperty(owner, name, {
    get,
    set(value) {
      set?.call(this, convert(value, this));
    },
  });
}

/** Passes a method's arguments through `convert`. @param {any} owner @param {string} name @param {(args: any[], target: any) => unknown[]} convert */
function wrapArguments(owner, name, convert) {
  const method = owner[name];
  owner[name] = function (/** @type {unknown[]} */ ...args) {
    return method.apply(this, convert(args, this));
  };
}

/** Converts a hexadecimal colour to the `rgb()` form in which browsers serialize it. @param {string} hex */
function toRgb(hex) {
  const channels = hex.slice(1).match(hex.length > 4 ? /../g : /./g) ?? [];
  return `rgb(${channels.map((channel) => Number.parseInt(channel.padEnd(2, channel), 16)).join(", ")})`;
}

/** @param {any} window */
function patchValueConversions(window) {
  const createElement = (/** @type {string} */ tag) => window.document.createElement(tag);
  const toText = (/** @type {unknown} */ value) => String(value ?? "");
  wrapSetter(createElement("div"), "innerHTML", normalizeFragment);
  wrapSetter(createElement("div"), "textContent", toText);
  wrapSetter(Object.getPrototypeOf(createElement("select")), "value", toText);
  for (const dimension of ["width", "height"]) {
    wrapSetter(createElement("canvas"), dimension, (size, canvas) => {
      canvas.noughtsContext?.reset();
      return size;
    });
  }
  wrapArguments(Object.getPrototypeOf(createElement("div").classList), "contains", (args) => args.map(String));
  wrapArguments(window.CSSStyleDeclaration.prototype, "setProperty", ([name, value, priority]) => [
    name,
    toText(value)
      .replace(/^#([\da-f]{3}){1,2}$/i, toRgb)
      .replace(/(?<=url\(\s*["'])[^"']*/g, (url) => url.replaceAll(" ", "%20")),
    priority,
  ]);
  wrapArguments(window.Element.prototype, "setAttribute", (args, element) => {
    if (/^on/i.test(args[0])) element[internalKeys.properties]?.delete(args[0].toLowerCase());
    return args;
  });
  overrideMembers(createElement("div"), {
    insertAdjacentHTML(/** @type {string} */ position, /** @type {string} */ html) {
      const container = createElement(
        /^(beforebegin|afterend)$/i.test(position) ? this.parentNode.localName : this.localName,
      );
      container.innerHTML = html;
      const method = { beforebegin: "before", afterbegin: "prepend", beforeend: "append" }[position.toLowerCase()];
      this[method ?? "after"](...container.childNodes);
    },
    get innerText() {
      return this.textContent.replace(/[ \t\r\n]+/g, " ").replace(/^ | $/g, "");
    },
    set innerText(text) {
      this.textContent = text === null ? "" : String(text);
    },
  });
  Object.defineProperty(window.Attr.prototype, "nodeValue", {
    get() {
      return this.value;
    },
  });
}

/** @param {any} window */
function addLayout(window) {
  const getSize = (/** @type {any} */ element, /** @type {string} */ dimension) =>
    element.tagName === "CANVAS" ? element[dimension] : ELEMENT_SIZE_PX * Number(isLaidOut(element));
  overrideMembers(window.document.createElement("canvas"), {
    getContext() {
      if (!this.noughtsContext) window.document.noughtsCanvases.push(this);
      this.noughtsContext ??= new CanvasContext(this);
      return this.noughtsContext;
    },
    get offsetWidth() {
      return getSize(this, "width");
    },
    get offsetHeight() {
      return getSize(this, "height");
    },
    get clientWidth() {
      return this.offsetWidth;
    },
    get clientHeight() {
      return this.offsetHeight;
    },
    get offsetParent() {
      return isLaidOut(this) ? window.document.body : null;
    },
    getBoundingClientRect() {
      return new window.DOMRect(0, 0, this.offsetWidth, this.offsetHeight);
    },
    getClientRects() {
      return isLaidOut(this) ? [this.getBoundingClientRect()] : [];
    },
    animate() {
      /** @type {Record<string, any>} */
      const animation = {
        play: UNIVERSAL_STUB,
        pause: UNIVERSAL_STUB,
        cancel: UNIVERSAL_STUB,
        finished: Promise.resolve(),
      };
      animation.addEventListener = (type = "", listener = UNIVERSAL_STUB) =>
        Reflect.set(animation, `on${type}`, listener);
      globalScope.setTimeout(() => animation.onfinish?.());
      return animation;
    },
  });
}

/** @param {any} window */
export function patchDocument(window) {
  patchValueConversions(window);
  addLayout(window);
  window.document.noughtsCanvases = [];
  window.document.fonts = { ready: Promise.resolve(), load: async () => [], add: UNIVERSAL_STUB };
  window.navigator.vibrate = UNIVERSAL_STUB;
}
