// A web page as a player uses it: loading, capturing the board, and clicking.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { collectElements, extractFeatures, findCells, findClickTarget } from "./board.js";
import { discardMutationRecords, openWindow } from "./browser.js";
import { activateControl, findControls, setFieldValue } from "./controls.js";
import { createDomSaver, saveStorage } from "./dom-state.js";
import { hasListener, hasListenerOnPath, PRESS_EVENTS, simulateClick } from "./events.js";
import { mayBeMissingApi } from "./failure.js";
import { defineGlobals, globalScope } from "./globals.js";
import { hasKeyListener, simulateKeyPress } from "./keyboard.js";
import { getOrCompute, readTextFile } from "./loader.js";
import { Location, ORIGIN, urlToFilePath } from "./location.js";
import { parsePage } from "./markup.js";
import { loadPage } from "./page-loader.js";
import { computeFingerprint, excludeFromSnapshots } from "./snapshot.js";
import { extractVisibilityRules } from "./styles.js";
import { findOverlay, isClickable, isVisible } from "./visibility.js";

/** The first and last frames of a longer animation are kept. */
const MAX_FRAME_COUNT = 30;
/** More navigations in one step indicate a redirect loop. */
const MAX_NAVIGATION_COUNT = 3;
const { stringify: stringifyJson } = JSON;
const SILENT_CONSOLE = excludeFromSnapshots(Object.fromEntries(Object.keys(console).map((name) => [name, () => {}])));
let navigationCount = 0;

/** @typedef {{controls: {elementIndex: number, label: string}[], keys: string[], hiddenLevels: string[], isBoardCovered: boolean}} InputOptions */

export class Page {
  /** @type {object[]} */
  frames = [];
  lastFrame = "";
  /** The dialogs that this step has closed and the fields that it has filled, for a witness. @type {object[]} */
  implicitActions = [];
  /** @type {any[] | undefined} */
  cells;
  /** The controls that were clicked while an overlay covered the board. @type {any[]} */
  clickedDialogControls = [];
  location = new Location(ORIGIN);
  /** @type {import("./markup.js").ParsedPage | undefined} */
  parsedPage;
  hasMoved = false;
  canvasClickCount = 0;
  hasNavigatedAway = false;

  /**
   * @param {import("./session.js").Session} session @param {import("./clock.js").VirtualClock} clock
   * @param {import("./loader.js").ModuleRegistry} modules
   * @param {(callback: Function) => void} runGuarded @param {(error: unknown) => void} onError
   */
  constructor(session, clock, modules, runGuarded, onError) {
    this.session = session;
    this.clock = clock;
    this.modules = modules;
    this.runGuarded = runGuarded;
    this.console = excludeFromSnapshots(globalScope.console);
    this.window = openWindow(onError);
    this.document = this.window.document;
    this.storages = [this.window.localStorage, this.window.sessionStorage];
    modules.isBundled = true;
    // Installed packages select their faster build by this variable.
    process.env.NODE_ENV = "production";
    modules.addStyles = (css) => this.document.head.insertAdjacentHTML("beforeend", extractVisibilityRules(css));
    this.saveNode = createDomSaver(this.window);
    Object.defineProperty(this.document, "location", {
      get: () => this.location,
      set: (url) => this.location.assign(url),
    });
    session.stepListeners.push(() => {
      Object.assign(this, { frames: [], lastFrame: "", implicitActions: [] });
      navigationCount = 0;
      discardMutationRecords();
    });
    session.screenReporters.push((screen) => {
      this.captureFrame();
      screen.frames = this.frames;
      if (this.implicitActions.length > 0) screen.implicit_actions = this.implicitActions;
    });
    const { alert } = globalScope;
    const showAlert = (/** @type {unknown} */ text) => {
      this.captureFrame();
      this.implicitActions.push({ label: String(text ?? "") });
      alert(text);
    };
    defineGlobals({ alert: showAlert, confirm: this.confirm });
  }

