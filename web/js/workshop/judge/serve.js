// Answers the page's requests to the judge, in a worker.

import { HEARTBEAT } from "../../../../adapters/javascript/calls/watchdog.js";
import { chooseMove, judgeStep } from "./judge.js";
import { progress } from "./program.js";

/** @param {() => import("./types").Language} getLanguage Called for each request. */
export function serveRequests(getLanguage) {
  const sendMessage = postMessage.bind(globalThis);
  progress.report = () => sendMessage(HEARTBEAT);
  addEventListener("unhandledrejection", (event) => event.preventDefault());
  addEventListener("message", ({ data: { stepCodes, cells } }) => {
    if (!stepCodes) return;
    Object.assign(globalThis, { postMessage() {}, close() {} });
    sendMessage(cells ? chooseMove(getLanguage(), stepCodes, cells) : judgeStep(getLanguage(), stepCodes));
  });
}
