// The options form: players, level and rules. Each field shows the value in effect.

import { createHtml, getById, getControl, onClick, onSubmit, updateChildren } from "../dom.js";
import { InputError } from "../engine/index.js";
import { t } from "../language.js";
import { describeError, dismissNotice, runTask, showNotice } from "../notice.js";
import { setLevel, setLineLength, setPaused, setPlayers, startNewGame } from "./actions.js";
import { formatRules } from "./session.js";
import { state } from "./state.js";

const PRESETS = ["3,3,3", "4,3,3", "4,4,4", "5,5,4", "6,6,4", "7,7,5", "10,10,5", "15,15,5"];
/** @type {Record<string, string>} */
const PRESET_MESSAGE_KEYS = { "3,3,3": "preset.tictactoe", "15,15,5": "preset.gomoku" };

const getField = (/** @type {string} */ name) => getControl("options", name);

/** @param {string} rulesText In the format `cols,rows,k`. */
function parseRules(rulesText) {
  const [cols, rows, k] = rulesText.split(",").map(Number);
  return { cols, rows, k };
}

/** @param {HTMLInputElement} input @param {string | number} value */
function setInputValue(input, value) {
  // A re-render must not overwrite a number that the user is typing.
  if (!input.dataset.edited && input.value !== String(value)) input.value = String(value);
}

export function renderOptions() {
  const { session, players, level } = state;
  const { rules, first, start } = session.opening;
  const preset = formatRules(rules);
  const presetOptions = [...new Set([...PRESETS, preset])].map((value) =>
    createHtml("option", { value }, t(PRESET_MESSAGE_KEYS[value] ?? "preset.other", parseRules(value))),
  );
  updateChildren(getField("preset"), ...presetOptions);
  for (const [name, value] of Object.entries({ players, first, preset, ...rules }))
    setInputValue(getField(name), value);
  setInputValue(getControl("level"), level);
  getControl("level").hidden = players === "people";
  // A custom start position determines who moves first.
  getField("first").disabled = start !== null;
}

/** @param {number} k */
async function changeLineLength(k) {
  try {
    await setLineLength(k);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    showNotice(() => t("options.incompatible-position", { reason: describeError(error) }));
  } finally {
    renderOptions();
  }
}

/** @param {HTMLInputElement} input */
function applySize(input) {
  if (!input.dataset.edited) return;
  delete input.dataset.edited;
  const { rules } = state.session.opening;
  const requestedRules = { ...rules, [input.name]: input.valueAsNumber };
  dismissNotice();
  if (!input.validity.valid) {
    showNotice(() => t("options.range"));
    renderOptions();
  } else if (requestedRules.k !== rules.k) runTask(() => changeLineLength(requestedRules.k));
  else if (formatRules(requestedRules) !== formatRules(rules)) startNewGame({ rules: requestedRules });
}

/** Arrow keys fire `change` for every option passed, so the game is paused until the user confirms the selection. */
function bindPlayersSelect() {
  const select = getField("players");
  /** @type {"idle" | "key pressed" | "browsing"} */
  let keyboardState = "idle";
  const confirmSelection = () => {
    if (keyboardState === "browsing") setPaused(false);
    keyboardState = "idle";
  };
  select.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") confirmSelection();
    else if (keyboardState === "idle") keyboardState = "key pressed";
  });
  select.addEventListener("keyup", () => {
    if (keyboardState === "key pressed") keyboardState = "idle";
  });
  select.addEventListener("change", () => {
    if (keyboardState === "key pressed") keyboardState = "browsing";
    setPlayers(/** @type {import("./session.js").Players} */ (select.value), keyboardState === "browsing");
  });
  select.addEventListener("pointerdown", confirmSelection);
  select.addEventListener("blur", confirmSelection);
}

export function bindOptions() {
  onClick("options-toggle", () => {
    getById("options").hidden = !getById("options").hidden;
    getById("options-toggle").ariaExpanded = String(!getById("options").hidden);
    getById("options").scrollIntoView({ block: "nearest" });
  });
  onSubmit("options", () => undefined);
  bindPlayersSelect();
  getControl("level").addEventListener("change", () => setLevel(getControl("level").value));
  getField("first").addEventListener("change", () =>
    startNewGame({ first: getField("first").value === "o" ? "o" : "x" }),
  );
  getField("preset").addEventListener("change", () => startNewGame({ rules: parseRules(getField("preset").value) }));
  for (const input of ["cols", "rows", "k"].map(getField)) {
    input.addEventListener("input", () => {
      input.dataset.edited = "yes";
    });
    input.addEventListener("change", () => applySize(input));
    input.addEventListener("blur", () => applySize(input));
  }
}
