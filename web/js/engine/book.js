// The gomoku opening book: the first player's winning moves. It is large, so the static site fetches it only for
// requests about that player.

import { cacheForOffline, DownloadError, downloadFile } from "../download.js";

const BOOK_PATH = "gomoku.book";
/** For each operation that reads the book, the move count parities at which it does. */
const BOOK_PARITIES = new Map([
  ["move", [0]],
  ["hint", [0]],
  ["explain", [1]],
  ["analyse", [0, 1]],
  ["review", [0, 1]],
]);
/** The book's first move. */
const CENTRE_CELL = "h8";

/** @param {string} operation @param {string} body */
function needsBook(operation, body) {
  const parities = BOOK_PARITIES.get(operation);
  if (!parities) return false;
  /** @type {import("../types").GameRequest} */
  const { rules, start, moves } = JSON.parse(body).game;
  if (rules !== "15,15,5") return false;
  if (start) return true;
  const cells = moves ? moves.split(",") : [];
  // After a failed download, the engine itself may have opened elsewhere, for lack of the book.
  const hasBookOpening = (cells[0] ?? CENTRE_CELL) === CENTRE_CELL || failure !== undefined;
  return hasBookOpening && parities.includes(cells.length % 2);
}

/** The download that is running or has succeeded. @type {Promise<ArrayBuffer | undefined> | undefined} */
let bookPromise;
/** Why the latest download failed. @type {DownloadError | undefined} */
let failure;
/** @type {WeakSet<Worker>} */
const workersWithBook = new WeakSet();
/** @type {(cause: import("../types").Message | undefined) => void} */
let onAvailabilityChange = () => {};

/** @param {typeof onAvailabilityChange} listener Gets the cause of a first failure, or nothing after a recovery. */
export function watchBook(listener) {
  onAvailabilityChange = listener;
}

/** Makes the next request wait for a new download, and report its failure. */
export function forgetBookFailure() {
  [bookPromise, failure] = [undefined, undefined];
}

/** @param {DownloadError} error */
function recordFailure(error) {
  if (!failure) onAvailabilityChange(error.reason);
  [bookPromise, failure] = [undefined, error];
  return undefined;
}

/** The failure of a download that a newer one has replaced is ignored. */
function startDownload() {
  /** @type {Promise<ArrayBuffer | undefined>} */
  const download = downloadFile(BOOK_PATH).catch((error) =>
    download === bookPromise ? recordFailure(error) : undefined,
  );
  return download;
}

/**
 * Gives `worker` the book, if the request reads it. Returns false if it does, and the book is unavailable.
 * @param {Worker} worker @param {string} operation @param {string} body
 */
export async function provideBook(worker, operation, body) {
  if (workersWithBook.has(worker) || !needsBook(operation, body)) return true;
  bookPromise ??= startDownload();
  // After a stall, the download is retried in the background, so that only one move waits for the timeout.
  const book = await (failure?.kind === "stalled" ? Promise.race([bookPromise, undefined]) : bookPromise);
  if (!book) return false;
  const isValid = await new Promise((resolve, reject) => {
    worker.onerror = reject;
    worker.onmessage = ({ data }) => resolve(data);
    worker.postMessage(new Uint8Array(book));
  });
  if (!isValid) {
    recordFailure(new DownloadError("damaged", { name: BOOK_PATH }));
    return false;
  }
  workersWithBook.add(worker);
  cacheForOffline("book", { [BOOK_PATH]: book });
  if (failure) onAvailabilityChange(undefined);
  failure = undefined;
  return true;
}

/** Makes the JSON reply `line` blame the missing book for the lack of a proof, and not the time. @param {string} line */
export const blameMissingBook = (line) => line.replace(/"(why\.(?:estimate|unknown))"/g, '"$1.no-book"');
