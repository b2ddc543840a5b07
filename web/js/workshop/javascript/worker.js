// The entry point of the worker that judges JavaScript.

import { serveRequests } from "../judge/serve.js";
import { JAVASCRIPT } from "./program.js";

serveRequests(() => JAVASCRIPT);
