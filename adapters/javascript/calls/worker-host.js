// Runs the adapter in the page's worker.

import { createAdapter } from "./adapter.js";
import { createCpuClock } from "./cpu-clock.js";
import { stripJsx } from "./jsx.js";
import { HEARTBEAT } from "./watchdog.js";

const sendMessage = postMessage.bind(globalThis);
const getCpuSeconds = createCpuClock(performance.now.bind(performance), () => sendMessage(HEARTBEAT));
// biome-ignore lint/security/noGlobalEval: running the learner's code is this worker's purpose
const host = { evaluateScript: globalThis.eval, getCpuSeconds, transpile: stripJsx };
/** @type {ReturnType<typeof createAdapter>} */
let adapter;

/** @param {import("../../../web/js/types").Source[]} files @param {string} specifier @param {string} importer */
function findLocalModule(files, specifier, importer) {
  if (!specifier.startsWith(".")) return undefined;
  const resolvePath = (/** @type {string} */ path, base = "") => new URL(path, `file:///${base}`).pathname;
  const paths = ["", ".js", ".jsx", "/index.js"].map((suffix) => resolvePath(specifier + suffix, importer));
  // Files that are chosen one by one have lost their directories.
  const hasBaseName = (/** @type {string} */ name) => paths.some((path) => path.endsWith(resolvePath(name)));
  return files.find(({ name }) => paths.includes(resolvePath(name))) ?? files.find(({ name }) => hasBaseName(name));
}

addEventListener("unhandledrejection", (event) => event.preventDefault());
// An error in one of the bot's callbacks is not a failure of the worker.
addEventListener("error", (event) => event.preventDefault());
addEventListener("message", async ({ data }) => {
  if (data.files) {
    Object.assign(globalThis, { postMessage() {}, close() {} });
    adapter = createAdapter({ ...host, findLocalModule: findLocalModule.bind(null, data.files) }, data);
    sendMessage(await adapter.loadProgram());
  }
  for (const call of data.calls ?? []) {
    const reply = await adapter.handleCall(call);
    sendMessage(reply);
    // One timeout is enough for a verdict, so the rest of the batch is skipped.
    if (reply.failure?.kind === "timeout" && !call.patch) return sendMessage(null);
  }
});
