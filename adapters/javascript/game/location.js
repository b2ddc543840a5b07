// Emulates `window.location`. A navigation is only recorded here, and performed once the page is idle.
import { globalScope } from "./globals.js";

export const ORIGIN = "http://localhost/";
const { URL: NativeUrl } = globalThis;

export class Location {
  /** The URL to which the page has requested navigation. @type {string | undefined} */
  pendingUrl;

  /** @param {string} url */
  constructor(url) {
    const { origin, protocol, host, hostname, pathname, search, hash } = new NativeUrl(url);
    Object.assign(this, { origin, protocol, host, hostname });
    this.pathname = pathname;
    this.search = search;
    this.hash = hash;
  }

  get href() {
    return new NativeUrl(this.pathname + this.search + this.hash, ORIGIN).href;
  }

  set href(url) {
    this.assign(url);
  }

  /** @param {string} url */
  assign(url) {
    const [, code] = /^javascript:(.*)/is.exec(url) ?? [];
    if (code !== undefined) globalScope.setTimeout(code.replace(/^\s*void\s*\(\s*\)/, ""));
    else if (!String(url).startsWith("#")) this.pendingUrl = new NativeUrl(url, this.href).href;
    else if (url !== this.hash) {
      this.hash = url;
      globalScope.setTimeout(() => globalScope.dispatchEvent(new globalScope.Event("hashchange")));
    }
  }

  /** @param {string} url */
  replace(url) {
    this.assign(url);
  }

  reload() {
    this.pendingUrl = this.href;
  }

  toString() {
    return this.href;
  }
}

/** Returns the file path of `url`, or undefined if it has another origin. @param {string} url */
export const urlToFilePath = (url) =>
  url.startsWith(ORIGIN) ? decodeURIComponent(new NativeUrl(url).pathname).replace(/\/$/, "/index.html") : undefined;
