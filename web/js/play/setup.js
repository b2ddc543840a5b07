// The dialog for editing, pasting or opening a position. It previews the parsed position before play starts.

import { createBoard } from "../board.js";
import { isDisconnected, watchConnection } from "../connection.js";
import { getById, getControl, onClick, onSubmit } from "../dom.js";
import { createSignalFactory, InputError } from "../engine/index.js";
import { t } from "../language.js";
import { describeError, isAbortError } from "../notice.js";
import { createSessionMap } from "../storage.js";
import { startFromGame } from "./actions.js";
import { createEmptyBoard, getPosition, getTurn } from "./session.js";
import { cycleCell, getGridSize, hasErrorKey, mergeRules, parseDraft } from "./setup-draft.js";
import { isAgainstComputer, state } from "./state.js";

/** @typedef {import("./setup-draft.js").Draft} Draft */

const MAX_FILE_BYTES = 1024 * 1024;
const RULE_FIELDS = /** @type {const} */ (["cols", "rows", "k"]);

const dialog = /** @type {HTMLDialogElement} */ (getById("setup"));
const getField = (/** @type {string} */ name) => getControl("setup", name);
/** The draft is stored until it is played or cancelled. @type {ReturnType<typeof createSessionMap<Draft | null>>} */
const savedDrafts = createSessionMap("setup");
const renewParseSignal = createSignalFactory();
let dialogController = new AbortController();

const setupState = {
  /** @type {Draft} */
  draft: { text: "", marks: "", rules: {} },
  /**
   * The result of parsing `draft`. Empty while the request is pending.
   * @type {{game?: import("../types").GameState, error?: unknown}}
   */
  parseResult: {},
};

/** Returns the position to preview, or `undefined` if the draft cannot be rendered. */
const getPreviewPosition = () =>
  getGridSize(setupState.draft.text) ? setupState.draft.text : setupState.parseResult.game?.position;

const renderPreview = createBoard(getById("setup-board"), (_, index) => {
  const position = getPreviewPosition();
  if (!position) return;
  const text = cycleCell(position, index);
  // The text may have included rules, which the replacement grid does not, so they move to `previousRules`.
  editDraft(
    position === setupState.draft.text
      ? { text }
      : { text, rules: {}, previousRules: setupState.parseResult.game?.rules },
  );
});

/** @param {import("../types").GameState} game */
function describeGame({ result, turn, isForfeited }) {
  if (result) return result === "draw" ? t("play.tie") : t("play.wins", { side: result.toUpperCase() });
  const turnText = t(isAgainstComputer() ? "setup.user-side" : "play.turn", { side: turn.toUpperCase() });
  return isForfeited ? `${t("setup.forfeited")} ${turnText}` : turnText;
}

function renderDialog() {
  const { draft, parseResult } = setupState;
  const position = getPreviewPosition();
  // If the text is not a board, the previous preview stays but is inert, so that a click cannot overwrite the text.
  if (position) renderPreview({ position, isSelectable: () => true, winningLines: parseResult.game?.lines });
  getById("setup-board").inert = !position;
  const rules = { ...getGridSize(draft.text), ...parseResult.game?.rules, ...draft.rules };
  for (const name of RULE_FIELDS) {
    if (rules[name] && getField(name) !== document.activeElement) getField(name).value = String(rules[name]);
  }
  for (const name of /** @type {const} */ (["text", "marks"])) {
    if (getField(name).value !== draft[name]) getField(name).value = draft[name];
  }
  getField("turn").value = draft.turn ?? parseResult.game?.first ?? getField("turn").value;
  getById("setup-marks").hidden &&= !hasErrorKey(parseResult.error, "error.ambiguous") && !draft.marks;
  getById("setup-error").textContent = parseResult.error ? describeError(parseResult.error) : "";
  getById("setup-summary").textContent = parseResult.game
    ? describeGame(parseResult.game)
    : isDisconnected()
      ? t("play.waiting")
      : "";
}

/** @param {import("../types").Message["key"]} key */
function showError(key) {
  renewParseSignal(dialogController.signal);
  setupState.parseResult = { error: new InputError({ key }) };
  renderDialog();
}

