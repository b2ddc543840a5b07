// The client for the engine, which runs in the server, or on the static site in a Web Worker.

import { sendToServer } from "./server.js";
import { sendToWorker } from "./workers.js";

/** @typedef {import("../types").Operations} Operations */

export const isStaticSite = document.documentElement.dataset.engine === "wasm";

/** Invalid input, such as an illegal position or a malformed URL. `reason` is the message for the user. */
export class InputError extends Error {
  /** @param {import("../types").Message} reason */
  constructor(reason) {
    super(reason.key);
    this.reason = reason;
  }
}

/**
 * Runs `operation`, and returns its last response. Throws `InputError` if the engine rejects `fields`.
 * @template {keyof Operations} Operation
 * @param {Operation} operation
 * @param {Operations[Operation][0]} fields
 * @param {AbortSignal} signal Cancels the search, and rejects the promise.
 * @param {(update: Operations[Operation][1]) => void} [onUpdate] Called with each streamed response.
 * @returns {Promise<Operations[Operation][1]>}
 */
export async function callEngine(operation, fields, signal, onUpdate) {
  signal.throwIfAborted();
  /** @type {Operations[Operation][1] & {error?: import("../types").Message} | undefined} */
  let lastResponse;
  const sendRequest = isStaticSite ? sendToWorker : sendToServer;
  const body = JSON.stringify({ op: operation, ...fields });
  await sendRequest(operation, body, signal, (line) => {
    lastResponse = JSON.parse(line);
    if (lastResponse && !lastResponse.error && !signal.aborted) onUpdate?.(lastResponse);
  });
  signal.throwIfAborted();
  if (!lastResponse) throw new Error(`the engine sent no response to the operation "${operation}"`);
  if (lastResponse.error) throw new InputError(lastResponse.error);
  return lastResponse;
}

/** Returns a function that creates abort signals. Each signal aborts when the next is created or its parent aborts. */
export function createSignalFactory() {
  let controller = new AbortController();
  return (/** @type {AbortSignal} */ parentSignal) => {
    controller.abort();
    controller = new AbortController();
    return AbortSignal.any([parentSignal, controller.signal]);
  };
}
