// The header's navigation links. Each leads to the most recent URL of its screen.

import { setAttributes } from "./dom.js";
import { createSessionMap } from "./storage.js";

/** @type {ReturnType<typeof createSessionMap<string>>} */
const lastFragments = createSessionMap("addresses");
const links = /** @type {HTMLAnchorElement[]} */ ([...document.querySelectorAll("nav a")]);

/** @param {URLSearchParams} params */
export const getScreenName = (params) => params.get("view") ?? "play";

export const getCurrentParams = () => new URLSearchParams(location.hash.slice(1));

/** Saves the current URL fragment as the target of its screen's link. */
export function saveCurrentFragment() {
  lastFragments.set(getScreenName(getCurrentParams()), location.hash || "#");
  updateLinkTargets();
}

/** @param {string} screen */
export function markCurrentLink(screen) {
  for (const link of links) setAttributes(link, { "aria-current": link.dataset.view === screen ? "page" : null });
}

function updateLinkTargets() {
  for (const link of links) {
    const fragment = lastFragments.get(link.dataset.view ?? "");
    if (fragment?.startsWith("#")) setAttributes(link, { href: fragment });
  }
}

for (const link of links) {
  link.addEventListener("click", (event) => {
    const opensInNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
    if (link.hasAttribute("aria-current") && !opensInNewTab) event.preventDefault();
  });
}
updateLinkTargets();
