// Runs CPython, by Pyodide, in sandboxed workers. The first worker boots it and takes a memory snapshot, from which
// each later one starts a fresh interpreter.

import { fetchText } from "../connection.js";
import { DownloadError } from "../download.js";
import { InputError } from "../engine/index.js";
import { loadCatalogues } from "../language.js";
import { loadItem, saveItem } from "../storage.js";
import { getOrCreate, startWorker } from "../workshop/sandbox.js";
import { CDN_HOST, downloadDistribution, locateDistribution } from "./distribution.js";
import { hideStatus, showConsentRequest, showProgress } from "./status.js";

/** @typedef {import("./runtime.js").RuntimeRequest} RuntimeRequest */

/** The download and first boot, shared by all callers. @type {Promise<RuntimeRequest> | undefined} */
let runtimePromise;
/** It stays alive, so that the browser keeps the compiled WebAssembly for later workers. @type {Worker | undefined} */
let firstWorker;
/** The number of callers that wait for the user's consent. */
let waitingCallerCount = 0;
const consentEvents = new EventTarget();

/** @template T @param {Promise<T>} promise @param {AbortSignal} signal @returns {Promise<T>} */
function rejectOnAbort(promise, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
    promise.then(resolve, reject);
  });
}

/**
 * Starts the interpreter in `worker`. Returns its snapshot, if `request` has none.
 * @param {Worker} worker @param {RuntimeRequest} request
 * @returns {Promise<Uint8Array | undefined>}
 */
function bootInterpreter(worker, request) {
  return new Promise((resolve, reject) => {
    const fail = (/** @type {string} */ error) =>
      reject(new InputError({ key: "pyodide.boot-failed", args: { error } }));
    worker.onerror = (event) => fail(event.message);
    worker.onmessage = ({ data }) => ("error" in data ? fail(data.error) : resolve(data.snapshot));
    worker.postMessage({ pythonRuntime: request });
  });
}

/** @param {import("./distribution.js").Distribution} distribution @returns {Promise<RuntimeRequest>} */
async function prepareRuntime(distribution) {
  const progress = showProgress(distribution.byteCount);
  try {
    const files = await downloadDistribution(distribution, progress.advance);
    progress.setIndeterminate();
    firstWorker = await startWorker(new URL("runtime.js", import.meta.url));
    const request = { files, abiVersion: distribution.release.abi_version, modules: {} };
    return { ...request, snapshot: await bootInterpreter(firstWorker, request) };
  } catch (error) {
    runtimePromise = undefined;
    firstWorker?.terminate();
    if (!(error instanceof DownloadError)) throw error;
    const key = distribution.isExternal ? "pyodide.cdn-failed" : "pyodide.download-failed";
    throw new InputError({ key, args: { cause: error.reason, host: CDN_HOST } });
  } finally {
    hideStatus();
  }
}

/** Resolves when the user agrees to the CDN, now or earlier. @param {number} byteCount @param {AbortSignal} signal */
async function waitForConsent(byteCount, signal) {
  if (loadItem("localStorage", "pyodide-host", /** @type {string} */ ("")) === CDN_HOST) return;
  const consentPromise = new Promise((resolve) => consentEvents.addEventListener("consent", resolve, { once: true }));
  showConsentRequest(CDN_HOST, byteCount, () => {
    saveItem("localStorage", "pyodide-host", CDN_HOST);
    consentEvents.dispatchEvent(new Event("consent"));
  });
  waitingCallerCount++;
  try {
    await rejectOnAbort(consentPromise, signal);
  } finally {
    if (--waitingCallerCount === 0 && !runtimePromise) hideStatus();
  }
}

/**
 * Downloads and boots Python, unless that is done. Throws `InputError` if it fails; the next call then tries again.
 * @param {AbortSignal} signal Stops the wait. A download that has started continues.
 */
export async function loadPython(signal) {
  if (!runtimePromise) {
    const [distribution] = await rejectOnAbort(Promise.all([locateDistribution(), loadCatalogues("python")]), signal);
    if (distribution.isExternal && !runtimePromise) await waitForConsent(distribution.byteCount, signal);
    runtimePromise ??= prepareRuntime(distribution);
  }
  return rejectOnAbort(runtimePromise, signal);
}

/** Returns the file name and text of a Python module. @param {URL} url */
const fetchModule = async ({ href }) => [href.split("/").at(-1), await getOrCreate(href, () => fetchText(href))];

/**
 * Starts a sandboxed worker with a fresh interpreter, which its code gets from `getPyodide` in `runtime.js`.
 * @param {URL} entryUrl The worker's module, as for `startWorker`.
 * @param {URL[]} moduleUrls Python files, which become importable by their base names.
 * @param {AbortSignal} signal
 */
export async function startPythonWorker(entryUrl, moduleUrls, signal) {
  const runtime = await loadPython(signal);
  const modules = Object.fromEntries(await rejectOnAbort(Promise.all(moduleUrls.map(fetchModule)), signal));
  const worker = await startWorker(entryUrl);
  try {
    await rejectOnAbort(bootInterpreter(worker, { ...runtime, modules }), signal);
    return worker;
  } catch (error) {
    worker.terminate();
    throw error;
  }
}
