// Parses a page once into what each run needs: its markup, its scripts, and the styles that affect visibility.
import path from "node:path";
import { normalizePage } from "./dom-patches.js";
import { findKeyNames } from "./keyboard.js";
import { detectLibraries, findGlobalsToStub, isBundledLibrary } from "./libraries.js";
import { readTextFile } from "./loader.js";
import { extractVisibilityRules, FRAMEWORK_RULES } from "./styles.js";

/** @typedef {import("./loader.js").Source & {isModule?: boolean, isDeferred?: boolean, sourceOffset?: number}} Script */

/** @param {string} tag @param {string} name */
const getAttribute = (tag, name) =>
  new RegExp(`\\s${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|([^\\s>]+))`, "i").exec(tag)?.slice(1).find(Boolean);

/**
 * Returns the local file that `url` refers to, even if the submission's directories were flattened.
 * @param {string} url
 * @param {string} directory
 */
function resolveLocalFile(url, directory) {
  if (/^(https?:)?\/\//.test(url)) return undefined;
  const name = url
    .replace(/[?#].*/, "")
    .replaceAll("\\", "/")
    .replaceAll("%20", " ")
    .replace(/^\//, "")
    .trim();
  const candidatePaths = [name, name.toLowerCase(), path.basename(name)].map((name) => path.join(directory, name));
  return candidatePaths.find((name) => readTextFile(name) !== null);
}

/** The usual paths of a bundler project's page, relative to its first script. */
const TEMPLATE_PATHS = ["", "../public/", "../", "../dist/", "../../"].flatMap((directory) =>
  ["index.html", "template.html"].map((name) => directory + name),
);

/** Returns the page for scripts that it does not load itself, because it is a build template or a fragment. */
function findTemplate() {
  const name = TEMPLATE_PATHS.find((name) => readTextFile(name) !== null);
  return name ? { name, text: readTextFile(name) ?? "" } : undefined;
}

/** @typedef {ReturnType<typeof parsePage>} ParsedPage */

/** @param {import("./loader.js").Source[]} files One page, or scripts that share one. */
export function parsePage(files) {
  const isPage = /\.html?$/i.test(files[0].name);
  const page = isPage ? files[0] : findTemplate();
  /** @type {Script[]} */
  const scripts = isPage ? [] : [...files];
  /** @type {string[]} */
  const externalUrls = [];
  const text = page?.text ?? "";
  const resolveUrl = (/** @type {string} */ url) => resolveLocalFile(url, path.dirname(page?.name ?? ""));
  /** @type {(_match: string, tag: string | undefined, code: string, offset: number) => string} */
  const extractScript = (_, tag, code, offset) => {
    const type = getAttribute(tag ?? "", "type") ?? "javascript";
    if (!tag || !/script$|^module$|babel|jsx/i.test(type)) return "";
    const url = getAttribute(tag, "src");
    const name = url ? resolveUrl(url) : page?.name;
    // A local copy of lodash is evaluated as it is, since its version may differ from the bundled one.
    const isReplaced = url && ((isBundledLibrary(url) && !/lodash/.test(url)) || /bootstrap|popper|babel/.test(url));
    if (url && (!name || isReplaced)) externalUrls.push(url);
    else if (name && isPage) {
      const line = url ? 0 : text.slice(0, offset + tag.length).split("\n").length - 1;
      const isModule = type === "module" || (/babel|jsx/.test(type) && undefined);
      scripts.push({
        name,
        line,
        text: url ? (readTextFile(name) ?? "") : code,
        isModule,
        isDeferred: !/script$/i.test(type) || /\sdefer/.test(tag),
        sourceOffset: offset,
      });
    }
    return `<script data-offset="${offset}"></script>`;
  };
  const html = text
    .replace(/<!--.*?-->|(<script\b[^>]*>)(.*?)<\/script\s*>/gis, extractScript)
    .replace(/<style\b[^>]*>(.*?)<\/style>/gis, (_, css) => extractVisibilityRules(css))
    .replace(/<link\b[^>]*>/gi, (tag) => {
      const name = resolveUrl(getAttribute(tag, "href") ?? "");
      if (/bootstrap|tailwind/.test(tag)) return FRAMEWORK_RULES;
      return name?.endsWith(".css") && !/awesome/.test(name) ? extractVisibilityRules(readTextFile(name) ?? "") : "";
    });
  const code = scripts.map((script) => script.text).join("\n");
  return {
    html: normalizePage(externalUrls.some((url) => /tailwind/.test(url)) ? html + FRAMEWORK_RULES : html),
    code,
    keys: findKeyNames(code),
    hasUnknownScripts: externalUrls.some((url) => !isBundledLibrary(url)),
    scripts: scripts.sort((left, right) => Number(left.isDeferred ?? false) - Number(right.isDeferred ?? false)),
    libraries: detectLibraries(externalUrls, isPage ? code + html : code, isPage),
    stubbedGlobals: findGlobalsToStub(externalUrls, code),
  };
}
