// Reads the source files that the user has dropped or chosen.

import { InputError } from "../../engine/index.js";
import { createMessage } from "../judge/format.js";
import { isSourceName } from "./project.js";

/** @typedef {{name: string, file: File}} NamedFile `name` is its path in the dropped directory. */

const MAX_FILE_COUNT = 40;
const MAX_TOTAL_MEGABYTES = 1;
const SKIPPED_NAME = /^(\.|node_modules$|__pycache__$|__MACOSX$|v?env$|site-packages$)/;
const LIBRARY_NAME = /(^|\/)(p5\.[^/]*js|jquery[^/]*js|bootstrap[^/]*js|[^/]*\.min\.js)$/i;
/** The encodings that older Windows editors use, by the page's language. @type {Record<string, string>} */
const LEGACY_ENCODINGS = { "zh-Hans": "gb18030", tr: "windows-1254" };

/** @param {FileSystemEntry} entry @param {string} name @returns {Promise<NamedFile[]>} */
async function listEntryFiles(entry, name) {
  if (SKIPPED_NAME.test(entry.name)) return [];
  if (entry.isFile) {
    const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
    return [{ name, file: await new Promise((resolve, reject) => fileEntry.file(resolve, reject)) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const children = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return files;
    for (const child of children)
      files.push(...(await listEntryFiles(child, name ? `${name}/${child.name}` : child.name)));
  }
}

/** @param {Iterable<File>} files */
export const listChosenFiles = (files) => Array.from(files, (file) => ({ name: file.name, file }));

/** Call it during the drop event, after which `transfer` is empty. @param {DataTransfer} transfer */
export async function listDroppedFiles(transfer) {
  const entries = Array.from(transfer.items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return listChosenFiles(transfer.files);
  // A single directory is the project's root.
  const listings = entries.map((entry) => listEntryFiles(entry, entries.length > 1 ? entry.name : ""));
  return (await Promise.all(listings)).flat();
}

/** @param {Uint8Array} bytes */
function decodeText(bytes) {
  const encoding = { 65534: "utf-16le", 65279: "utf-16be" }[bytes[0] * 256 + bytes[1]] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder(LEGACY_ENCODINGS[document.documentElement.lang] ?? "windows-1252").decode(bytes);
  }
}

/** @param {NamedFile} namedFile */
async function readFile({ name, file }) {
  const bytes = await file.arrayBuffer().catch(() => undefined);
  const text = bytes && decodeText(new Uint8Array(bytes));
  if (text === undefined || text.includes("\0"))
    throw new InputError(createMessage("any-bot.unreadable-file", { name }));
  return { name, text: text.replace(/\r\n?/g, "\n") };
}

/**
 * Reads the Python, JavaScript and HTML among `files`, and names the others. Throws `InputError` if there is none, or
 * too much.
 * @param {NamedFile[]} files
 */
export async function readSourceFiles(files) {
  const sourceFiles = files.filter(({ name }) => isSourceName(name) && !LIBRARY_NAME.test(name));
  const skippedNames = files.filter((file) => !sourceFiles.includes(file)).map(({ name }) => name);
  if (sourceFiles.length === 0) throw new InputError({ key: "any-bot.no-source-file" });
  const byteCount = sourceFiles.reduce((sum, { file }) => sum + file.size, 0);
  if (sourceFiles.length > MAX_FILE_COUNT || byteCount > MAX_TOTAL_MEGABYTES * 1e6)
    throw new InputError(createMessage("any-bot.too-large", { count: MAX_FILE_COUNT, size: MAX_TOTAL_MEGABYTES }));
  return { files: await Promise.all(sourceFiles.map(readFile)), skippedNames };
}
