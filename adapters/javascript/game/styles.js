// Reduces a page's CSS to the rules that hide or cover an element on a wide screen.

/** The declarations that `visibility.js` reads, and the custom properties that a page's scripts may read. */
const VISIBILITY_DECLARATION = /^\s*(--[\w-]+|display|visibility|pointer-events)\s*:/;
const OVERLAY_DECLARATION = /^\s*(position|opacity|transform|inset|width|height|top|left|right|bottom)\s*:/;

/** The Bootstrap and Tailwind classes that hide an element, unless a responsive class shows it on a wide screen. */
export const FRAMEWORK_RULES = `<style>.hidden:not([class*=":"]), .d-none:not([class*="d-md"]):not([class*="d-lg"]):not([class*="d-sm"]) {display: none}</style>`;

/** @param {string} css */
export function extractVisibilityRules(css) {
  const flattenedCss = css
    .replace(/\/\*.*?\*\//gs, "")
    .replace(/@media[\w\s]*\(\s*min-width[^(){]*\)\s*\{((?:[^{}]|\{[^{}]*\})*)\}/g, "$1")
    .replace(/@import\s*url\([^)]*\)[^;]*;|@[^{};]*(;|\{(?:[^{}]|\{[^{}]*\})*\})/g, "");
  const rules = [...flattenedCss.matchAll(/([^{}]+)\{([^{}]*)\}/g)].map(([, selector, body]) => {
    const mayBeOverlay = /position\s*:\s*(fixed|absolute)|opacity\s*:\s*[01]\s*(;|$)/.test(body);
    const declarations = body
      .split(";")
      .filter(
        (declaration) =>
          VISIBILITY_DECLARATION.test(declaration) || (mayBeOverlay && OVERLAY_DECLARATION.test(declaration)),
      );
    // A user can open a menu by hovering, so such rules are treated as always active.
    const showsElement = /display\s*:(?!\s*none)|visibility\s*:\s*visible/.test(body);
    const effectiveSelector = showsElement
      ? selector.replace(/:(hover|focus-within|focus)(?=\s)/g, ":not([hover])")
      : selector;
    return declarations.length > 0 && !/::?(before|after)/.test(selector)
      ? `${effectiveSelector}{${declarations.join(";")}}`
      : "";
  });
  return `${css.includes("tailwind") ? FRAMEWORK_RULES : ""}<style>${rules.join("")}</style>`;
}

/** Returns the declarations outside any braces of `css` that hide or cover an element, as a React style. @param {string} css */
export function extractInlineStyle(css) {
  let text = css;
  while (/\{[^{}]*\}/.test(text)) text = text.replace(/[^{};]*\{[^{}]*\}/g, "");
  const declarations = text
    .split(";")
    .filter((declaration) => VISIBILITY_DECLARATION.test(declaration) || OVERLAY_DECLARATION.test(declaration))
    .map((declaration) => declaration.split(":").map((part) => part.trim()));
  return Object.fromEntries(
    declarations.map(([name, value]) => [name.replace("pointer-events", "pointerEvents"), value]),
  );
}
