// Runs the JavaScript call adapter under Node.js, in the learner's directory.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import vm from "node:vm";
import { transform } from "../../../third_party/node/sucrase.js";
import { createAdapter } from "../calls/adapter.js";
import { UNIVERSAL_STUB, waitForInput } from "../calls/environment-stubs.js";
import { readLine, writeReply } from "./pipe.js";
import { createImportMeta, getCpuSeconds } from "./runtime.js";

const MODULE_SUFFIXES = ["", ".js", ".mjs", ".cjs", ".ts", ".jsx", ".tsx", "/index.js", "/index.ts"];

/**
 * Resolves a relative `specifier` to a source file. In TypeScript, `./bot.js` refers to `./bot.ts`.
 * @param {string} specifier
 * @param {string} importer
 */
function findLocalModule(specifier, importer) {
  if (!specifier.startsWith(".")) return undefined;
  const basePath = path.join(path.dirname(importer), specifier);
  const candidatePaths = [basePath, basePath.replace(/\.js$/, ""), basePath.replace(/js$/, "ts")].flatMap((stem) =>
    MODULE_SUFFIXES.map((suffix) => stem + suffix),
  );
  const isSourceFile = (/** @type {string} */ name) => /\.[cm]?[jt]sx?$/.test(name) && fs.existsSync(name);
  const name = candidatePaths.find(isSourceFile);
  return name ? { name, text: fs.readFileSync(name, "utf8").replaceAll("\r\n", "\n") } : undefined;
}

/** @param {string} text @param {string} file */
function transpile(text, file) {
  const transforms = /\.[cm]?ts$/i.test(file) ? ["typescript"] : /\.tsx$/i.test(file) ? ["typescript", "jsx"] : ["jsx"];
  return transform(text, { transforms, disableESTransforms: true, production: true }).code;
}

const setup = JSON.parse(readLine());
const adapter = createAdapter(
  {
    evaluateScript: vm.runInThisContext,
    getCpuSeconds,
    require: (specifier, importer) => createRequire(path.resolve(importer))(specifier),
    // No file is the main module, so a guarded game does not start.
    createImportMeta: (file) => createImportMeta(file, false),
    findLocalModule,
    transpile,
  },
  setup,
);

// The bot runs in this process, so it must not use the protocol's pipes or exit.
for (const name of /** @type {const} */ (["readFileSync", "readSync"])) {
  const originalFunction = /** @type {Function} */ (fs[name]);
  Object.assign(fs, {
    [name]: (/** @type {unknown} */ source, /** @type {unknown[]} */ ...otherArguments) =>
      source === 0 || source === "/dev/stdin" ? waitForInput() : originalFunction(source, ...otherArguments),
  });
}
for (const name of ["stdin", "stdout", "stderr"]) Object.defineProperty(process, name, { value: UNIVERSAL_STUB });
process.exit = () => {
  throw new Error("SystemExit: it called process.exit");
};

process.on("unhandledRejection", () => {});

writeReply(JSON.stringify(await adapter.loadProgram()));
for (;;) writeReply(JSON.stringify(await adapter.handleCall(JSON.parse(readLine()))));
