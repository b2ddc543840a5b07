// A model-based test: a seeded random walk over every screen. After each action it checks that no input or move is
// lost, that the controls match the URL, that the score is correct, and that nothing overflows.
// `NOUGHTS_WALKS=FROM-TO` selects other seeds.

import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { openPage } from "./harness.js";
import { ACTIONS, INPUT_SELECTORS } from "./random-walk/actions.js";
import { Model } from "./random-walk/model.js";
import { takeSnapshot } from "./random-walk/snapshot.js";

const ACTION_COUNT = 120;
const TIMEOUT_MS = 30_000;
const VIEWPORTS = [
  { width: 1366, height: 650 },
  { width: 360, height: 740 },
];

/** Returns a Lehmer random number generator with values in [0, 1). This function also runs in the page. */
function createRandom(seed) {
  let state = ((seed + 1) * 1_000_003) % 2_147_483_647;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** Seeds `Math.random` from `seed` and the page load count, and divides all timer delays by 10. */
const createInitScript = (seed) => `
  sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1;
  Math.random = (${createRandom})(${seed} * 1000 + Number(sessionStorage.loads));
  const originalSetTimeout = setTimeout;
  window.setTimeout = (action, delay) => originalSetTimeout(action, delay / 10);`;

/** Polls the page until its snapshot passes every check of `model`, and returns that snapshot. */
async function waitForValidState(page, model) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      const snapshot = await page.evaluate(takeSnapshot);
      const fieldText =
        snapshot.screen in model.typedInputs ? await page.inputValue(INPUT_SELECTORS[snapshot.screen]) : undefined;
      model.check(snapshot, fieldText);
      model.recordSnapshot(snapshot);
      return snapshot;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(25);
  }
}

async function runRandomWalk(t, seed) {
  const random = createRandom(seed);
  const pickRandom = (choices) => choices[Math.floor(random() * choices.length)];
  const model = new Model();
  const page = await openPage(t, "", { viewport: VIEWPORTS[seed % 2], locale: pickRandom(["en", "zh", "tr"]) });
  await page.addInitScript(createInitScript(seed));
  await page.route("**/api", (route) => {
    if (model.isServerDown) return route.abort();
    const { op, level } = route.request().postDataJSON();
    if (op === "move") model.requestedLevel = level;
    return route.continue();
  });
  const actionLog = [];
  await page.reload();
  try {
    while (actionLog.length < ACTION_COUNT) {
      const context = { page, model, pickRandom, snapshot: await waitForValidState(page, model) };
      const enabledActions = Object.entries(ACTIONS).filter(([, action]) => action.isEnabled(context));
      const [name, action] = pickRandom(enabledActions.flatMap((entry) => Array(entry[1].weight).fill(entry)));
      actionLog.push(name);
      await action.run(context);
    }
    await waitForValidState(page, model);
  } catch (error) {
    t.diagnostic(`at ${page.url()} after: ${actionLog.join(", ")}`);
    throw error;
  }
  t.diagnostic(`scores: ${JSON.stringify(model.scores)}`);
}

const [firstSeed, lastSeed] = (process.env.NOUGHTS_WALKS ?? "1-2").split("-").map(Number);
for (let seed = firstSeed; seed <= (lastSeed ?? firstSeed); seed++)
  test(`the invariants hold on the random walk with seed ${seed}`, (t) => runRandomWalk(t, seed));
