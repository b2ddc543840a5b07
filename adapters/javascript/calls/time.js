// The clocks that a checked program reads. They follow CPU time, so a search with a time budget does the same work
// under any load.

const { Date: NativeDate, Math: NativeMath } = globalThis;
const EPOCH_MS = NativeDate.UTC(2025, 0, 1);

/**
 * Replaces `Date`, `performance.now` and `Atomics.wait`, which advances the clocks instead of blocking.
 * @param {() => number} getElapsedMs A monotonic clock.
 */
export function installClocks(getElapsedMs) {
  let sleptMs = 0;
  const getUptimeMs = () => getElapsedMs() + sleptMs;
  const getTimestamp = () => NativeMath.floor(EPOCH_MS + getUptimeMs());
  const dateProxy = new Proxy(NativeDate, {
    construct: (_, args, newTarget) =>
      Reflect.construct(NativeDate, args.length > 0 ? args : [getTimestamp()], newTarget),
    get: (_, name) => (name === "now" ? getTimestamp : Reflect.get(NativeDate, name)),
  });
  Object.defineProperty(globalThis, "Date", { value: dateProxy });
  performance.now = getUptimeMs;
  Atomics.wait = (_array, _index, _value, timeoutMs = 0) => {
    if (Number.isFinite(timeoutMs)) sleptMs += timeoutMs;
    return "timed-out";
  };
}
