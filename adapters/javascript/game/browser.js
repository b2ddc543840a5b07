// Installs a happy-dom window as this process's global scope.
import { GlobalWindow } from "../../../third_party/node/happy-dom.js";
import { patchDocument } from "./dom-patches.js";
import { patchEventDispatch } from "./events.js";
import { defineGlobals, globalScope, isBuiltIn, UNIVERSAL_STUB } from "./globals.js";
import { discoverInternalKeys, internalKeys } from "./happy-dom-internals.js";
import { replaceSelectors } from "./selectors.js";

const SETTINGS = {
  disableJavaScriptFileLoading: true,
  disableCSSFileLoading: true,
  disableIframePageLoading: true,
  handleDisabledFileLoadingAsSuccess: true,
  disableComputedStyleRendering: true,
  navigation: {
    disableMainFrameNavigation: true,
    disableChildFrameNavigation: true,
    disableChildPageNavigation: true,
    disableFallbackToSetURL: true,
  },
};
const WINDOW_PROPERTIES =
  "document navigator history screen localStorage sessionStorage customElements innerWidth innerHeight outerWidth outerHeight devicePixelRatio scrollX scrollY pageXOffset pageYOffset";
const WINDOW_METHODS = "addEventListener removeEventListener dispatchEvent getComputedStyle matchMedia getSelection";
const STUBBED_GLOBALS =
  "Audio AudioContext webkitAudioContext speechSynthesis SpeechSynthesisUtterance XMLHttpRequest WebSocket Notification FontFace scrollTo scrollBy scroll close focus blur print postMessage stop CSS visualViewport Path2D";
const WINDOW_HANDLERS = "onload onresize onkeydown onkeyup onkeypress onclick";

/** @type {{takeRecords: () => void}[]} */
const observers = [];

/** Discards pending mutation records, so that a game's observers do not see a snapshot being restored. */
export function discardMutationRecords() {
  for (const observer of observers) observer.takeRecords();
}

/** @param {(error: unknown) => void} onError */
export function openWindow(onError) {
  const window = new GlobalWindow({ url: "http://localhost/", settings: SETTINGS, console: UNIVERSAL_STUB });
  discoverInternalKeys(window.document.body, new window.Event(""));
  discoverInternalKeys(window.document.body[internalKeys.attributes]);
  patchEventDispatch(window, onError);
  patchDocument(window);
  window.document.noughtsObservers = [];
  replaceSelectors(window);
  // These replace Node.js's classes of the same name, such as `Storage`: the page's objects are not instances of those.
  const classes = Object.keys(window).filter(
    (name) => /^[A-Z]/.test(name) && (!isBuiltIn(name) || !Object.is(window[name], globalScope[name])),
  );
  // happy-dom gives each window its own subclass of `EventTarget`, from which nodes do not inherit. That subclass
  // constructs the instances, and the base class supplies the prototype that a page tests or extends.
  /** @returns {object} */
  function EventTarget() {
    const { constructor: _, ...descriptors } = Object.getOwnPropertyDescriptors(window.EventTarget.prototype);
    return Object.defineProperties(Reflect.construct(window.EventTarget, [], new.target), descriptors);
  }
  EventTarget.prototype = Object.getPrototypeOf(window.EventTarget.prototype);
  function Image() {
    const image = window.document.createElement("img");
    globalScope.setTimeout(() => image.dispatchEvent(new window.Event("load")));
    return image;
  }
  class MutationObserver extends window.MutationObserver {
    /** @param {Function} listener */
    constructor(listener) {
      super(listener);
      this.listener = listener;
      window.document.noughtsObservers.push(this);
      observers.push(/** @type {any} */ (this));
    }
  }
  function Option(text = "", value = text) {
    return Object.assign(window.document.createElement("option"), { textContent: text, value });
  }
  defineGlobals({
    ...Object.fromEntries(classes.map((name) => [name, window[name]])),
    EventTarget,
    Image,
    Option,
    MutationObserver,
  });
  defineGlobals({
    ...Object.fromEntries(WINDOW_PROPERTIES.split(" ").map((name) => [name, window[name]])),
    ...Object.fromEntries(WINDOW_METHODS.split(" ").map((name) => [name, window[name].bind(window)])),
    ...Object.fromEntries(STUBBED_GLOBALS.split(" ").map((name) => [name, UNIVERSAL_STUB])),
    ...Object.fromEntries(["window", "self", "frames", "top", "parent"].map((name) => [name, globalScope])),
    ...Object.fromEntries(WINDOW_HANDLERS.split(" ").map((name) => [name, null])),
    webkitRequestAnimationFrame: globalScope.requestAnimationFrame,
    open: (url = "") => void (/^[^:]*\.html?\b/.test(url) && globalScope.location.assign(url)),
    name: "",
    status: "",
    fetch: () => new Promise(() => {}),
  });
  return window;
}
