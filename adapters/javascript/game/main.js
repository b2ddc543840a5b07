// Runs a learner's JavaScript game, in a terminal or as a page, with the checker as the human player.
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { VirtualClock } from "./clock.js";
import { describeFailure } from "./failure.js";
import { findLibraryLoader } from "./libraries.js";
import { applyActivePatch, compileScript, isModule, ModuleRegistry, selectPatch } from "./loader.js";
import { Memoizer } from "./memoize.js";
import { createPackageLoaders } from "./packages.js";
import { ReplayCache } from "./replay-cache.js";
import { RUN_ABORTED, Session } from "./session.js";
import { excludeFromSnapshots, takeSnapshot } from "./snapshot.js";
import { Terminal } from "./terminal.js";
import { installTracer } from "./tracing.js";

/** Limits on virtual time per step. A page's later timers may be inactivity timeouts that move for the player. */
const PAGE_HORIZON_MS = 6000;
const INTRO_HORIZON_MS = 30_000;
const TERMINAL_HORIZON_MS = 600_000;

// Most warm functions finish soon, so optimizing them would cost more time than it saves.
setFlagsFromString(
  Number.parseInt(process.versions.v8, 10) < 12
    ? "--interrupt-budget=1000000"
    : "--invocation-count-for-turbofan=20000",
);

const session = excludeFromSnapshots(new Session());
const { files } = session.setup;
const isPage = files.some(({ name, text }) => /\.html?$/i.test(name) || /\bdocument\.|createCanvas|\$\(/.test(text));
const pageModule = isPage ? await import("./page.js") : undefined;

/** The first error of the current step. @type {ReturnType<typeof describeFailure> | undefined} */
let firstFailure;

/** @param {unknown} error */
function onError(error) {
  if (error === RUN_ABORTED || session.isAborted) return;
  firstFailure ??= describeFailure(error, page?.mayBeEmulationError);
  // A page continues after an uncaught error, whereas Node.js exits.
  if (!isPage) session.endGame("failed");
}

/** @param {Function} callback */
function runGuarded(callback) {
  try {
    if (!session.isAborted) callback();
  } catch (error) {
    onError(error);
  }
}

session.stepListeners.push(() => {
  firstFailure = undefined;
});
session.screenReporters.push((screen) => Object.assign(screen, { failure: firstFailure }));
const [clock, terminal] = [new VirtualClock(session), new Terminal(session)];
const packages = createPackageLoaders(terminal.promptForLine);
const modules = new ModuleRegistry(
  excludeFromSnapshots(terminal.moduleStubs),
  (name) => packages[name] ?? findLibraryLoader(name),
);
if (!isPage) {
  process.argv[1] = path.resolve(files[0].name);
  Object.assign(process, { getBuiltinModule: (/** @type {string} */ name) => modules.getBuiltin(name) });
}
const page = pageModule && new pageModule.Page(session, clock, modules, runGuarded, onError);
excludeFromSnapshots(new ReplayCache(session, () => page?.describeBoard() ?? terminal.output));
excludeFromSnapshots(new Memoizer(session));
installTracer(session);
const saveState = () => takeSnapshot([page, clock, terminal, modules], page?.saveNode);
session.root.restore = saveState();
if (session.allowsOptimizations) session.saveState = saveState;

function startGame() {
  selectPatch(session.advanceStep());
  const patchedFiles = files.map(applyActivePatch);
  if (page) return page.loadFiles(patchedFiles);
  // Node.js runs every file as a module. Only several classic scripts need to share the global scope.
  for (const file of patchedFiles) {
    const isModuleFile = files.length === 1 || isModule(file);
    runGuarded(() => (isModuleFile ? modules.runEntry(file) : compileScript(file).script.runInThisContext()));
  }
}

function processInput() {
  if (page && !page.hasNavigatedAway) page.processClick();
  else if (terminal.isListening) terminal.sendLine(session.waitForInput("typing", { isIdle: true }));
  else session.endGame("ended");
}

async function runUntilIdle() {
  if (!page) return clock.runUntilIdle(TERMINAL_HORIZON_MS, () => !terminal.isListening, runGuarded);
  do {
    await clock.runUntilIdle(PAGE_HORIZON_MS, () => page.captureFrame(), runGuarded);
    if (!session.isAborted && clock.pendingCallbacks.length > 0 && page.hasNothingToClick)
      await clock.runUntilIdle(INTRO_HORIZON_MS, () => page.captureFrame(), runGuarded);
  } while (!session.isAborted && page.followNavigation());
}

process.on("unhandledRejection", onError);
process.on("uncaughtException", onError);
for (;;) {
  for (let callback = session.beginRun() ? startGame : processInput; !session.isAborted; callback = processInput) {
    const { step } = session;
    runGuarded(callback);
    // If no input was consumed, inspecting the page threw, and a retry would loop forever.
    if (session.step === step) session.endGame("failed");
    await runUntilIdle();
  }
}
