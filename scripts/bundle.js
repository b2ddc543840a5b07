// Generates the third-party bundles and their license files from the packages that package.json pins.
//
//   node scripts/bundle.js           writes them
//   node scripts/bundle.js --check   exits with status 1 if a committed file differs

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";

const ROOT = join(import.meta.dirname, "..");
const ADAPTER_DIRECTORY = "third_party/node";
const PAGE_DIRECTORY = "third_party/browser";

/**
 * @typedef {object} Bundle
 * @property {string} path The output file, relative to the repository root.
 * @property {string[]} [files] Prebuilt browser scripts in node_modules, which are concatenated.
 * @property {string} [entry] Without `files`: the source of the module that esbuild bundles.
 * @property {string[]} [omitted] Packages that the bundle imports but never calls. They are replaced by stubs.
 * @property {import("esbuild").BuildOptions} [options]
 */

const ACORN_EXPORTS = ["parse", "tokenizer", "Parser", "jsx"];

/** @type {Bundle[]} */
const BUNDLES = [
  { path: `${ADAPTER_DIRECTORY}/angular.js`, files: ["angular/angular.min.js"] },
  { path: `${ADAPTER_DIRECTORY}/jquery3.js`, files: ["jquery3/dist/jquery.min.js"] },
  { path: `${ADAPTER_DIRECTORY}/jquery4.js`, files: ["jquery/dist/jquery.min.js"] },
  { path: `${ADAPTER_DIRECTORY}/lodash.js`, files: ["lodash/lodash.min.js"] },
  {
    path: `${ADAPTER_DIRECTORY}/react18.js`,
    files: ["react18/umd/react.production.min.js", "react-dom18/umd/react-dom.production.min.js"],
  },
  {
    // React 19 has no browser build, so this defines the globals that version 18's does.
    path: `${ADAPTER_DIRECTORY}/react19.js`,
    entry: `globalThis.React = require("react");
      globalThis.ReactDOM = { ...require("react-dom"), ...require("react-dom/client") };`,
    options: { format: "iife", define: { "process.env.NODE_ENV": '"production"' } },
  },
  { path: `${ADAPTER_DIRECTORY}/underscore.js`, files: ["underscore/underscore-umd-min.js"] },
  { path: `${ADAPTER_DIRECTORY}/vue2.js`, files: ["vue2/dist/vue.min.js"] },
  { path: `${ADAPTER_DIRECTORY}/vue3.js`, files: ["vue/dist/vue.global.prod.js"] },
  {
    path: `${ADAPTER_DIRECTORY}/css-select.js`,
    entry: 'export { compile } from "css-select";',
    omitted: ["domutils"],
  },
  {
    path: `${ADAPTER_DIRECTORY}/happy-dom.js`,
    entry: 'export { GlobalWindow } from "happy-dom";',
    omitted: ["ws", "buffer-image-size"],
    // Pages read the names of DOM classes.
    options: { platform: "node", keepNames: true },
  },
  {
    path: `${ADAPTER_DIRECTORY}/parse5.js`,
    entry: 'export { defaultTreeAdapter, parse, parseFragment, serialize } from "parse5";',
  },
  { path: `${ADAPTER_DIRECTORY}/sucrase.js`, entry: 'export { transform } from "sucrase";' },
  {
    path: `${PAGE_DIRECTORY}/acorn.js`,
    entry: 'export { parse, tokenizer, Parser } from "acorn"; export { default as jsx } from "acorn-jsx";',
    // The page's worker loader understands only exports of the form `export const NAME`.
    options: {
      format: "iife",
      globalName: "acorn",
      // acorn-jsx requires acorn's CommonJS build, which would be a second copy.
      alias: { acorn: "./node_modules/acorn/dist/acorn.mjs" },
      footer: { js: ACORN_EXPORTS.map((name) => `export const ${name} = acorn.${name};`).join("\n") },
    },
  },
  {
    path: `${PAGE_DIRECTORY}/prism-code-editor.js`,
    entry: `import "prism-code-editor/prism/languages/javascript";
      import "prism-code-editor/prism/languages/python";
      import "prism-code-editor/languages/clike";
      import "prism-code-editor/languages/python";
      export { createEditor } from "prism-code-editor";
      export { defaultKeymap, editorCommands, editHistory, setIgnoreTab } from "prism-code-editor/commands";
      export { indentSelectedLines, insertLineAndIndent } from "prism-code-editor/commands";
      export { highlightBracketPairs } from "prism-code-editor/highlight-brackets";
      export { matchBrackets } from "prism-code-editor/match-brackets";
      export { highlightText } from "prism-code-editor/prism";
      export { insertText } from "prism-code-editor/utils";`,
  },
  { path: `${PAGE_DIRECTORY}/prism-code-editor.css`, files: ["prism-code-editor/dist/layout.css"] },
];

