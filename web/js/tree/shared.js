// Helpers that the tree view and Practice share.

import { getById, getControl } from "../dom.js";
import { callEngine } from "../engine/index.js";
import { formatMessage, t } from "../language.js";

/**
 * An input error, and the id of the form that shows it.
 * @typedef {{formId: string, reason: import("../types").Message}} FormError
 */

/**
 * Returns a short hash of `text`. Stored items contain these hashes, so the algorithm must not change.
 * @param {string} text
 */
export function computeDigest(text) {
  // FNV-1a.
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return `${text.length}.${hash >>> 0}`;
}

/**
 * Shows each element of `screen` that has a `data-when` attribute only if that entry of `conditions` is true.
 * @param {string} screen
 * @param {Record<string, boolean>} conditions
 */
export function applyVisibility(screen, conditions) {
  for (const element of getById(screen).querySelectorAll("[data-when]")) {
    element.toggleAttribute("hidden", !conditions[element.getAttribute("data-when") ?? ""]);
  }
}

/**
 * Shows `formError` in its form's element `<formId>-error`, and clears the errors of the other `formIds`.
 * @param {string[]} formIds
 * @param {FormError | undefined} formError
 */
export function renderFormError(formIds, formError) {
  for (const formId of formIds)
    getById(`${formId}-error`).textContent = formError?.formId === formId ? formatMessage(formError.reason) : "";
}

/** Whether `formError` asks for the branching factor of a flat list. @param {FormError | undefined} formError */
export const asksForBranching = (formError) => Boolean(formError?.reason.key.startsWith("tree-error.flat-list"));

/** Scrolls to `formError`, and focuses the field that it asks for. @param {FormError} formError */
export function revealFormError(formError) {
  getById(`${formError.formId}-error`).scrollIntoView({ block: "nearest" });
  if (asksForBranching(formError)) getControl(formError.formId, "branching").focus();
}

/**
 * Returns the branching factor in a form's field. Throws `InputError` if there is none, and `tree` is a flat list of
 * leaves.
 * @param {string} tree
 * @param {string} branchingText
 * @param {AbortSignal} signal
 */
export async function resolveBranching(tree, branchingText, signal) {
  const branching = Number(branchingText) || undefined;
  if (!branching) await callEngine("check-nested", { tree }, signal);
  return branching;
}

/** Returns who moves at `node`, in the user's language. @param {import("../types").TreeNode} node */
export const getNodeTitle = (node) => node.title.replace("CHANCE", t("tree.chance"));

/**
 * Returns the text above the box of `node`: its name, and on a level with mixed players also its title.
 * @param {import("../types").TreeNode} node
 */
export function getNodeCaption(node) {
  const needsTitle = node.isLevelMixed && !node.isLeaf && !node.name?.toLowerCase().includes(node.player);
  return needsTitle ? `${node.name}: ${getNodeTitle(node)}` : node.name;
}

/** Returns one inner node of each level that has a single title. @param {import("../types").TreeNode[]} nodes */
export function listTitledLevels(nodes) {
  const titledNodes = nodes.filter((node) => !node.isLeaf && !node.isLevelMixed);
  return [...new Map(titledNodes.map((node) => [node.depth, node])).values()];
}

/** Joins sentences, with a space unless the previous one ends in a full-width stop. @param {string[]} sentences */
export const joinSentences = (sentences) => sentences.join(" ").replaceAll("。 ", "。");

/** The values of the `algorithm` option. The first is the default when a URL omits the field. */
export const ALGORITHMS = ["alpha-beta", "minimax", "expectimax", "expectiminimax"];

/** @param {import("../types").Options} options */
export const isPruning = ({ algorithm = "alpha-beta" }) => algorithm === "alpha-beta";

/**
 * Estimates the width of `text` in ems. CJK characters count as 1, and all others as 0.6.
 * @param {string | null} text
 */
export const estimateWidthEms = (text) =>
  [...(text ?? "")].reduce((sum, character) => sum + (character < "\u2e80" ? 0.6 : 1), 0);