  /** Replaces `window.confirm`: a modal dialog with two controls. */
  confirm = (text = "") => {
    this.captureFrame();
    const question = String(text).slice(0, 60);
    const describeScreen = () => ({ controls: [`${question} OK`, `${question} Cancel`], is_dialog: true });
    return this.session.waitForInput("clicking", { describe: describeScreen }) === "control 0";
  };

  /** @param {string} message */
  mayBeEmulationError = (message) => !this.parsedPage || mayBeMissingApi(message, this.parsedPage);

  /** Loads `files`, by default the game's first page, at `url`. */
  loadFiles(files = this.session.setup.files, url = new URL(pathToFileURL(files[0].name).pathname, ORIGIN).href) {
    this.parsedPage = getOrCompute(`page ${path.resolve(files[0].name)}`, () => excludeFromSnapshots(parsePage(files)));
    this.location = new Location(url);
    globalScope.location = this.location;
    // Only a game that calls `prompt` uses the console as its display, and logging an element is slow.
    globalScope.console = /\bprompt\s*\(/.test(this.parsedPage.code) ? this.console : SILENT_CONSOLE;
    loadPage(this.window, this.parsedPage, this.modules, this.runGuarded);
  }

  /** Performs the pending navigation if it leads to one of the game's pages. Returns whether it did. */
  followNavigation() {
    if (typeof globalScope.location === "string") this.location.assign(globalScope.location);
    globalScope.location = this.location;
    const url = this.location.pendingUrl;
    if (!url) return false;
    const name = urlToFilePath(url) ?? "";
    const text = /\.html?$/i.test(name) ? readTextFile(name) : null;
    this.hasNavigatedAway = this.hasMoved || text === null || ++navigationCount > MAX_NAVIGATION_COUNT;
    if (this.hasNavigatedAway) return false;
    const restoreStorage = this.storages.map((storage) => saveStorage(storage));
    this.session.root.restore?.();
    discardMutationRecords();
    for (const restore of restoreStorage) restore();
    this.runGuarded(() => this.loadFiles([{ name, text: text ?? "", repaired_text: null }], url));
    return true;
  }

  getCells() {
    if (!this.hasMoved || !this.cells?.every((cell) => cell.isConnected)) this.cells = findCells(this.document.body);
    return this.cells;
  }

  /** Returns the widest used canvas and its layers, or none if no canvas receives clicks. */
  getBoardCanvases() {
    /** @type {any[]} */
    const drawnCanvases = this.document.noughtsCanvases.filter((/** @type {any} */ canvas) => canvas.isConnected);
    const isClickable = (/** @type {any} */ canvas) =>
      PRESS_EVENTS.some((type) => hasListenerOnPath(canvas, type) || globalScope[`on${type}`]);
    if (this.hasMoved || !drawnCanvases.some(isClickable)) return [];
    const maxWidth = Math.max(...drawnCanvases.map((canvas) => canvas.width));
    return drawnCanvases.filter((canvas) => canvas.width === maxWidth);
  }

  /** Records the board as a frame. Returns whether it differs from the previous frame. */
  captureFrame() {
    const [cells, canvases] = [this.getCells(), this.getBoardCanvases()];
    /** @type {Record<string, unknown>} */
    const frame = {};
    if (cells && (this.hasMoved || isVisible(cells[0]))) frame.cells = cells.map(extractFeatures);
    if (canvases.length > 0 && canvases.length < 9) {
      frame.size = [canvases[0].width, canvases[0].height];
      frame.shapes = canvases.flatMap((canvas) => [...canvas.noughtsContext.shapes.values()]);
    }
    const text = stringifyJson(frame);
    if (text === this.lastFrame) return false;
    this.lastFrame = text;
    if (this.frames.push(excludeFromSnapshots(frame)) > MAX_FRAME_COUNT) this.frames.splice(MAX_FRAME_COUNT / 3, 1);
    return true;
  }

  /** Returns the current frame as JSON, or undefined if no board is visible. */
  describeBoard() {
    this.captureFrame();
    return this.lastFrame === "{}" ? undefined : this.lastFrame;
  }

  /**
   * Returns the available controls and keys. After the first move, the checker clicks only the board.
   * @returns {InputOptions}
   */
  getInputOptions() {
    if (this.hasMoved) return { controls: [], keys: [], hiddenLevels: [], isBoardCovered: false };
    const { cachedResults } = this.session.step;
    if (!cachedResults.inputOptions) {
      const cells = this.getCells() ?? [];
      const { controls, hiddenLevels } = findControls(this.document, cells);
      const elements = collectElements(this.document.body);
      const overlay = findOverlay(
        controls.map(({ elementIndex }) => elements[elementIndex]),
        [...cells, ...this.getBoardCanvases(), ...this.clickedDialogControls],
      );
      cachedResults.inputOptions = {
        controls: controls.filter(({ elementIndex }) => !overlay || overlay.contains(elements[elementIndex])),
        keys: hasKeyListener(this.document.body) ? (this.parsedPage?.keys ?? []) : [],
        hiddenLevels,
        isBoardCovered: Boolean(overlay),
      };
    }
    return cachedResults.inputOptions;
  }

  /** Whether the page has no board and no controls yet, as during a long intro animation. */
  get hasNothingToClick() {
    return (
      !this.hasMoved && this.describeBoard() === undefined && findControls(this.document, []).controls.length === 0
    );
  }

  /**
   * Returns a digest of the state in a menu. After a canvas click there is none, since the click may have been a
   * move.
   */
  computeFingerprint() {
    if (this.hasMoved || this.canvasClickCount > 0) return undefined;
    const { document, window, storages, location, clock } = this;
    const isCovered = this.getInputOptions().isBoardCovered;
    return computeFingerprint(
      [document, window, storages, location.href, isCovered, clock.pendingCallbacks],
      this.saveNode,
    );
  }

  /** Waits for the checker's next input, and dispatches it. */
  processClick() {
    const { controls, keys, hiddenLevels, isBoardCovered } = this.getInputOptions();
    const describeScreen = () => ({
      controls: [...controls.map(({ label }) => label), ...keys.map((key) => `key:${key}`)],
      hidden_levels: hiddenLevels,
      fingerprint: this.computeFingerprint(),
    });
    const [command, firstOperand, secondOperand] = this.session
      .waitForInput("clicking", { describe: describeScreen, isIdle: true })
      .split(" ");
    if (!this.hasMoved) this.fillNameFields();
    const key = command === "control" && keys[Number(firstOperand) - controls.length];
    if (key) simulateKeyPress(this.document.body, key);
    else if (command === "control") {
      const control = collectElements(this.document.body)[controls[Number(firstOperand)]?.elementIndex];
      if (control && isBoardCovered) this.clickedDialogControls.push(control);
      if (control) activateControl(control);
    } else if (command === "cell") {
      const cell = this.getCells()?.[Number(firstOperand)];
      const target = cell && !isBoardCovered && findClickTarget(cell, this.parsedPage?.code ?? "");
      const isClickableTarget = target && (this.hasMoved || isClickable(target));
      this.hasMoved = true;
      if (isClickableTarget) simulateClick(target);
    } else {
      const canvases = this.getBoardCanvases();
      const canvas = canvases.findLast((layer) => hasListener(layer, PRESS_EVENTS)) ?? canvases.at(-1);
      this.canvasClickCount++;
      if (canvas && !isBoardCovered) simulateClick(canvas, Number(firstOperand), Number(secondOperand));
    }
  }

  fillNameFields() {
    const fields = [...this.document.querySelectorAll("input")].filter(
      (field) => field.type === "text" && !field.value && isVisible(field),
    );
    for (const [index, field] of fields.entries()) {
      if (field.readOnly || this.getCells()?.some((cell) => cell.contains(field))) continue;
      // The two players may need distinct names, and a one-letter field is for a mark.
      const text = (field.maxLength === 1 ? ["X", "O"] : ["Ada", "Bob"])[index % 2];
      const label = field.labels?.[0]?.textContent || field.placeholder;
      this.implicitActions.push({ label, text, precedes_input: true });
      setFieldValue(field, text);
      for (const type of ["input", "keyup", "change"])
        field.dispatchEvent(new this.window.Event(type, { bubbles: true }));
    }
  }
}
