// Exposes closures to snapshots. Each of a game's functions gets a first statement, a probe, which returns accessors
// for its captured variables instead of running the body while `noughtsProbe.isActive` is set.

import { parse } from "../../../third_party/browser/acorn.js";
import { EditBuffer, getPrologueEnd } from "../calls/instrument.js";
import { getBoundNames, getChildren, getDescendants, isFunction } from "../calls/syntax.js";
import { defineGlobals, UNIVERSAL_STUB } from "./globals.js";

/** @typedef {import("../../../third_party/browser/acorn.js").Node} Node */
/** @typedef {[get: () => unknown, set?: (value: unknown) => void]} Variable */

/**
 * The comment at the end of each instrumented function: whether it has a probe, and the globals that it uses.
 * A class adds the tokens of its constructor and fields.
 */
const TRAILER = /\/\*noughts (probed|plain) ([^*|]*)(?:\|([^*]*))?\*\/\}$/;
const PROBE_CODE = /;if \(noughtsProbe.*?\]\);|\/\*noughts [^*]*\*\//g;
/** These features store state that neither a probe nor a property exposes. */
const OPAQUE_FEATURE = /^(Proxy|customElements|attachShadow)$/;
const STUB_ARGUMENTS = Array(12).fill(UNIVERSAL_STUB);
const { toString: functionToString } = Function.prototype;
const { Set: NativeSet } = globalThis;

/** @type {{isActive: boolean, getVariables?: () => Variable[]}} */
const probe = { isActive: false, getVariables: undefined };
defineGlobals({ noughtsProbe: probe });

/** Whether any loaded code has state that a snapshot cannot capture. */
export let hasHiddenState = false;

const isClass = (/** @type {Node} */ node) => /^Class(Declaration|Expression)$/.test(node.type);

/** @param {Node} member */
const hasOwnProbe = ({ type, kind, key }) =>
  type === "MethodDefinition" && kind !== "constructor" && key.type !== "PrivateIdentifier";

/** @param {Node} node */
function getDeclaredNames(node) {
  if (node.type === "VariableDeclaration") return getBoundNames(node);
  return getBoundNames(node.type === "CatchClause" ? node.param : node.type.endsWith("Declaration") ? node.id : null);
}

/**
 * Returns the names that are declared in the scope of a function or script, and in its nested blocks.
 * @param {Node} node
 */
function analyzeScope(node) {
  const descendants = getDescendants(node, isFunction);
  const statements = node.type === "Program" ? node.body : node.expression ? [] : node.body.body;
  const parameters = (node.params ?? []).flatMap(getBoundNames);
  const isFunctionScoped = (/** @type {Node} */ childNode) =>
    childNode.kind === "var" || statements.includes(childNode);
  return {
    functionScopedNames: [...parameters, ...descendants.filter(isFunctionScoped).flatMap(getDeclaredNames)],
    blockScopedNames: descendants.filter((childNode) => !isFunctionScoped(childNode)).flatMap(getDeclaredNames),
  };
}

/** Returns the names that are scoped to `node`, a block, loop or `catch` clause. @param {Node} node */
function getBlockScopedNames(node) {
  const declarations =
    node.type === "BlockStatement" ? node.body : /^For/.test(node.type) ? [node.init ?? node.left] : [];
  const isLexical = (/** @type {Node | null} */ childNode) => /let|const|using/.test(childNode?.kind ?? "");
  return node.type === "CatchClause"
    ? getDeclaredNames(node)
    : declarations.filter(isLexical).flatMap(getDeclaredNames);
}

/** @param {string[]} names */
const generateAccessors = (names) =>
  names.map((name) => (name === "this" ? "[() => this]" : `[() => ${name}, (noughtsValue) => ${name} = noughtsValue]`));
/** @param {string[]} names */
const generateProbe = (names) =>
  `;if (noughtsProbe.isActive) return void (noughtsProbe.getVariables = () => [${generateAccessors(names)}]);`;

/** Some bundlers pass each module to `eval` as one string literal. @param {Node} node */
const isBundledModule = (node) =>
  node.callee?.name === "eval" && node.arguments.length === 1 && typeof node.arguments[0].value === "string";

/**
 * Instruments `text`, preserving line numbers.
 * @param {string} text
 * @param {string[]} [enclosingNames] The variables in scope at an `eval`.
 * @returns {string}
 */
