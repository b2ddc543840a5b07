// Applies a candidate fix to the learner's code, in memory. See docs/internals/repair.md.

/** @typedef {{file: string, line: number, old_lines: string[], new_lines: string[]}} Hunk */

/**
 * Returns `source` with those of `hunks` applied that name its file.
 * @template {{name: string, text: string, repaired_text?: string | null}} Source
 * @param {Source} source
 * @param {Hunk[]} hunks
 * @param {(name: string) => string} resolveName Normalizes a file name for comparison.
 * @returns {Source}
 */
export function patchSource(source, hunks, resolveName = (name) => name) {
  const ownHunks = hunks.filter(({ file }) => resolveName(file) === resolveName(source.name));
  if (ownHunks.length === 0) return source;
  ownHunks.sort((left, right) => right.line - left.line);
  const patchText = (/** @type {string} */ text) => {
    const lines = text.split(/\r\n?|\n/);
    for (const hunk of ownHunks) lines.splice(hunk.line - 1, hunk.old_lines.length, ...hunk.new_lines);
    return lines.join("\n");
  };
  const repairedText = source.repaired_text && patchText(source.repaired_text);
  return { ...source, text: patchText(source.text), repaired_text: repairedText };
}
