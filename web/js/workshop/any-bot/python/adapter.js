// Starts a worker that has the command line's Python adapters.

import { fetchText } from "../../../connection.js";
import { startPythonWorker } from "../../../python/index.js";
import { getOrCreate } from "../../sandbox.js";

const INDEX_URL = new URL("../../../../../adapters/python/index.json", import.meta.url);

/** @param {AbortSignal} signal */
export async function startAdapterWorker(signal) {
  /** @type {string[]} */
  const paths = JSON.parse(await getOrCreate(INDEX_URL.href, () => fetchText(INDEX_URL)));
  const moduleUrls = [...paths.map((path) => new URL(path, INDEX_URL)), new URL("noughts_page.py", import.meta.url)];
  return startPythonWorker(new URL("worker.js", import.meta.url), moduleUrls, signal);
}
