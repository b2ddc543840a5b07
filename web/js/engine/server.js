// The transport to `noughts serve`, which streams its responses as JSON Lines.

import { retryUntilReachable, throwUnreachable } from "../connection.js";

const [HTTP_CONTENT_TOO_LARGE, HTTP_SERVICE_UNAVAILABLE] = [413, 503];

/** @param {string} _operation @param {string} body @param {AbortSignal} signal @param {(line: string) => void} onLine */
export function sendToServer(_operation, body, signal, onLine) {
  return retryUntilReachable(async (onConnected) => {
    const request = { method: "POST", headers: { "content-type": "application/json" }, body, signal };
    const response = await fetch("api", request).catch(throwUnreachable);
    if (response.status === HTTP_SERVICE_UNAVAILABLE) throwUnreachable();
    onConnected();
    if (response.status === HTTP_CONTENT_TOO_LARGE) return onLine(JSON.stringify({ error: { key: "error.size" } }));
    if (!response.ok || !response.body) throw new Error(`POST api failed with HTTP status ${response.status}`);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let partialLine = "";
    for (;;) {
      const chunk = await reader.read().catch(throwUnreachable);
      if (chunk.done) return;
      const lines = (partialLine + chunk.value).split("\n");
      partialLine = lines.pop() ?? "";
      for (const line of lines) onLine(line);
    }
  }, signal);
}
