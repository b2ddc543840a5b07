// Shows the stage of a running check.

import { getById } from "../../dom.js";
import { formatMessage } from "../../language.js";

/** @param {import("../../types").Message} [message] Without one, nothing is shown. */
export function showProgress(message) {
  const element = getById("bot-progress");
  if (element) element.textContent = message ? formatMessage(message) : "";
}
