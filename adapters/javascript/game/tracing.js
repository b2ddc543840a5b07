// Traces the calls of a game's search in the last step, if the checker has requested it.
import path from "node:path";
import { instrumentScript } from "../calls/instrument.js";
import { createTracer } from "../calls/tracer.js";
import { defineGlobals } from "./globals.js";

export let isTracing = false;

/** @param {import("./session.js").Session} session */
export function installTracer(session) {
  const tracedNames = session.setup.traced_functions;
  isTracing = tracedNames.length > 0;
  if (!isTracing) return;
  let tracer = createTracer();
  session.stepListeners.push(() => {
    // A tracer references the variables of one run, so each run needs a new one.
    if (session.step.depth === 1) tracer = createTracer();
    defineGlobals({ noughtsTracer: tracer });
    if (session.isRequestedStep) tracer.startTracing(tracedNames);
  });
  session.screenReporters.push((screen) => Object.assign(screen, { trace: tracer.stopTracing() }));
}

/** @param {string} code @param {{filename?: string, lineOffset?: number}} location */
export function instrumentForTracing(code, { filename = "", lineOffset = 0 }) {
  return instrumentScript("\n".repeat(lineOffset) + code, path.basename(filename)).slice(lineOffset);
}
