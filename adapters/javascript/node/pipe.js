// Line-based I/O with the checker. It is synchronous, so that a game's `prompt` can block.
import { readSync, writeSync } from "node:fs";

// A game shares the global scope and may redefine these names.
const { Buffer, process } = globalThis;
const exit = process.exit.bind(process);
const chunk = Buffer.alloc(1 << 16);
const decoder = new TextDecoder();
let bufferedText = "";

/** Repeats `transferBytes` while it fails with EAGAIN, and returns its byte count. @param {() => number} transferBytes */
function retryUntilReady(transferBytes) {
  for (;;) {
    try {
      return transferBytes();
    } catch (error) {
      if (/** @type {{code?: string}} */ (error).code !== "EAGAIN") throw error;
    }
  }
}

/** Returns the next line of standard input. Exits the process at end of file. */
export function readLine() {
  while (!bufferedText.includes("\n")) {
    const byteCount = retryUntilReady(() => readSync(0, chunk));
    if (byteCount === 0) exit(0);
    bufferedText += decoder.decode(chunk.subarray(0, byteCount), { stream: true });
  }
  const line = bufferedText.slice(0, bufferedText.indexOf("\n"));
  bufferedText = bufferedText.slice(line.length + 1);
  return line;
}

/** @param {string} reply */
export function writeReply(reply) {
  let bytes = Buffer.from(`\nnoughts:${reply}\n`);
  while (bytes.length > 0) bytes = bytes.subarray(retryUntilReady(() => writeSync(1, bytes)));
}
