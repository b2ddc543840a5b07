// The transport to the WebAssembly engine. A busy worker cannot receive messages, so a search is cancelled by
// terminating its worker. A new worker starts quickly from the cached compiled module.

import { fetchFile } from "../connection.js";
import { blameMissingBook, provideBook } from "./book.js";

/** The operations of two modules. All others are in `lessons`. Each module is fetched on first use. */
const MODULE_OPERATIONS = Object.entries({
  play: ["game", "move", "hint", "analyse", "explain", "review", "solver-nodes"],
  python: ["check-game"],
});

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const compiledModules = new Map();
/**
 * One worker for each module, and one for the tree view, which caches its recorded trace.
 * @type {Map<string, Worker>}
 */
const idleWorkers = new Map();

/** @param {string} name */
async function startWorker(name) {
  // Streaming compilation requires the MIME type `application/wasm`, which not every host sends.
  const modulePromise = compiledModules.get(name) ?? fetchFile(`wasm/${name}_bg.wasm`).then(WebAssembly.compile);
  compiledModules.set(name, modulePromise);
  const module = await modulePromise.catch((error) => {
    compiledModules.delete(name);
    throw error;
  });
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.postMessage({ name, module });
  return worker;
}

/** @param {string} operation @param {string} body @param {AbortSignal} signal @param {(line: string) => void} onLine */
export async function sendToWorker(operation, body, signal, onLine) {
  const moduleName = MODULE_OPERATIONS.find(([, operations]) => operations.includes(operation))?.[0] ?? "lessons";
  const workerKey = operation === "trace" ? operation : moduleName;
  const idleWorker = idleWorkers.get(workerKey);
  idleWorkers.delete(workerKey);
  const worker = idleWorker ?? (await startWorker(moduleName));
  const listenerController = new AbortController();
  try {
    const hasNeededBook = await provideBook(worker, operation, body);
    await new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason), { signal: listenerController.signal });
      worker.onerror = reject;
      worker.onmessage = ({ data }) => {
        onLine(hasNeededBook ? data.line : blameMissingBook(data.line));
        if (data.isLast) resolve(undefined);
      };
      worker.postMessage(body);
    });
    idleWorkers.get(workerKey)?.terminate();
    idleWorkers.set(workerKey, worker);
  } catch (error) {
    worker.terminate();
    throw error;
  } finally {
    listenerController.abort();
  }
}
