// Downloads files with a timeout, and has the static site keep its optional files for offline use.

/** A download fails after this long without a byte. A slow one has no time limit. */
const STALL_TIMEOUT_SECONDS = 15;

/** A download failed. `reason` is the cause, as a clause for a message. */
export class DownloadError extends Error {
  /** @param {"stalled" | "unreachable" | "status" | "damaged"} kind @param {Record<string, string>} [args] */
  constructor(kind, args = {}) {
    super(`the download failed: ${kind} ${JSON.stringify(args)}`);
    this.kind = kind;
    this.status = Number(args.status);
    /** @type {import("./types").Message} */
    this.reason = { key: `transfer.${kind}`, args };
  }
}

/**
 * Fetches `url` once. Throws `DownloadError` if the request fails or stalls.
 * @param {string | URL} url
 * @param {{onChunk?: (byteCount: number) => void, signal?: AbortSignal}} options `onChunk` gets each chunk's size.
 */
export async function downloadFile(url, { onChunk, signal } = {}) {
  const controller = new AbortController();
  const startTimer = () => setTimeout(() => controller.abort(), STALL_TIMEOUT_SECONDS * 1000);
  let timer = startTimer();
  try {
    const requestSignal = AbortSignal.any([controller.signal, ...(signal ? [signal] : [])]);
    const response = await fetch(url, { signal: requestSignal, referrerPolicy: "no-referrer" });
    if (!response.ok || !response.body) throw new DownloadError("status", { status: String(response.status) });
    const reader = response.body.getReader();
    const chunks = [];
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(timer);
      timer = startTimer();
      chunks.push(chunk.value);
      onChunk?.(chunk.value.length);
    }
    const bytes = new Uint8Array(chunks.reduce((byteCount, chunk) => byteCount + chunk.length, 0));
    let offset = 0;
    for (const chunk of chunks) {
      bytes.set(chunk, offset);
      offset += chunk.length;
    }
    return bytes.buffer;
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof DownloadError) throw error;
    if (controller.signal.aborted) throw new DownloadError("stalled", { count: String(STALL_TIMEOUT_SECONDS) });
    throw new DownloadError("unreachable");
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Has the service worker cache the optional files of `group`, once it is active. Without one, nothing happens.
 * @param {"book" | "pyodide" | "python"} group
 * @param {Record<string, ArrayBuffer>} files The files that are already downloaded, by their paths in the site.
 */
export function cacheForOffline(group, files = {}) {
  navigator.serviceWorker?.ready.then(({ active }) => active?.postMessage({ group, files }));
}
