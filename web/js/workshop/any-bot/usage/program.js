// The syntax tree of a pasted program, with its scopes and the event handlers of its markup.

import { parseProgram } from "../../../../../adapters/javascript/calls/instrument.js";
import { stripJsx } from "../../../../../adapters/javascript/calls/jsx.js";
import {
  getBoundNames,
  getChildren,
  getDescendants,
  getName,
  inferFunctionNames,
  isFunction,
} from "../../../../../adapters/javascript/calls/syntax.js";

/** @typedef {import("../../../../../third_party/browser/acorn").Node} Node */

/** An attribute such as `onclick="play(4)"`, in markup, in a string or in a call of `setAttribute`. */
const HANDLER_ATTRIBUTE =
  /(?:[\s"']on[a-z]+|[@:-]click[\w.]*)(?:\s*=|["'],)\s*(?:\\?(["'`])(.*?)\\?\1|(\w+\([^\s>]*\)))/gi;

/** An import or `require` of a relative path, or the words that export a declaration. */
const LOCAL_MODULE_SYNTAX =
  /\bimport\s[^;"']*["']\.[^"']*["']|\b(?:const|let|var)\s[^;=]*=\s*require\(["']\.[^)]*\)|\bexport\s+(?:default\s+)?(?=(?:function|class)\s+\w|async|const|let|var)/g;

/** @param {() => Node} parse */
function tryParse(parse) {
  try {
    return parse();
  } catch {
    return undefined;
  }
}

/** Statements that register the handler attributes in `text` as listeners. @param {string} text */
function extractHandlers(text) {
  const attributes = text.replace(/<!--.*?-->/gs, "").matchAll(HANDLER_ATTRIBUTE);
  return Array.from(attributes, ([attribute, , quotedCode, bareCode]) => {
    const type = /onload/i.test(attribute) ? "load" : "click";
    const wrapInListener = (/** @type {string} */ body) =>
      `\n;addEventListener("${type}", function (event) {${body}\n});`;
    const code = (quotedCode ?? bareCode).replace(/\$\{.*?\}|["']\s*\+.*?\+\s*["']/g, "event");
    if (tryParse(() => parseProgram(wrapInListener(code)))) return wrapInListener(code);
    return wrapInListener(
      Array.from(code.matchAll(/\b[a-z_]\w*(?=\()/gi), ([name]) => `window.${name}(event, event);`).join(""),
    );
  }).join("");
}

/** The names that `node` declares, if it is a scope below the top level. @param {Node} node @returns {string[]} */
function getDeclaredNames(node) {
  if (isFunction(node)) {
    const variables = getDescendants(node, isFunction).filter(({ kind }) => kind === "var");
    return [...node.params, ...variables].flatMap(getBoundNames);
  }
  /** @type {(Node | null | undefined)[]} */
  const statements =
    node.type === "BlockStatement" ? node.body : /^For/.test(node.type) ? [node.init ?? node.left] : [];
  return statements.flatMap((statement) =>
    statement?.type.endsWith("Declaration") && statement.kind !== "var" ? getBoundNames(statement) : [],
  );
}

export class Program {
  /** @type {Map<Node, Node>} */ parents = new Map();
  /** @type {Map<Node, string[]>} */ declaredNames = new Map();
  /** The initializer of each `const`, by symbol. @type {Map<string, Node>} */ constants = new Map();
  /** The values in each object literal, by the name that it is bound to. @type {Map<string, Node[]>} */
  propertyValues = new Map();

  /** @param {Node} tree */
  constructor(tree) {
    this.tree = tree;
    this.nodes = [tree, ...getDescendants(tree, () => false)];
    this.functionNames = inferFunctionNames(tree);
    for (const node of this.nodes) {
      this.declaredNames.set(node, getDeclaredNames(node));
      for (const child of getChildren(node)) this.parents.set(child, node);
    }
    for (const { id, init } of this.nodes.flatMap((node) => (node.kind === "const" ? node.declarations : []))) {
      if (init && id.type === "Identifier") this.constants.set(this.getSymbol(id), init);
    }
    for (const literal of this.nodes.filter(({ type }) => type === "ObjectExpression")) {
      const { id, left, key } = this.getParent(literal);
      const name = getName(id ?? left ?? key);
      const values = literal.properties.flatMap((/** @type {Node} */ { value }) => value ?? []);
      if (name) this.propertyValues.set(name, [...(this.propertyValues.get(name) ?? []), ...values]);
    }
    /** @type {Map<string, Node[]>} */
    this.functionsByName = new Map();
    for (const [node, name] of this.functionNames) {
      this.functionsByName.set(name, [...(this.functionsByName.get(name) ?? []), node]);
    }
  }

  /** Returns the parent of `node`. The root is its own parent. @param {Node} node */
  getParent(node) {
    return this.parents.get(node) ?? this.tree;
  }

  /** @param {Node} node @param {(ancestor: Node) => unknown} predicate */
  findAncestor(node, predicate) {
    let ancestor = this.parents.get(node);
    while (ancestor && !predicate(ancestor)) ancestor = this.parents.get(ancestor);
    return ancestor;
  }

  /** The scope that declares an identifier, or undefined for a global or a property. @param {Node} node */
  findScope(node) {
    if (node.type !== "Identifier") return undefined;
    return this.findAncestor(node, (ancestor) => this.declaredNames.get(ancestor)?.includes(node.name));
  }

  /** `name` for a global or a property, `offset/name` for a local, and "" for any other expression. @param {Node} node */
  getSymbol(node) {
    const scope = this.findScope(node);
    return scope ? `${scope.start}/${node.name}` : getName(node);
  }

  /** Whether `node` reads a variable or a property, and is not a key or a declared name. @param {Node} node */
  isReference(node) {
    const { property, key, computed, id, left, type, params } = this.getParent(node);
    const isPropertyName = (property === node || key === node) && !computed;
    const isTarget = id === node || (type === "AssignmentExpression" && left === node) || params?.includes(node);
    return getName(node) !== "" && node.type !== "ChainExpression" && !isPropertyName && !isTarget;
  }

  /** The functions that a reference may name. A property matches by name alone. @param {Node} node */
  resolveFunctions(node) {
    const functions = this.functionsByName.get(getName(node)) ?? [];
    const scope = this.findScope(node);
    return scope ? functions.filter(({ start }) => scope.start < start && start < scope.end) : functions;
  }

  /** The value of an expression of literals and `const` variables. @param {Node} node @returns {{value: unknown} | undefined} */
  evaluateConstant(node, depth = 0) {
    const evaluate = (/** @type {Node | undefined} */ operand) =>
      operand && depth < 8 ? this.evaluateConstant(operand, depth + 1) : undefined;
    if (node.type === "Literal") return { value: node.value };
    if (node.name === "undefined") return { value: undefined };
    if (node.name === "Infinity") return { value: Infinity };
    if (node.type === "Identifier") return evaluate(this.constants.get(this.getSymbol(node)));
    const [left, right] = [evaluate(node.left ?? node.argument), evaluate(node.right)];
    if (!left) return undefined;
    if (node.operator === "!") return { value: !left.value };
    if (node.operator === "-" && !node.right) return { value: -Number(left.value) };
    if (node.operator === "&&") return left.value ? right : left;
    if (node.operator === "||") return left.value ? left : right;
    const isComparable = right && /^[=!]==?$/.test(node.operator) && typeof left.value === typeof right.value;
    return isComparable ? { value: (left.value === right.value) === (node.operator[0] === "=") } : undefined;
  }
}

/**
 * Returns undefined if the script does not parse.
 * @param {import("../../../types").Source} script @param {string} pastedText The script with its markup, if it has any.
 */
export function parsePastedProgram({ text, repaired_text: repairedText }, pastedText) {
  const handlers = extractHandlers(pastedText);
  const tree =
    tryParse(() => parseProgram(text + handlers)) ??
    tryParse(() => parseProgram(stripJsx(text) + handlers)) ??
    tryParse(() => parseProgram((repairedText ?? text) + handlers));
  return tree && new Program(tree);
}

/**
 * Concatenates `scripts`. Imports between them are blanked, since the joined text has a single scope.
 * @param {import("../../../types").Source[]} scripts
 */
export function joinScripts(scripts) {
  const blankLocalImports = (/** @type {string} */ text) =>
    scripts.length > 1 ? text.replace(LOCAL_MODULE_SYNTAX, (syntax) => syntax.replace(/./g, "")) : text;
  return {
    name: "",
    text: scripts.map(({ text }) => blankLocalImports(text)).join("\n;"),
    repaired_text: scripts.map(({ text, repaired_text }) => blankLocalImports(repaired_text ?? text)).join("\n;"),
  };
}
