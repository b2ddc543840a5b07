// Runs a learner's code in a worker that can be terminated. The worker has an opaque origin, so it cannot access the
// page's storage, and the Content Security Policy of `sandbox.html`, so it cannot access the network.

import { HEARTBEAT, SILENCE_TIMEOUT_SECONDS, startWatchdog } from "../../../adapters/javascript/calls/watchdog.js";
import { fetchText } from "../connection.js";
import { createHtml } from "../dom.js";
import { InputError } from "../engine/index.js";

const IMPORT_STATEMENT = /^import (\{[^}]*\}|\* as \w+) from "(\.[^"]+)"/gm;

/** An uncaught exception in a worker. */
export class WorkerError extends Error {}

/** Rejected promises are evicted, so that they can be retried. @type {Map<string, Promise<any>>} */
const promiseCache = new Map();

/** @template T @param {string} name @param {() => Promise<T>} createValue @returns {Promise<T>} */
export function getOrCreate(name, createValue) {
  const promise = promiseCache.get(name) ?? createValue();
  promiseCache.set(name, promise);
  promise.catch(() => promiseCache.delete(name));
  return promise;
}

/**
 * Adds the module at `url` to `modules`, after its imports. The worker cannot fetch, so it receives one script.
 * @param {URL} url
 * @param {Map<string, string>} modules
 */
async function bundleModules(url, modules = new Map()) {
  const text = await getOrCreate(url.href, () => fetchText(url.href));
  const importUrls = Array.from(text.matchAll(IMPORT_STATEMENT), ([, , path]) => new URL(path, url));
  await Promise.all(importUrls.map(({ href }) => getOrCreate(href, () => fetchText(href))));
  for (const importUrl of importUrls) if (!modules.has(importUrl.href)) await bundleModules(importUrl, modules);
  const exportNames = Array.from(text.matchAll(/^export (?:const|function|class) (\w+)/gm), ([, name]) => name);
  const body = text
    .replace(
      IMPORT_STATEMENT,
      (_, bindings, path) => `const ${bindings.replace("* as ", "")} = modules["${new URL(path, url)}"]`,
    )
    .replace(/^export /gm, "");
  return modules.set(url.href, `modules["${url}"] = (() => {${body}\nreturn { ${exportNames} }; })();`);
}

/** @param {URL} entryUrl */
async function createWorkerUrl(entryUrl) {
  const script = [
    "const modules = {};",
    ...(await bundleModules(entryUrl)).values(),
    "//# sourceURL=noughts-adapter.js",
  ];
  return `data:text/javascript;charset=utf-8,${encodeURIComponent(script.join("\n"))}`;
}

async function openRealm() {
  const frame = createHtml("iframe", { src: "sandbox.html", hidden: "", title: "Sandbox" });
  await new Promise((resolve) => document.body.appendChild(frame).addEventListener("load", resolve));
  // If the frame failed to load, it has no security policy, so no code may run in it.
  if (!frame.contentDocument?.querySelector("meta[http-equiv]"))
    throw new Error("sandbox.html did not load with its Content Security Policy");
  return /** @type {typeof globalThis} */ (/** @type {unknown} */ (frame.contentWindow));
}

/** @param {URL} entryUrl The worker's module. It and its imports may export only by `const`, `function` and `class`. */
export async function startWorker(entryUrl) {
  const [workerUrl, realm] = await Promise.all([
    getOrCreate(`worker ${entryUrl}`, () => createWorkerUrl(entryUrl)),
    getOrCreate("realm", openRealm),
  ]);
  return new realm.Worker(workerUrl, { type: "module" });
}

/**
 * Sends `request`, and collects `replyCount` replies, or fewer if the worker sends `null`. An unresponsive worker may
 * only be starved of CPU time, so it causes an `InputError` with `timeoutMessageKey`, not a verdict.
 * @param {Worker} worker
 * @param {unknown} request
 * @param {number} replyCount
 * @param {string} timeoutMessageKey
 * @param {AbortSignal} signal
 * @returns {Promise<any[]>}
 */
export async function collectReplies(worker, request, replyCount, timeoutMessageKey, signal) {
  signal.throwIfAborted();
  let stopWatchdog = () => {};
  try {
    return await new Promise((resolve, reject) => {
      const reason = { key: timeoutMessageKey, args: { count: String(SILENCE_TIMEOUT_SECONDS) } };
      const watchdog = startWatchdog(() => reject(new InputError(reason)));
      stopWatchdog = watchdog.stop;
      /** @type {unknown[]} */
      const replies = [];
      signal.addEventListener("abort", () => reject(signal.reason));
      worker.onerror = (event) => reject(new WorkerError(event.message));
      worker.onmessage = ({ data }) => {
        watchdog.reset();
        if (data === null || (data !== HEARTBEAT && replies.push(data) === replyCount)) resolve(replies);
      };
      worker.postMessage(request);
    });
  } finally {
    stopWatchdog();
  }
}
