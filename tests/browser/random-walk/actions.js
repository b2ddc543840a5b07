// The user actions of the random walk. Each has a `weight`, a precondition, and a `run` that also updates the model.

import { isStatic, locateCell, openOptions, selectGameOption } from "../harness.js";
import { createGameHistory, parseGame } from "./model.js";

/** The field on each screen into which the walk types. */
export const INPUT_SELECTORS = {
  tree: "#problem [name=text]",
  practice: "#exercise input[data-answer]:not([type=checkbox], :disabled) >> nth=0",
  workshop: "#code",
};

/** On these boards, a game between two computers finishes quickly. */
const SMALL_PRESETS = ["3,3,3", "3,3,3", "4,3,3"];

const isPlaying = ({ snapshot }) => snapshot.screen === "play";
const hasEngine = ({ model }) => !model.isServerDown;

/** Creates an action that may change the game screen. */
const createGameAction = (weight, isEnabled, run) => ({
  weight,
  isEnabled: (context) => isPlaying(context) && isEnabled(context),
  async run(context) {
    Object.assign(context.model, { play: undefined, expectedMoves: [] });
    await run(context);
  },
});

const expectMovesKept = (run) => (context) => {
  context.model.expectedMoves = parseGame(context.snapshot.hash).moves;
  return run(context);
};

const expectNewGame = (run) => (context) => {
  context.model.game = createGameHistory();
  return run(context);
};

const createHistoryAction = (weight, direction) => ({
  weight,
  isEnabled: (context) => hasEngine(context) && context.snapshot.canNavigate[direction],
  async run({ page, model, snapshot }) {
    await page.evaluate((direction) => history[direction](), direction);
    await page.waitForFunction((previousKey) => navigation.currentEntry.key !== previousKey, snapshot.historyKey);
    const entry = model.entries.get(await page.evaluate(() => navigation.currentEntry.key));
    if (entry) Object.assign(model, { game: entry.game, expectedMoves: entry.moves, play: undefined });
  },
});

const isAlwaysEnabled = () => true;

export const ACTIONS = {
  move: createGameAction(
    30,
    ({ snapshot }) => snapshot.phase === "human",
    async ({ page, model, snapshot, pickRandom }) => {
      const { moves, emptyCells } = parseGame(snapshot.hash);
      model.expectedMoves = [...moves, pickRandom(emptyCells)];
      await locateCell(page, model.expectedMoves.at(-1)).click();
    },
  ),
  undo: createGameAction(4, isAlwaysEnabled, ({ page }) => page.locator("#undo").press("U")),
  redo: createGameAction(
    6,
    ({ snapshot }) => snapshot.play.canRedo,
    expectMovesKept(({ page }) => page.click("#redo")),
  ),
  resume: createGameAction(
    6,
    ({ snapshot }) => snapshot.phase === "paused",
    expectMovesKept(({ page }) => page.click("#pause")),
  ),
  "new game": createGameAction(
    8,
    ({ snapshot }) => snapshot.phase === "over",
    expectNewGame(({ page }) => page.click("#new")),
  ),
  values: createGameAction(
    2,
    isAlwaysEnabled,
    expectMovesKept(({ page }) => page.click("#values")),
  ),
  level: createGameAction(
    3,
    ({ snapshot }) => snapshot.play.players !== "people",
    expectMovesKept(({ page, pickRandom }) =>
      page.selectOption("#level", pickRandom(["easy", "easy", "medium", "hard", "perfect"])),
    ),
  ),
  players: createGameAction(
    3,
    (context) => hasEngine(context) && SMALL_PRESETS.includes(context.snapshot.play.rules),
    expectMovesKept(({ page, pickRandom }) =>
      selectGameOption(page, "players", pickRandom(["x", "x", "o", "o", "people", "computers"])),
    ),
  ),
  board: createGameAction(
    2,
    isAlwaysEnabled,
    expectNewGame(({ page, snapshot, pickRandom }) => {
      const largePresets = snapshot.play.players === "computers" ? [] : ["5,5,4", "15,15,5"];
      return selectGameOption(page, "preset", pickRandom([...SMALL_PRESETS, ...largePresets]));
    }),
  ),
  "set up": createGameAction(
    1,
    (context) => hasEngine(context) && context.snapshot.play.rules === "3,3,3",
    expectNewGame(async ({ page, pickRandom }) => {
      await openOptions(page);
      await page.click("#setup-open");
      await page.fill("#setup [name=text]", pickRandom(["XX_\nOO_\n___", "x../.o./..x"]));
      await page.click("#setup [type=submit]");
      await page.locator("#setup").waitFor({ state: "hidden" });
    }),
  ),
  hint: {
    weight: 2,
    isEnabled: (context) => isPlaying(context) && context.snapshot.phase === "human",
    run: ({ page }) => page.click("#hint"),
  },
  options: { weight: 2, isEnabled: isPlaying, run: ({ page }) => page.click("#options-toggle") },
  why: {
    weight: 2,
    isEnabled: (context) => isPlaying(context) && hasEngine(context) && context.snapshot.hasTreeLink,
    run: ({ page }) => page.click("a#why"),
  },

  type: {
    weight: 8,
    isEnabled: ({ snapshot }) => snapshot.screen in INPUT_SELECTORS,
    async run({ page, model, snapshot, pickRandom }) {
      const text = String(pickRandom([3, 14, 15, 92, 65]));
      await page.fill(INPUT_SELECTORS[snapshot.screen], text);
      model.typedInputs[snapshot.screen] = { hash: snapshot.hash, text };
    },
  },
  "change the order": {
    weight: 4,
    isEnabled: (context) => context.snapshot.screen === "tree" && hasEngine(context),
    async run({ page, model, snapshot, pickRandom }) {
      const otherOrders = ["natural", "best-first", "worst-first"].filter((order) => order !== snapshot.order);
      await page.selectOption("#search-options [name=order]", pickRandom(otherOrders));
      await page.waitForFunction((previousHash) => location.hash !== previousHash, snapshot.hash);
      if (model.typedInputs.tree) model.typedInputs.tree.hash = await page.evaluate(() => location.hash);
    },
  },
  navigate: {
    weight: 8,
    isEnabled: hasEngine,
    run({ page, snapshot, pickRandom }) {
      const screens = ["play", "tree", "practice", "workshop", ...(snapshot.screen === "play" ? [] : ["play", "play"])];
      return page.click(`nav [data-view=${pickRandom(screens)}]`);
    },
  },
  back: createHistoryAction(3, "back"),
  forward: createHistoryAction(3, "forward"),
  reload: { weight: 3, isEnabled: hasEngine, run: ({ page }) => page.reload() },
  language: {
    weight: 3,
    isEnabled: isAlwaysEnabled,
    run: ({ page, pickRandom }) => page.selectOption("#language", pickRandom(["en", "zh", "tr"])),
  },

  "lose the server": {
    weight: 2,
    isEnabled: (context) => !isStatic && hasEngine(context),
    run: ({ model }) => Object.assign(model, { isServerDown: true }),
  },
  "regain the server": {
    weight: 12,
    isEnabled: (context) => !hasEngine(context),
    run: ({ model }) => Object.assign(model, { isServerDown: false }),
  },
};
