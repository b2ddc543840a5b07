// The workshop: write a bot in four steps, or paste one, and have it checked. This file binds its controls to
// `actions.js`.

import { getById, getControl, onClick } from "../dom.js";
import * as actions from "./actions.js";
import { findFaultEventIndex } from "./calls.js";
import { getCellIndex } from "./diagram.js";

export { open, redraw } from "./actions.js";

onClick("check", actions.checkCode);
onClick("stop", actions.stopCheck);
onClick("code-undo", actions.undoEdit);
onClick("code-indent", () => actions.shiftSelectedLines(false));
onClick("code-outdent", () => actions.shiftSelectedLines(true));
// The editor keeps the focus, so that an on-screen keyboard stays open.
getById("indentation").addEventListener("mousedown", (event) => event.preventDefault());
onClick("code-reset", actions.resetCode);
onClick("other-take", actions.restoreOtherVersion);
onClick("other-drop", actions.discardOtherVersion);
onClick("challenge", actions.startTestGame);
onClick("test-game-new", actions.startTestGame);
onClick("test-game-retry", actions.requestMove);
onClick("calls-start", () => actions.goToEvent(() => 0));
onClick("calls-previous", () => actions.goToEvent((eventIndex) => eventIndex - 1));
onClick("calls-next", () => actions.goToEvent((eventIndex) => eventIndex + 1));
onClick("calls-wrong", () => actions.goToEvent((_, tree) => findFaultEventIndex(tree)));
getControl("calls-moment").addEventListener("input", () =>
  actions.goToEvent(() => getControl("calls-moment").valueAsNumber),
);
addEventListener("storage", actions.handleStorageChange);

// Re-rendered buttons use event delegation, and specify their action in data attributes.
getById("workshop").addEventListener("click", ({ target }) => {
  const { line, eventIndex, cell, action } = /** @type {Element} */ (target).closest("button")?.dataset ?? {};
  if (line) actions.goToLine(Number(line));
  if (eventIndex) actions.goToEvent(() => Number(eventIndex));
  if (cell) actions.playCell(getCellIndex(cell));
  if (action === "solve") actions.insertSolution();
  if (action === "download") actions.downloadGame();
});
