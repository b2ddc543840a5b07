// Transforms a learner's file into a function body in which a failing statement does not prevent later definitions.

import { addTracing, EditBuffer, generateTopLevelExport, getPrologueEnd, parseProgram } from "./instrument.js";
import { buildOutlines } from "./outline.js";
import { getBoundNames, getDescendants, inferFunctionNames, isFunction } from "./syntax.js";

/** @typedef {import("../../../third_party/browser/acorn").Node} Node */

const quoteString = JSON.stringify;
const generateExport = (/** @type {string} */ name, /** @type {string} */ value) =>
  `Object.defineProperty(exports, ${quoteString(name)}, { get: () => ${value}, enumerable: true });`;

/** @param {Node} statement */
function generateImport({ specifiers, source }) {
  const requireCode = `noughtsRequire(${source.raw})`;
  const bindings = specifiers.map((/** @type {Node} */ { type, local, imported }) => {
    if (type === "ImportNamespaceSpecifier") return `var ${local.name} = ${requireCode};`;
    const name = imported?.name ?? imported?.value ?? "default";
    return `var ${local.name} = ${name === "default" ? `${requireCode}.default ?? ${requireCode}` : `${requireCode}[${quoteString(name)}]`};`;
  });
  return `${requireCode};${bindings.join("")}`;
}

/**
 * Rewrites an import or export as CommonJS. Returns the statements that must be hoisted to the top of the file.
 * @param {Node} statement
 * @param {EditBuffer} edits
 * @returns {string[]}
 */
function rewriteModuleSyntax(statement, edits) {
  const { type, start, end, declaration, specifiers, source } = statement;
  if (type === "ImportDeclaration") edits.replace(start, end, generateImport(statement));
  else if (type === "ExportAllDeclaration") {
    const namespace = `noughtsRequire(${source.raw})`;
    const name = statement.exported?.name ?? statement.exported?.value;
    edits.replace(start, end, name ? generateExport(name, namespace) : `Object.assign(exports, ${namespace});`);
  } else if (type === "ExportDefaultDeclaration") {
    const name = /Declaration$/.test(declaration.type) && declaration.id?.name;
    const keywords = edits.text.slice(start).match(/^export\s+default/)?.[0] ?? "";
    edits.replace(start, start + keywords.length, name ? "" : "exports.default =");
    return name ? [generateExport("default", name)] : [];
  } else if (type === "ExportNamedDeclaration") {
    edits.replace(start, declaration?.start ?? end, "");
    const requireCode = source ? `noughtsRequire(${source.raw}).` : "";
    return [
      ...getBoundNames(declaration).map((name) => generateExport(name, name)),
      ...specifiers.map((/** @type {Node} */ specifier) =>
        generateExport(specifier.exported.name ?? specifier.exported.value, requireCode + specifier.local.name),
      ),
    ];
  }
  return [];
}

/** Whether `node` is an `await` expression, a `for await` loop or an `await using` declaration. @param {Node} node */
const isAwaiting = (node) => node.type === "AwaitExpression" || node.await === true || node.kind === "await using";

/**
 * Wraps `statement` so that its failure, such as a missing page element or input, does not abort the rest of the
 * file.
 * @param {Node} statement
 * @param {EditBuffer} edits
 */
function isolateStatement(statement, edits) {
  if (statement.type === "VariableDeclaration") {
    for (const { init } of statement.declarations) {
      if (!init || isFunction(init) || init.type === "ClassExpression") continue;
      const isAsync = [init, ...getDescendants(init, isFunction)].some(isAwaiting);
      edits.wrap(init, isAsync ? "await noughtsInitializeAsync(async () => (" : "noughtsInitialize(() => (", "))");
    }
  } else if (!/Declaration$/.test(statement.type) && !statement.directive) {
    edits.wrap(
      statement,
      ";try { noughtsTry(); ",
      " } catch (noughtsError) { noughtsTry(() => { throw noughtsError; }); }",
    );
  }
}

/**
 * Returns the instrumented code of `text` and its outlines. Throws acorn's SyntaxError, which has `loc`.
 * @param {string} text
 * @param {string} file
 */
export function transformFile(text, file) {
  const tree = parseProgram(text);
  const [functionNames, edits] = [inferFunctionNames(tree), new EditBuffer(text)];
  const isModule = tree.body.some((/** @type {Node} */ { type }) => /^(Import|Export)/.test(type));
  const prologueParts = [generateTopLevelExport(tree, file)];
  const prologueEdit = edits.insert(getPrologueEnd(tree));
  if (text.startsWith("#!")) edits.replace(0, 2, "//");
  for (const statement of tree.body) {
    prologueParts.push(...rewriteModuleSyntax(statement, edits));
    if (statement.type !== "ExportDefaultDeclaration") isolateStatement(statement.declaration ?? statement, edits);
  }
  prologueEdit.text = prologueParts.join("");
  addTracing(tree, file, functionNames, edits);
  const awaitNodes = getDescendants(tree, isFunction).filter(isAwaiting);
  for (const { argument } of awaitNodes) if (argument) edits.wrap(argument, " noughtsAwait((", "))");
  for (const { type, meta, start, end } of getDescendants(tree, () => false)) {
    if (meta?.name === "import") edits.replace(start, end, "noughtsImportMeta");
    if (type === "ImportExpression") edits.replace(start, start + "import".length, "noughtsImport");
  }
  /** @type {string[]} */
  const specifiers = tree.body.flatMap((/** @type {Node} */ { source }) => source?.value ?? []);
  const functions = buildOutlines(tree, file, functionNames);
  const hasOwnScope = isModule || functions[0].read_names.includes("require");
  return {
    code: (isModule ? '"use strict";' : "") + edits,
    hasOwnScope,
    functions,
    specifiers,
    isAsync: awaitNodes.length > 0,
  };
}
