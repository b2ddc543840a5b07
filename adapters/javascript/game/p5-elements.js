// Emulates the DOM functions of p5.js, which create buttons, menus and paragraphs.
import { attachCaptures, UNIVERSAL_STUB } from "./globals.js";

const EVENT_TYPES = {
  mousePressed: "mousedown",
  mouseReleased: "mouseup",
  mouseClicked: "click",
  changed: "change",
  input: "input",
};

/** @param {any} document */
export function createElementFunctions(document) {
  /** @param {any} element @returns {any} */
  function wrapElement(element) {
    const isRadio = element.dataset.radio !== undefined;
    const createAccessor = (/** @type {string} */ name) => (/** @type {unknown} */ value) =>
      value === undefined ? element[name] : Reflect.set(element, name, value) && wrapper;
    const accessValue = (/** @type {string=} */ newValue) => {
      if (isRadio && newValue === undefined) return element.querySelector("input:checked")?.value ?? "";
      if (isRadio)
        return [...element.querySelectorAll("input")].map((input) =>
          Object.assign(input, { checked: input.value === newValue }),
        );
      return newValue === undefined && element.type === "range"
        ? Number(element.value)
        : createAccessor("value")(newValue);
    };
    /**
     * A method that returns nothing returns the wrapper instead, so that calls can be chained.
     * @type {Record<string | symbol, any>}
     */
    const methods = {
      html: createAccessor("innerHTML"),
      checked: createAccessor("checked"),
      id: createAccessor("id"),
      value: accessValue,
      selected: accessValue,
      hide: () => element.style.setProperty("display", "none"),
      show: () => element.style.setProperty("display", "block"),
      style: (name = "", propertyValue = "") => element.style.setProperty(name, propertyValue),
      attribute: (name = "", propertyValue = "") => element.setAttribute(name, propertyValue),
      removeAttribute: (name = "") => element.removeAttribute(name),
      class: createAccessor("className"),
      addClass: (name = "") => element.classList.add(name),
      removeClass: (name = "") => element.classList.remove(name),
      remove: () => element.remove(),
      option(label = "", optionValue = label) {
        const markup = isRadio
          ? `<label><input type="radio" name="${element.dataset.radio}" value="${optionValue}">${label}</label>`
          : `<option value="${optionValue}">${label}</option>`;
        element.insertAdjacentHTML("beforeend", markup);
      },
    };
    for (const [name, type] of Object.entries(EVENT_TYPES)) {
      methods[name] = (/** @type {Function} */ listener) =>
        element.addEventListener(
          type,
          attachCaptures((/** @type {unknown} */ event) => listener?.call(wrapper, event), [listener]),
        );
    }
    /** @type {any} */
    const wrapper = new Proxy(methods, {
      get(_, name) {
        if (name === "elt" || name === "canvas") return element;
        if (["width", "height", "x", "y"].includes(String(name))) return element[name] ?? 0;
        if (typeof name === "symbol") return UNIVERSAL_STUB[name];
        return (/** @type {unknown[]} */ ...args) => methods[name]?.(...args) ?? wrapper;
      },
    });
    return wrapper;
  }

  const appendElement = (/** @type {string} */ tag, /** @type {object} */ properties = {}) =>
    wrapElement(document.body.appendChild(Object.assign(document.createElement(tag), properties))).attribute(
      "data-p5",
      "",
    );
  const createElementFactory =
    (/** @type {string} */ tag) =>
    (innerHTML = "") =>
      appendElement(tag, { innerHTML });
  const functions = {
    createP: createElementFactory("p"),
    createDiv: createElementFactory("div"),
    createSpan: createElementFactory("span"),
    createButton: createElementFactory("button"),
    createElement: (tag = "div", text = "") => createElementFactory(tag)(text),
    createA: (_ = "", text = "") => createElementFactory("span")(text),
    createImg: () => appendElement("img"),
    createSelect: () => appendElement("select"),
    createInput: (value = "") => appendElement("input", { value }),
    createCheckbox: (title = "", checked = false) => appendElement("input", { type: "checkbox", title, checked }),
    createSlider: (min = 0, max = 100, value = min) => appendElement("input", { type: "range", min, max, value }),
    createRadio() {
      const element = document.body.appendChild(document.createElement("div"));
      element.dataset.radio = `radio${document.body.children.length}`;
      return wrapElement(element);
    },
    select: (selector = "") => [document.querySelector(selector)].filter(Boolean).map(wrapElement)[0] ?? null,
    removeElements() {
      for (const element of document.querySelectorAll("[data-p5]")) element.remove();
    },
    selectAll: (selector = "") => [...document.querySelectorAll(selector)].map(wrapElement),
  };
  return { wrap: wrapElement, functions };
}
