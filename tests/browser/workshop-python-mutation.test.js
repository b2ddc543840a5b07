// Mutation tests of the workshop's judge in Python, on Pyodide. No browser is needed.

import { defineMutationTests } from "./workshop/mutation-tests.js";
import { PYTHON, pyodide } from "./workshop/python.js";
import * as course from "./workshop/python-course.js";
import { createPythonRunner } from "./workshop/runners.js";

defineMutationTests(PYTHON, createPythonRunner(pyodide), course);