export function addClosureProbes(text, enclosingNames) {
  const edits = new EditBuffer(text);

  /**
   * Adds the free names of `node` to `usedNames`.
   * @param {Node} node
   * @param {Set<string>} outerNames
   * @param {Set<string>} usedNames
   */
  function visitNode(node, outerNames, usedNames) {
    hasHiddenState ||=
      node.await || OPAQUE_FEATURE.test(node.name) || (node.callee?.name === "eval" && !isBundledModule(node));
    if (node.type === "Identifier") usedNames.add(node.name);
    else if (node.type === "ThisExpression") usedNames.add("this");
    else if (node.computed === false) {
      hasHiddenState ||= OPAQUE_FEATURE.test(node.property?.name);
      if (node.object ?? node.value) visitNode(node.object ?? node.value, outerNames, usedNames);
    } else if (isBundledModule(node)) {
      const [{ start, end, value }] = node.arguments;
      edits.replace(start, end, JSON.stringify(addClosureProbes(value, [...outerNames])));
    } else if (isFunction(node) || isClass(node)) {
      for (const name of isClass(node) ? visitClass(node, outerNames) : visitFunction(node, outerNames))
        usedNames.add(name);
    } else {
      const localNames = getBlockScopedNames(node);
      const namesInBlock = localNames.length > 0 ? new NativeSet() : usedNames;
      for (const child of getChildren(node)) visitNode(child, outerNames, namesInBlock);
      if (namesInBlock !== usedNames)
        for (const name of namesInBlock) if (!localNames.includes(name)) usedNames.add(name);
    }
  }

  /**
   * A constructor cannot be probed, so a static method exposes its captured variables.
   * @param {Node} node
   * @param {Set<string>} outerNames
   */
  function visitClass(node, outerNames) {
    const [usedNames, methodNames] = [new NativeSet(), new NativeSet()];
    /** @type {Node[]} */
    const members = [...(node.superClass ? [node.superClass] : []), ...node.body.body];
    for (const member of members) visitNode(member, outerNames, hasOwnProbe(member) ? methodNames : usedNames);
    for (const names of [usedNames, methodNames]) names.delete("this");
    const tokens = members.flatMap((member) =>
      hasOwnProbe(member) ? [] : (text.slice(member.start, member.end).match(/[\w$]+/g) ?? []),
    );
    const privateMembers = members.filter((member) => member.key?.type === "PrivateIdentifier");
    const listPrivateFields = (/** @type {boolean} */ isStatic) =>
      privateMembers
        .filter((member) => member.type === "PropertyDefinition" && member.static === isStatic)
        .map((member) => `${isStatic ? node.id?.name : "this"}.#${member.key.name}`);
    const names = [...[...usedNames].filter((name) => outerNames.has(name)), ...listPrivateFields(true)];
    const instanceProbe = `noughtsFields() {return [...(super.noughtsFields?.() ?? []), ${generateAccessors(listPrivateFields(false))}];}`;
    const classProbe = `static noughtsScope() {${generateProbe(names)}/*noughts probed */}`;
    const globals = [...usedNames].filter((name) => !outerNames.has(name));
    edits.insert(
      node.end - 1,
      `;${privateMembers.length > 0 ? instanceProbe : ""}${classProbe}/*noughts plain ${globals.join(" ")}|${tokens.join(" ")}*/`,
    );
    return [...usedNames, ...methodNames];
  }

  /** @param {Node} node @param {Set<string>} outerNames */
  function visitFunction(node, outerNames) {
    const { functionScopedNames, blockScopedNames } = analyzeScope(node);
    const [visibleNames, usedNames] = [
      new NativeSet([...outerNames, ...functionScopedNames, ...blockScopedNames]),
      new NativeSet(),
    ];
    for (const parameter of node.params) visitNode(parameter, visibleNames, usedNames);
    const { body, expression } = node;
    const prologueEdit = edits.insert(expression ? body.start : getPrologueEnd(body));
    visitNode(body, visibleNames, usedNames);
    const isArrow = node.type === "ArrowFunctionExpression";
    const freeNames = [...usedNames].filter((name) =>
      name === "this" ? isArrow : !functionScopedNames.includes(name),
    );
    const names = freeNames.filter((name) => name === "this" || outerNames.has(name));
    const probeCode = names.length > 0 ? generateProbe(names) : "";
    const trailer = `/*noughts ${probeCode ? "probed" : "plain"} ${freeNames.filter((name) => !names.includes(name)).join(" ")}*/`;
    prologueEdit.text = expression ? `{${probeCode}return ` : probeCode;
    edits.insert(expression ? body.end : body.end - 1, expression ? ` ${trailer}}` : trailer);
    return freeNames;
  }

  const program = parse(text, { ecmaVersion: "latest", preserveParens: true });
  const { functionScopedNames, blockScopedNames } = analyzeScope(program);
  visitNode(
    program,
    new NativeSet([...blockScopedNames, ...(enclosingNames ? [...enclosingNames, ...functionScopedNames] : [])]),
    new NativeSet(),
  );
  return edits.toString();
}

/** @param {string} text */
const parseTrailer = (text) => TRAILER.exec(text.slice(text.lastIndexOf("/*noughts "))) ?? [];

/**
 * Returns the globals that an instrumented function uses and its original code, or undefined for other functions.
 * @param {string} text
 */
export function describeFunction(text) {
  const [, kind, globals = "", tokens] = parseTrailer(text);
  return kind
    ? { globals: globals.split(" ").filter(Boolean), code: tokens ?? text.replace(PROBE_CODE, "") }
    : undefined;
}

/**
 * Returns accessors for the captured variables of `callable`, or undefined if it is not instrumented.
 * @param {Function} callable
 * @returns {Variable[] | undefined}
 */
export function probeVariables(callable) {
  const [, kind] = parseTrailer(functionToString.call(callable));
  if (kind !== "probed") return kind ? [] : undefined;
  Object.assign(probe, { isActive: true, getVariables: undefined });
  try {
    // A generator runs its first statement only on the first call of `next`.
    Reflect.apply(callable, undefined, STUB_ARGUMENTS)?.next?.();
    return probe.getVariables?.();
  } finally {
    probe.isActive = false;
  }
}
