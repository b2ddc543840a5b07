// The worker's CPU clock and the page's watchdog, on simulated schedulers and timers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createCpuClock } from "../../adapters/javascript/calls/cpu-clock.js";
import { SILENCE_TIMEOUT_SECONDS, startWatchdog } from "../../adapters/javascript/calls/watchdog.js";

/**
 * The estimate after 3.5 CPU seconds, in time slices of 3 ms that alternate with those of `otherThreadCount` threads.
 */
function estimateCpuSeconds({ otherThreadCount, resolutionMs, suspendedMs = 0 }) {
  let [cpuTicks, wallMs] = [0, 0];
  function runTick() {
    wallMs += 0.02 + (++cpuTicks % 150 === 0 ? 3 * otherThreadCount : 0);
    return Math.floor(wallMs / resolutionMs) * resolutionMs;
  }
  const readClock = createCpuClock(runTick, () => {});
  for (let tick = 0; tick < 175_000; tick++) {
    if (tick === 100_000) wallMs += suspendedMs;
    readClock();
  }
  return readClock();
}

test("the CPU clock discounts preemption and suspension", () => {
  for (const scenario of [
    { otherThreadCount: 0, resolutionMs: 0.1 },
    { otherThreadCount: 0, resolutionMs: 16 },
    { otherThreadCount: 5, resolutionMs: 0.1 },
    { otherThreadCount: 5, resolutionMs: 1 },
    { otherThreadCount: 30, resolutionMs: 0.1 },
    { otherThreadCount: 0, resolutionMs: 0.1, suspendedMs: 3_600_000 },
  ]) {
    const seconds = estimateCpuSeconds(scenario);
    assert.ok(seconds > 1.5 && seconds < 4.5, `${seconds} s for ${JSON.stringify(scenario)}`);
  }
});

test("the watchdog expires only after a full timeout without a reset", (context) => {
  context.mock.timers.enable({ apis: ["setInterval"] });
  const onTimeout = context.mock.fn();
  const watchdog = startWatchdog(onTimeout);
  const almostTimeoutMs = 1000 * (SILENCE_TIMEOUT_SECONDS - 1);
  context.mock.timers.tick(almostTimeoutMs);
  watchdog.reset();
  context.mock.timers.tick(almostTimeoutMs);
  assert.equal(onTimeout.mock.callCount(), 0);
  context.mock.timers.tick(1000);
  assert.equal(onTimeout.mock.callCount(), 1);
});
