// Creates messages, and formats values and calls in the syntax of a learner's language.

/** @typedef {import("./types").Message} Message */

const MAX_ITEM_COUNT = 12;
const MAX_TEXT_LENGTH = 160;

/** @param {string} key @param {Record<string, string | number>} args @returns {Message} */
export const createMessage = (key, args = {}) => ({
  key,
  args: Object.fromEntries(Object.entries(args).map(([name, value]) => [name, String(value)])),
});

/** @param {string} text */
export const truncateText = (text) => (text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text);

/**
 * Formats the first `MAX_ITEM_COUNT` of `items`, separated by commas.
 * @template T @param {T[]} items @param {(item: T) => string} formatItem
 */
export function formatItems(items, formatItem) {
  const texts = Array.from(items.slice(0, MAX_ITEM_COUNT), formatItem);
  return truncateText([...texts, ...(items.length > MAX_ITEM_COUNT ? ["…"] : [])].join(", "));
}

/** @param {import("./types").CallRecord} callRecord */
export const formatCall = ({ callee: { name, notation }, args }) =>
  `${name}(${args.map((argument) => notation.formatValue(argument)).join(", ")})`;
