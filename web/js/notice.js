// The error notice, and announcements for screen readers.

import { isDisconnected, retryNow, watchConnection } from "./connection.js";
import { getById, onClick } from "./dom.js";
import { InputError } from "./engine/index.js";
import { formatMessage, t } from "./language.js";

/** A function is called again when the language changes. @typedef {string | (() => string)} NoticeText */

const state = {
  /** @type {{text: NoticeText, retry?: () => unknown} | undefined} */
  errorNotice: undefined,
  /** Whether the user has closed the notice about the current disconnection. */
  isDisconnectionDismissed: false,
};

const shouldShowDisconnection = () => isDisconnected() && !state.isDisconnectionDismissed;

export function renderNotice() {
  const notice = shouldShowDisconnection() ? { text: t("error.disconnected"), retry: retryNow } : state.errorNotice;
  getById("notice").hidden = !notice;
  if (!notice) return;
  const text = typeof notice.text === "string" ? notice.text : notice.text();
  // Setting the same text again would make screen readers repeat the alert.
  if (getById("notice-text").textContent !== text) getById("notice-text").textContent = text;
  getById("notice-retry").hidden = !notice.retry;
}

/** @param {NoticeText} text @param {() => unknown} [retry] The action of the "Try again" button. */
export function showNotice(text, retry) {
  state.errorNotice = { text, retry };
  renderNotice();
}

export function dismissNotice() {
  state.errorNotice = undefined;
  renderNotice();
}

/** @param {unknown} error */
export const isAbortError = (error) => error instanceof DOMException && error.name === "AbortError";

/** @param {unknown} error */
export const describeError = (error) => (error instanceof InputError ? formatMessage(error.reason) : t("error.failed"));

/**
 * Runs `task`, and shows a notice if it fails. The notice offers a retry, except for an `InputError`.
 * @param {() => Promise<unknown>} task
 */
export async function runTask(task) {
  try {
    await task();
  } catch (error) {
    if (isAbortError(error)) return;
    if (error instanceof InputError) return showNotice(() => describeError(error));
    console.error(error);
    showNotice(
      () => describeError(error),
      () => runTask(task),
    );
  }
}

/** @param {string} text */
export function announceText(text) {
  if (getById("announcer").textContent !== text) getById("announcer").textContent = text;
}

watchConnection(() => {
  state.isDisconnectionDismissed = false;
  renderNotice();
});
onClick("notice-close", () => {
  if (!shouldShowDisconnection()) return dismissNotice();
  state.isDisconnectionDismissed = true;
  renderNotice();
  retryNow();
});
onClick("notice-retry", () => {
  if (shouldShowDisconnection()) return retryNow();
  const retry = state.errorNotice?.retry;
  dismissNotice();
  retry?.();
});
