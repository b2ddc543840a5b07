// Loads a page into the window: its markup, libraries and scripts, with the corresponding lifecycle events.
import { collectElements } from "./board.js";
import { compileHandler } from "./events.js";
import { globalScope, isBuiltIn } from "./globals.js";
import { LIBRARY_LOADERS, stubGlobals } from "./libraries.js";
import { compileScript, isModule } from "./loader.js";
import { installP5 } from "./p5.js";

/** @param {any} document */
function exposeNamedElements(document) {
  for (const element of collectElements(document.body)) {
    for (const name of [element.id, element.getAttribute("name")].filter(Boolean)) {
      if (!isBuiltIn(name)) globalScope[name] ??= element;
      if (/FORM|IMG/.test(element.tagName) && !(name in document)) document[name] = element;
    }
  }
}

/** @param {any} document @param {import("./markup.js").Script} source */
function runScript(document, source) {
  const { script, names } = compileScript(source);
  // A variable shadows the element whose id is its name.
  for (const name of names)
    if (globalScope[name]?.nodeType && globalScope[name].id === name) globalScope[name] = undefined;
  let writtenHtml = "";
  const write = (/** @type {unknown[]} */ ...texts) => {
    writtenHtml += texts.join("");
  };
  Object.assign(document, { write, writeln: write });
  try {
    script.runInThisContext({ displayErrors: false });
  } finally {
    if (writtenHtml) {
      (document.querySelector(`body [data-offset="${source.sourceOffset}"]`) ?? document.body.lastChild)?.before(
        document.createRange().createContextualFragment(writtenHtml),
      );
      exposeNamedElements(document);
    }
  }
}

/**
 * @param {any} window @param {import("./markup.js").ParsedPage} parsedPage
 * @param {import("./loader.js").ModuleRegistry} modules @param {(callback: Function) => void} runGuarded
 */
export function loadPage(window, parsedPage, modules, runGuarded) {
  const { document } = window;
  const setReadyState = (/** @type {string} */ value) => {
    Object.defineProperty(document, "readyState", { value, configurable: true, enumerable: true, writable: true });
    runGuarded(() => document.dispatchEvent(new window.Event("readystatechange")));
  };
  setReadyState("loading");
  document.open().write(parsedPage.html);
  exposeNamedElements(document);
  for (const name of parsedPage.libraries) LIBRARY_LOADERS[name]?.();
  const startSketch = parsedPage.libraries.includes("p5") ? installP5(document) : () => {};
  stubGlobals(parsedPage.stubbedGlobals);
  for (const script of parsedPage.scripts) {
    const isModuleScript = script.isModule ?? isModule(script);
    runGuarded(() => (isModuleScript ? modules.runEntry(script) : runScript(document, script)));
  }
  setReadyState("interactive");
  document.dispatchEvent(new window.Event("DOMContentLoaded", { bubbles: true }));
  const loadEvent = new window.Event("load");
  window.dispatchEvent(loadEvent);
  const onload = [globalScope.onload, document.body.onload].find((candidate) => typeof candidate === "function");
  runGuarded(() => (onload ?? compileHandler(document.body.getAttribute("onload") ?? "")).call(globalScope, loadEvent));
  runGuarded(startSketch);
  setReadyState("complete");
}
