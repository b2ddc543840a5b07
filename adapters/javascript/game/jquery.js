// Adds to jQuery the methods of older versions, and the plug-in behaviour that affects a game.
import { attachCaptures } from "./globals.js";

const NO_OP_PLUGINS =
  "tooltip popover collapse dropdown tab toast effect draggable button buttonset checkboxradio transition velocity animateCss fitText";
const isFunction = (/** @type {unknown} */ value) => typeof value === "function";

/** `proxy` and `one` wrap a game's callback in a closure, which must be exposed to snapshots. @param {any} jQuery */
function exposeClosures(jQuery) {
  const { event, proxy, fn } = jQuery;
  const [{ add }, { one }] = [event, fn];
  jQuery.proxy = (/** @type {unknown[]} */ ...args) => attachCaptures(proxy(...args), args);
  fn.one = function (/** @type {unknown[]} */ ...args) {
    event.add = (/** @type {any[]} */ ...[target, types, handler, ...otherArgs]) =>
      add.call(event, target, types, attachCaptures(handler, args), ...otherArgs);
    one.apply(this, args);
    event.add = add;
    return this;
  };
}

/** @param {any} jQuery */
export function patchJQuery(jQuery) {
  const { fn, fx, cssHooks } = jQuery;
  const { load } = fn;
  fx.off = true;
  exposeClosures(jQuery);
  cssHooks.width.get = (/** @type {any} */ element) => `${element.offsetWidth}px`;
  cssHooks.height.get = (/** @type {any} */ element) => `${element.offsetHeight}px`;
  for (const name of NO_OP_PLUGINS.split(" ")) {
    fn[name] = function (/** @type {unknown[]} */ ...args) {
      const onComplete = args.find(isFunction);
      return onComplete ? this.each(onComplete) : this;
    };
  }
  /** @type {ThisType<any> & object} */
  const methods = {
    size() {
      return this.length;
    },
    andSelf: fn.addBack,
    live: fn.on,
    load(/** @type {unknown} */ urlOrHandler) {
      return isFunction(urlOrHandler) ? this.on("load", urlOrHandler) : load.call(this, urlOrHandler);
    },
    switchClass(/** @type {string} */ oldClass, /** @type {string} */ newClass) {
      return this.removeClass(oldClass).addClass(newClass);
    },
    modal(/** @type {unknown} */ action) {
      const isClosing = action === "hide" || action === "close";
      return this.toggle(!isClosing).trigger(isClosing ? "hidden.bs.modal" : "shown.bs.modal");
    },
    dialog(/** @type {any} */ options = {}) {
      if (typeof options === "string") return /open|close/.test(options) ? this.toggle(options === "open") : this;
      for (const [label, button] of Object.entries(options.buttons ?? {})) {
        const onClick = jQuery.proxy(isFunction(button) ? button : button.click, this[0]);
        this.append(jQuery("<button>", { text: button.text ?? label, click: onClick }));
      }
      return this.toggle(options.autoOpen !== false);
    },
  };
  Object.assign(fn, methods);
}
