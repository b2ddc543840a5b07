// Loads the message catalogues, and translates messages into the user's language.

import { fetchText } from "./connection.js";
import { setAttributes } from "./dom.js";
import { loadItem, saveItem } from "./storage.js";

/** @type {Record<string, string>} */
const LANGUAGE_TAGS = { en: "en", zh: "zh-Hans", tr: "tr" };

/** The JSON files of each locale's directory that are in use. `loadCatalogues` adds to them. */
const catalogueFiles = new Set(["page", "study", "errors", "check", "diagnosis", "workshop"]);

/** @type {Record<string, Record<string, string>>} */
const catalogues = Object.fromEntries(Object.keys(LANGUAGE_TAGS).map((languageCode) => [languageCode, {}]));
const loadedPaths = new Set();

/** @param {string} languageCode */
async function loadCatalogue(languageCode) {
  const loadFile = async (/** @type {string} */ fileName) => {
    const path = `locales/${languageCode}/${fileName}.json`;
    if (loadedPaths.has(path)) return;
    Object.assign(catalogues[languageCode], JSON.parse(await fetchText(path)));
    loadedPaths.add(path);
  };
  await Promise.all([...catalogueFiles].map(loadFile));
}

/** Loads the catalogues `fileNames`, now and after each change of language. @param {string[]} fileNames */
export async function loadCatalogues(...fileNames) {
  for (const fileName of fileNames) catalogueFiles.add(fileName);
  await Promise.all([...new Set([language, requestedLanguage])].map(loadCatalogue));
}

export const loadAllLanguages = () => Promise.all(Object.keys(LANGUAGE_TAGS).map(loadCatalogue));

const preferredLanguages = [
  loadItem("localStorage", "language", ""),
  ...navigator.languages.map((tag) => tag.split("-")[0].toLowerCase()),
];
export let language = preferredLanguages.find((languageCode) => Object.hasOwn(LANGUAGE_TAGS, languageCode)) ?? "en";
/** The most recently selected language, whose catalogue may still be loading. */
let requestedLanguage = language;
await loadCatalogue(language);

/**
 * Translates `key`, and substitutes `args` for its `{name}` placeholders.
 * @param {string} key
 * @param {Record<string, string | number>} args
 */
export const t = (key, args = {}) =>
  (catalogues[language][key] ?? key).replace(/\{(\w+)\}/g, (_, name) =>
    typeof args[name] === "number" ? args[name].toLocaleString(language) : (args[name] ?? ""),
  );

/**
 * Translates an engine message, including nested messages in `args`.
 * @param {import("./types").Message} message
 * @returns {string}
 */
export function formatMessage({ key, args }) {
  const formattedArgs = Object.fromEntries(
    Object.entries(args ?? {}).map(([name, value]) => [name, typeof value === "string" ? value : formatMessage(value)]),
  );
  return t(key, formattedArgs);
}

export function translatePage() {
  document.documentElement.lang = LANGUAGE_TAGS[language];
  for (const element of document.querySelectorAll("[data-text]")) {
    const args = JSON.parse(element.getAttribute("data-args") ?? "{}");
    element.textContent = t(element.getAttribute("data-text") ?? "", args);
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    const label = t(element.getAttribute("data-label") ?? "");
    setAttributes(element, { "aria-label": label, title: element.tagName === "BUTTON" ? label : null });
  }
}

/** @param {string} languageCode */
export async function setLanguage(languageCode) {
  requestedLanguage = languageCode;
  saveItem("localStorage", "language", languageCode);
  await loadCatalogue(languageCode);
  if (requestedLanguage === languageCode) language = languageCode;
  translatePage();
}
