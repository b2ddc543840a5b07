// Runtime services for both Node.js adapters: CPU time and `import.meta`.
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

// A checked program may declare globals with these names.
const { process, URL, Math: NativeMath } = globalThis;

const getWallMs = performance.now.bind(performance);
/** The kernel updates CPU time only on its timer tick, which is at most this long. */
const MAX_TICK_MS = 16;
let [cpuMs, offCpuMs, lastSampleMs] = [0, 0, -Infinity];

/** The CPU time of the main thread, in seconds. The wall clock interpolates between the kernel's ticks. */
export function getCpuSeconds() {
  const wallMs = getWallMs();
  if (wallMs - lastSampleMs > 1) {
    const { user, system } = process.threadCpuUsage();
    offCpuMs = NativeMath.max(offCpuMs, wallMs - (user + system) / 1000 - MAX_TICK_MS);
    lastSampleMs = wallMs;
  }
  cpuMs = NativeMath.max(cpuMs, wallMs - offCpuMs);
  return cpuMs / 1000;
}

/** @param {string} file Absolute, or relative to the working directory. @param {boolean} isMain */
export function createImportMeta(file, isMain) {
  const filename = path.resolve(file);
  const url = pathToFileURL(filename).href;
  /** @param {string} specifier */
  function resolveSpecifier(specifier) {
    if (/^(\.{0,2}\/|\w+:)/.test(specifier)) return new URL(specifier, url).href;
    const resolved = createRequire(filename).resolve(specifier);
    return path.isAbsolute(resolved) ? pathToFileURL(resolved).href : `node:${resolved}`;
  }
  return { url, filename, dirname: path.dirname(filename), main: isMain, resolve: resolveSpecifier };
}
