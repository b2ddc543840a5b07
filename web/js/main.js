// The entry point and router: shows the screen that the URL names. `view.d.ts` defines the screens' interface.

import { reloadWhenReachable } from "./connection.js";
import { getById, getControl, onClick } from "./dom.js";
import { forgetBookFailure, watchBook } from "./engine/book.js";
import { InputError, isStaticSite } from "./engine/index.js";
import { formatMessage, language, loadAllLanguages, setLanguage, t, translatePage } from "./language.js";
import { getCurrentParams, getScreenName, markCurrentLink, saveCurrentFragment } from "./navigation.js";
import { dismissNotice, renderNotice, runTask, showNotice } from "./notice.js";
import { loadScreen, SCREENS } from "./screens.js";
import { loadItem, saveItem } from "./storage.js";
import { createFieldError } from "./url-fragment.js";

/** @type {import("./view").View | undefined} */
let currentView;
let screenController = new AbortController();

/** @param {URLSearchParams} params */
async function showScreen(params) {
  const screenName = getScreenName(params);
  if (!SCREENS.includes(screenName)) throw createFieldError(`view=${screenName}`);
  screenController.abort();
  screenController = new AbortController();
  const { signal } = screenController;
  if (getById(screenName).hidden) scrollTo(0, 0);
  for (const screen of SCREENS) getById(screen).hidden = screen !== screenName;
  markCurrentLink(screenName);
  const view = await loadScreen(screenName).catch(() => undefined);
  signal.throwIfAborted();
  if (!view) return showNotice(() => t("error.load-failed"), reloadWhenReachable);
  currentView = view;
  await view.open(params, signal);
  // A screen is inert until it has loaded the state that its controls act on.
  getById(screenName).inert = false;
  signal.throwIfAborted();
}

async function handleNavigation() {
  dismissNotice();
  const params = getCurrentParams();
  try {
    await showScreen(params);
    saveCurrentFragment();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const view = getScreenName(params);
    await showScreen(new URLSearchParams(SCREENS.includes(view) ? { view } : {}));
    showNotice(() => t("error.url", { reason: formatMessage(error.reason) }));
  }
}

/** Prefetches the other screens and languages, so that they stay available if the host becomes unreachable. */
async function prefetchResources() {
  if (isStaticSite) await navigator.serviceWorker?.register("offline.js");
  else await Promise.all([loadAllLanguages(), ...SCREENS.map(loadScreen)]);
}

/** @param {string} theme `light`, `dark`, or empty to follow the system. */
function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  saveItem("localStorage", "theme", theme);
}

function switchTheme() {
  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const nextTheme = (document.documentElement.dataset.theme || systemTheme) === "dark" ? "light" : "dark";
  setTheme(nextTheme === systemTheme ? "" : nextTheme);
}

async function switchLanguage() {
  await setLanguage(getControl("language").value);
  currentView?.redraw();
  renderNotice();
}

/** @param {import("./types").Message | undefined} cause Why the book is unavailable. Undefined once it has arrived. */
function reportBookAvailability(cause) {
  if (!cause) return dismissNotice();
  const retryDownload = () => {
    forgetBookFailure();
    runTask(handleNavigation);
  };
  showNotice(() => t("error.book", { cause: formatMessage(cause) }), retryDownload);
}

watchBook(reportBookAvailability);
onClick("theme", switchTheme);
getControl("language").value = language;
getControl("language").addEventListener("change", () => runTask(switchLanguage));
addEventListener("popstate", () => runTask(handleNavigation));

setTheme(loadItem("localStorage", "theme", ""));
translatePage();
runTask(handleNavigation)
  .then(prefetchResources)
  // A failed prefetch is reported only when the resource is needed.
  .catch(() => undefined);
