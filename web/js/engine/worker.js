// @ts-expect-error The site's build generates this module.
import * as lessons from "../../wasm/lessons.js";
// @ts-expect-error The site's build generates this module.
import * as play from "../../wasm/play.js";
// @ts-expect-error The site's build generates this module.
import * as python from "../../wasm/python.js";

/** @type {Record<string, any>} */
const MODULES = { play, lessons, python };
let engine = play;

addEventListener("message", ({ data }) => {
  if (data instanceof Uint8Array) return postMessage(engine.install_book(data));
  if (typeof data !== "string") {
    engine = MODULES[data.name];
    return engine.initSync({ module: data.module });
  }
  const line = engine.handle_request(data, (/** @type {string} */ update) => postMessage({ line: update }));
  postMessage({ line, isLast: true });
});
