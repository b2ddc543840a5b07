// Downloads Pyodide, from this host if it has it, and otherwise from Pyodide's CDN.

import { fetchText } from "../connection.js";
import { cacheForOffline, DownloadError, downloadFile } from "../download.js";
import { isStaticSite } from "../engine/index.js";

/**
 * The contents of `release.json`: the pinned version, and the files of it that the page needs.
 * @typedef {{version: string, abi_version: string, files: Record<string, {byte_count: number, sha256: string}>}} Release
 */
/** @typedef {{release: Release, baseUrl: string, byteCount: number, isExternal: boolean}} Distribution */

export const CDN_HOST = "cdn.jsdelivr.net";

/** Finds where Pyodide is served, without contacting any other host. @returns {Promise<Distribution>} */
export async function locateDistribution() {
  /** @type {Release} */
  const release = JSON.parse(await fetchText(new URL("release.json", import.meta.url)));
  const byteCount = Object.values(release.files).reduce((sum, file) => sum + file.byte_count, 0);
  const isExternal = !isStaticSite && JSON.parse(await fetchText("pyodide/is-hosted.json")) === false;
  const baseUrl = isExternal ? `https://${CDN_HOST}/pyodide/v${release.version}/full/` : `pyodide/${release.version}/`;
  return { release, baseUrl, byteCount, isExternal };
}

/** @param {ArrayBuffer} bytes */
async function computeSha256(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Returns Pyodide's files by name. Throws `DownloadError` if one is missing, or differs from the pinned release.
 * @param {Distribution} distribution
 * @param {(byteCount: number) => void} onChunk
 */
export async function downloadDistribution({ release, baseUrl, isExternal }, onChunk) {
  /** @type {Record<string, ArrayBuffer>} */
  const files = {};
  // One at a time, since on a slow connection a queued request would look stalled.
  for (const [name, expected] of Object.entries(release.files)) {
    const bytes = await downloadFile(baseUrl + name, { onChunk });
    // A site on plain HTTP has no `crypto.subtle`. Its own files are then checked by size alone.
    const needsDigest = isExternal || isSecureContext;
    if (bytes.byteLength !== expected.byte_count || (needsDigest && (await computeSha256(bytes)) !== expected.sha256))
      throw new DownloadError("damaged", { name });
    files[name] = bytes;
  }
  cacheForOffline("pyodide", Object.fromEntries(Object.entries(files).map(([name, bytes]) => [baseUrl + name, bytes])));
  cacheForOffline("python");
  return files;
}
