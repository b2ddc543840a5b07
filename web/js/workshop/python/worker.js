// The entry point of the worker that judges Python.

import { getPyodide } from "../../python/runtime.js";
import { serveRequests } from "../judge/serve.js";
import { createPythonLanguage } from "./program.js";

serveRequests(() => createPythonLanguage(getPyodide()));