function getDefaults() {
  const { session } = state;
  const countMarks = (/** @type {string} */ mark) => getPosition(session).split(mark).length - 1;
  const rules = setupState.draft.previousRules ?? session.opening.rules;
  return { rules, defaultTurn: countMarks("x") === countMarks("o") ? getTurn(session) : "x" };
}

const isInRange = (/** @type {number} */ size) => Number.isInteger(size) && size >= 1 && size <= 20;

/** Parses the draft again. Returns the game, or `undefined` if the draft is invalid or the request was aborted. */
async function reparseDraft() {
  if (!Object.values(setupState.draft.rules).every(isInRange)) return showError("options.range");
  setupState.parseResult = {};
  renderDialog();
  try {
    setupState.parseResult = {
      game: await parseDraft(setupState.draft, getDefaults(), renewParseSignal(dialogController.signal)),
    };
  } catch (error) {
    if (isAbortError(error)) return undefined;
    setupState.parseResult = { error };
  }
  renderDialog();
  return setupState.parseResult.game;
}

/** @param {Partial<Draft>} changes */
function editDraft(changes) {
  setupState.draft = { ...setupState.draft, ...changes };
  savedDrafts.set("draft", setupState.draft);
  reparseDraft();
}

/** Replaces the text. Rules that were set apply to `text` only if it has the same size, or none. @param {string} text */
function setText(text) {
  const { draft, parseResult } = setupState;
  const hasRuleOverrides = Object.keys(draft.rules).length > 0 && Object.values(draft.rules).every(isInRange);
  const overrides = { ...getGridSize(draft.text), ...parseResult.game?.rules, ...draft.rules };
  editDraft({
    text,
    rules: {},
    previousRules: hasRuleOverrides ? mergeRules(getDefaults().rules, overrides) : draft.previousRules,
  });
}

/** Updates the rule `name` from its field. An empty board is resized to match. @param {(typeof RULE_FIELDS)[number]} name */
function updateRule(name) {
  const { [name]: _, ...otherRules } = setupState.draft.rules;
  const rules = getField(name).value === "" ? otherRules : { ...otherRules, [name]: getField(name).valueAsNumber };
  const size = getGridSize(setupState.draft.text);
  const shouldResize = size && !/[xo]/.test(setupState.draft.text) && getField(name).validity.valid;
  editDraft({ rules, text: shouldResize ? createEmptyBoard({ ...size, ...rules }) : setupState.draft.text });
}

async function openFile() {
  const file = getField("file").files?.[0];
  getField("file").value = "";
  if (!file) return;
  if (file.size > MAX_FILE_BYTES) return showError("setup.too-large");
  // Notepad can save UTF-16, which starts with a byte order mark.
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  setText(new TextDecoder(encoding).decode(bytes).replaceAll(/\r\n?/g, "\n"));
}

function openDialog() {
  const { session } = state;
  dialogController = new AbortController();
  setupState.draft = savedDrafts.get("draft") ?? { text: getPosition(session), marks: "", rules: {} };
  renderPreview({ position: getPosition(session) });
  getById("setup-marks").hidden = true;
  dialog.showModal();
  reparseDraft();
}

function discardDraftAndClose() {
  savedDrafts.set("draft", null);
  dialog.close();
}

export const closeSetup = () => dialog.close();

export function bindSetup() {
  onClick("setup-open", openDialog);
  onClick("setup-cancel", discardDraftAndClose);
  onClick("setup-clear", () =>
    setText(createEmptyBoard(getGridSize(getPreviewPosition() ?? "") ?? state.session.opening.rules)),
  );
  onClick("setup-file", () => getField("file").click());
  onSubmit("setup-form", async () => {
    const game = await reparseDraft();
    if (!game) return;
    startFromGame(game);
    discardDraftAndClose();
  });
  getField("file").addEventListener("change", openFile);
  getField("text").addEventListener("input", () => setText(getField("text").value));
  getField("turn").addEventListener("change", () => editDraft({ turn: getField("turn").value }));
  getField("marks").addEventListener("input", () => editDraft({ marks: getField("marks").value }));
  for (const name of RULE_FIELDS) getField(name).addEventListener("input", () => updateRule(name));
  dialog.addEventListener("close", () => dialog.open || dialogController.abort());
  watchConnection(() => dialog.open && renderDialog());
}
