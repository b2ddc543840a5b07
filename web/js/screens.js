// The four screens. The game screen is loaded with the page, and the others lazily.

import { fetchText } from "./connection.js";
import { getById } from "./dom.js";
import { translatePage } from "./language.js";
import * as play from "./play/index.js";

/** @typedef {import("./view").View} View */

/** @type {Record<string, () => Promise<View>>} */
const SCREEN_IMPORTERS = {
  tree: () => import("./tree/index.js"),
  practice: () => import("./tree/practice.js"),
  workshop: () => import("./workshop/index.js"),
};

export const SCREENS = ["play", ...Object.keys(SCREEN_IMPORTERS)];

/** @type {Map<string, Promise<View>>} */
const screenPromises = new Map([["play", Promise.resolve(play)]]);

/** Inserts the screen's markup, and then imports its module, which needs those elements. @param {string} name */
async function mountScreen(name) {
  getById(name).innerHTML = await fetchText(`screens/${name}.html`);
  translatePage();
  return SCREEN_IMPORTERS[name]();
}

/** @param {string} name @returns {Promise<View>} */
export function loadScreen(name) {
  const screen = screenPromises.get(name) ?? mountScreen(name);
  screenPromises.set(name, screen);
  return screen;
}
