// Detects a worker that has stopped sending messages.

const TICK_MS = 250;
/** Workers send a heartbeat from every loop, so this expires only in code that has none, or in a built-in function. */
export const SILENCE_TIMEOUT_SECONDS = 30;
/** The message that a worker sends periodically while it is running. */
export const HEARTBEAT = "heartbeat";

/**
 * Calls `onTimeout` after `SILENCE_TIMEOUT_SECONDS` with no `reset`. It counts timer ticks instead of reading a clock,
 * so a suspended machine or a throttled tab only postpones it.
 * @param {() => void} onTimeout
 */
export function startWatchdog(onTimeout) {
  let tickCount = 0;
  const timer = setInterval(() => {
    if (++tickCount * TICK_MS === SILENCE_TIMEOUT_SECONDS * 1000) onTimeout();
  }, TICK_MS);
  return {
    reset() {
      tickCount = 0;
    },
    stop: () => clearInterval(timer),
  };
}
