// Boots Pyodide inside a sandboxed worker. The worker has no network, so the page sends it every file.

/**
 * @typedef {object} RuntimeRequest
 * @property {Record<string, ArrayBuffer>} files Pyodide's files, by name.
 * @property {string} abiVersion
 * @property {Record<string, string>} modules The texts of importable Python files, by file name.
 * @property {Uint8Array} [snapshot] The memory of a booted interpreter. Without it, the worker replies with one.
 */

const MODULE_DIRECTORY = "/noughts";
/** Pyodide requests its files under this URL, and `fetch` is replaced to answer from memory. */
const INDEX_URL = "memory://pyodide/";
/** Standard modules that the adapters and the judge import. In the snapshot, they are compiled only once. */
const PRELOADED_MODULES = "ast, copy, dataclasses, dis, inspect, json, pickle, random, traceback, typing";
/** Recursion through a built-in function uses the browser's stack, whose overflow is fatal from about 300 calls. */
const MAX_RECURSION_DEPTH = 200;
const SETUP_CODE = `
import random, sys
random.seed()
sys.path.append("${MODULE_DIRECTORY}")
sys.setrecursionlimit(${MAX_RECURSION_DEPTH})
sys.setrecursionlimit = lambda limit, set_limit=sys.setrecursionlimit: set_limit(min(limit, ${MAX_RECURSION_DEPTH}))
`;

const sendMessage = postMessage.bind(globalThis);
/** @type {import("pyodide").PyodideAPI} */
let pyodide;

/** The interpreter. It exists before the worker's own module receives its first message. */
export const getPyodide = () => pyodide;

/** @param {ArrayBuffer} bytes The source of an ES module. */
const importModule = (bytes) =>
  import(`data:text/javascript;charset=utf-8,${encodeURIComponent(new TextDecoder().decode(bytes))}`);

/** @param {RuntimeRequest} request */
async function bootPyodide({ files, abiVersion, modules, snapshot }) {
  const fetchFromMemory = async (/** @type {string | URL} */ url) =>
    new Response(files[String(url).replace(INDEX_URL, "")], { headers: { "content-type": "application/wasm" } });
  Object.assign(globalThis, { fetch: fetchFromMemory });
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await importModule(files["pyodide.mjs"]);
  pyodide = await loadPyodide({
    indexURL: INDEX_URL,
    createPyodideModule: (await importModule(files["pyodide.asm.mjs"])).default,
    // Only the standard library is available.
    lockFileContents: JSON.stringify({ info: { abi_version: abiVersion }, packages: {} }),
    env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" },
    stdout() {},
    stderr() {},
    _makeSnapshot: !snapshot,
    _loadSnapshot: snapshot,
  });
  if (!snapshot) {
    pyodide.runPython(`exec("import ${PRELOADED_MODULES}", {})`);
    return pyodide.makeMemorySnapshot();
  }
  pyodide.FS.mkdirTree(MODULE_DIRECTORY);
  for (const [name, text] of Object.entries(modules)) pyodide.FS.writeFile(`${MODULE_DIRECTORY}/${name}`, text);
  pyodide.runPython(SETUP_CODE, { globals: pyodide.toPy({}) });
  return undefined;
}

addEventListener("message", (event) => {
  if (!event.data?.pythonRuntime) return;
  event.stopImmediatePropagation();
  bootPyodide(event.data.pythonRuntime).then(
    (snapshot) => sendMessage({ snapshot }),
    (error) => sendMessage({ error: String(error) }),
  );
});
