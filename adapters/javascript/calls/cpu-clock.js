// An estimate of a worker's CPU time, which browsers do not expose.

const PROBE_INTERVAL_MS = 400;
const PROBE_DURATION_MS = 40;
/** A longer gap between two clock reads indicates a suspended machine or a frozen tab, and is clamped to this. */
const MAX_GAP_MS = 250;

/**
 * Returns the fraction of wall time for which this thread runs. It polls the clock, and counts each jump as a
 * preemption.
 * @param {() => number} getWallMs
 */
function measureCpuShare(getWallMs) {
  const startMs = getWallMs();
  const stepsMs = [];
  let lastMs = startMs;
  while (lastMs - startMs < PROBE_DURATION_MS) {
    const nowMs = getWallMs();
    if (nowMs > lastMs) stepsMs.push(nowMs - lastMs);
    lastMs = nowMs;
  }
  // Browsers round the clock, so the smallest step is its resolution.
  const resolutionMs = stepsMs.reduce((smallest, step) => Math.min(smallest, step), 100);
  const runningSteps = stepsMs.filter((step) => step <= 2 * resolutionMs + 0.5);
  return runningSteps.reduce((sum, step) => sum + step, 0) / (lastMs - startMs);
}

/**
 * Returns a monotonic clock in seconds: wall time, scaled by the CPU share that was last measured.
 * @param {() => number} getWallMs @param {() => void} onProbe Called at each measurement.
 */
export function createCpuClock(getWallMs, onProbe) {
  let [cpuMs, cpuShare, sinceProbeMs, lastMs] = [0, 0, PROBE_INTERVAL_MS, getWallMs()];
  return () => {
    const nowMs = getWallMs();
    cpuMs += cpuShare * Math.min(nowMs - lastMs, MAX_GAP_MS);
    sinceProbeMs += nowMs - lastMs;
    lastMs = nowMs;
    if (sinceProbeMs >= PROBE_INTERVAL_MS) {
      onProbe();
      cpuShare = measureCpuShare(getWallMs);
      [sinceProbeMs, lastMs] = [0, getWallMs()];
    }
    return cpuMs / 1000;
  };
}