/** @param {string} path A path relative to the repository root. */
const readText = (path) => readFileSync(join(ROOT, path), "utf8").replaceAll("\r\n", "\n");

/** Returns a plugin that resolves each of `packages` to a stub. @param {string[]} packages @returns {import("esbuild").Plugin} */
const createStubPlugin = (packages) => ({
  name: "stubs",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[^.]/ }, ({ path }) => (packages.includes(path) ? { path, namespace: "stub" } : undefined));
    onLoad({ filter: /./, namespace: "stub" }, () => ({ contents: "module.exports = class {};" }));
  },
});

/** Returns the text of a bundle and the paths of its input files. @param {Bundle} bundle */
async function buildBundle({ files, entry = "", omitted = [], options }) {
  if (files) {
    const inputPaths = files.map((file) => `node_modules/${file}`);
    return { text: inputPaths.map(readText).join("\n"), inputPaths };
  }
  const { outputFiles, metafile } = await build({
    format: "esm",
    ...options,
    stdin: { contents: entry, resolveDir: ROOT },
    absWorkingDir: ROOT,
    plugins: [createStubPlugin(omitted)],
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  return { text: outputFiles[0].text, inputPaths: Object.keys(metafile.inputs) };
}

/** Returns the name, version and license text of each package that owns one of `inputPaths`. @param {string[]} inputPaths */
function readLicenses(inputPaths) {
  const directories = new Set(inputPaths.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  return [...directories].sort().map((directory) => {
    const { name, version, license } = JSON.parse(readText(`${directory}/package.json`));
    const file = readdirSync(join(ROOT, directory)).find((file) => /^licen[cs]e/i.test(file));
    return { title: `${name} ${version}`, text: file ? readText(`${directory}/${file}`).trim() : license };
  });
}

/** Returns the expected text of every generated file, by path. */
async function generateFiles() {
  /** @type {Map<string, string>} */
  const files = new Map();
  for (const bundle of BUNDLES) {
    const { text, inputPaths } = await buildBundle(bundle);
    const licenses = readLicenses(inputPaths);
    const titles = licenses.map(({ title }) => title).join(", ");
    files.set(bundle.path, `/* ${titles}. Generated by scripts/bundle.js; see the LICENSE.txt file. */\n${text}`);
    files.set(
      bundle.path.replace(/\.\w+$/, ".LICENSE.txt"),
      licenses.map(({ title, text }) => `${title}\n\n${text}\n`).join("\n"),
    );
  }
  return files;
}

const { values: flags } = parseArgs({ options: { check: { type: "boolean" } } });
for (const [path, text] of await generateFiles()) {
  if (!flags.check) {
    writeFileSync(join(ROOT, path), text);
  } else if (!existsSync(join(ROOT, path)) || readText(path) !== text) {
    console.error(`${path} differs from what package.json gives. Run: node scripts/bundle.js`);
    process.exitCode = 1;
  }
}
