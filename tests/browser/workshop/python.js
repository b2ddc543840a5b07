// Loads Pyodide from node_modules, with the judge's Python adapter and the tests' uninstrumented runner.

import { loadPyodide } from "pyodide";
import { createPythonLanguage } from "../../../web/js/workshop/python/program.js";

export const pyodide = await loadPyodide({ env: { PYTHONDONTWRITEBYTECODE: "1" }, stdout() {} });
for (const directory of ["web/js/workshop/python", "tests/browser/workshop"]) {
  pyodide.mountNodeFS(`/${directory}`, directory);
  pyodide.runPython(`import sys; sys.path.append("/${directory}")`);
}
// The page's runtime sets the same limit.
pyodide.runPython("sys.setrecursionlimit(200)");

export const PYTHON = createPythonLanguage(pyodide);
