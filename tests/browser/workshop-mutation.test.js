// Mutation tests of the workshop's judge in JavaScript. No browser is needed.

import { JAVASCRIPT } from "../../web/js/workshop/javascript/program.js";
import * as course from "./workshop/course.js";
import { defineMutationTests } from "./workshop/mutation-tests.js";
import { JAVASCRIPT_RUNNER } from "./workshop/runners.js";

defineMutationTests(JAVASCRIPT, JAVASCRIPT_RUNNER, course);
