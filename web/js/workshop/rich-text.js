// Renders the workshop's messages, in which `backticks` mark code and **asterisks** mark bold text.

import { createHtml } from "../dom.js";
import { formatMessage, language, t } from "../language.js";
import { translateForCourse } from "./code-language.js";
import { state } from "./state.js";

/** @typedef {import("../types").Message} Message */

/** The placeholders whose values are formatted as numbers for the locale. */
const NUMERIC_PLACEHOLDERS = ["count", "plain"];

/** Prevents a line break between a minus sign and its number. @param {string} text */
export function renderCode(text) {
  const parts = text.split(/(-(?:Infinity|math\.inf|\d+))/);
  return createHtml("code", {}, ...parts.map((part, index) => (index % 2 ? createHtml("span", {}, part) : part)));
}

/**
 * Placeholders are filled last, so that a learner's own text is never interpreted as markup.
 * @param {Message} message
 */
export function renderMessage({ key, args = {} }) {
  const translate = state.task === "any" ? t : translateForCourse;
  const template = translate(key, Object.fromEntries(Object.keys(args).map((name) => [name, `{${name}}`])));
  /** @param {string} text */
  const fillPlaceholders = (text) =>
    text.replace(/\{(\w+)\}/g, (_, name) => {
      const value = args[name];
      if (typeof value !== "string") return formatMessage(value);
      return NUMERIC_PLACEHOLDERS.includes(name) && /^\d+$/.test(value)
        ? Number(value).toLocaleString(language)
        : value;
    });
  return template.split(/(`[^`]*`|\*\*.*?\*\*|\n)/).map((part) => {
    if (part.startsWith("`")) return renderCode(fillPlaceholders(part.slice(1, -1)));
    return part.startsWith("**") ? createHtml("b", {}, part.slice(2, -2).replaceAll("`", "")) : fillPlaceholders(part);
  });
}

/** Renders `messages` as one paragraph. @param {Message[]} messages */
export const renderSentences = (...messages) =>
  createHtml("p", {}, ...messages.flatMap((message) => [...renderMessage(message), language !== "zh" && " "]));

/** Renders each line of the message `key` as a paragraph. @param {string} key */
export function renderParagraphs(key) {
  const paragraphs = [createHtml("p")];
  for (const part of renderMessage({ key })) {
    if (part === "\n") paragraphs.push(createHtml("p"));
    else paragraphs[paragraphs.length - 1].append(part);
  }
  return paragraphs;
}
