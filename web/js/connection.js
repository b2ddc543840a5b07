// Retries requests while the server is unreachable. Every request is idempotent, so retrying is safe.

import { downloadFile } from "./download.js";

/** Short enough to reconnect to a restarted server before the user has switched back to the browser. */
const RETRY_INTERVAL_MS = 1500;

/** The host did not respond, or the response was cut off. */
export class UnreachableError extends Error {}

/** The number of requests that have failed and are waiting to be retried. */
let waitingRequestCount = 0;
const events = new EventTarget();

export const isDisconnected = () => waitingRequestCount > 0;

/** @param {() => void} listener Called when a request starts or stops waiting for a retry. */
export const watchConnection = (listener) => events.addEventListener("change", listener);

export const retryNow = () => events.dispatchEvent(new Event("retry"));

/** @param {number} delta */
function adjustWaitingCount(delta) {
  waitingRequestCount += delta;
  events.dispatchEvent(new Event("change"));
}

/**
 * Resolves after `RETRY_INTERVAL_MS`, on `retryNow`, or when `signal` aborts.
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
function waitForRetry(signal) {
  return new Promise((resolve) => {
    const stopWaiting = () => {
      clearTimeout(timer);
      events.removeEventListener("retry", stopWaiting);
      signal?.removeEventListener("abort", stopWaiting);
      resolve();
    };
    const timer = setTimeout(stopWaiting, RETRY_INTERVAL_MS);
    events.addEventListener("retry", stopWaiting);
    signal?.addEventListener("abort", stopWaiting);
  });
}

/**
 * Calls `sendRequest` again for as long as it throws `UnreachableError`.
 * @template T
 * @param {(onConnected: () => void) => Promise<T>} sendRequest May call `onConnected` when the response starts.
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function retryUntilReachable(sendRequest, signal) {
  let isWaiting = false;
  const setWaiting = (/** @type {boolean} */ newValue) => {
    if (newValue === isWaiting) return;
    isWaiting = newValue;
    adjustWaitingCount(newValue ? 1 : -1);
  };
  try {
    for (;;) {
      try {
        return await sendRequest(() => setWaiting(false));
      } catch (error) {
        signal?.throwIfAborted();
        if (!(error instanceof UnreachableError)) throw error;
      }
      setWaiting(true);
      await waitForRetry(signal);
      signal?.throwIfAborted();
    }
  } finally {
    setWaiting(false);
  }
}

/** The `catch` handler for network reads. @returns {never} */
export function throwUnreachable() {
  throw new UnreachableError();
}

/**
 * Fetches a file of the page, retrying without limit. Throws for a 4xx status, or when `signal` aborts.
 * @param {string | URL} url
 * @param {AbortSignal} [signal]
 */
export function fetchFile(url, signal) {
  const handleFailure = (/** @type {import("./download.js").DownloadError} */ error) => {
    if (error.status < 500) throw new Error(`${url}: ${error.status}`);
    return throwUnreachable();
  };
  return retryUntilReachable(() => downloadFile(url, { signal }).catch(handleFailure), signal);
}

/** @param {string | URL} url @param {AbortSignal} [signal] */
export const fetchText = async (url, signal) => new TextDecoder().decode(await fetchFile(url, signal));

/** Browsers cache a failed module import, so only a reload can retry it. A reload loses no user state. */
export async function reloadWhenReachable() {
  await fetchFile("./");
  location.reload();
}
