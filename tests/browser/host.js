// Serves the page to a test. `NOUGHTS` is the path of the binary. If `NOUGHTS_SITE` is the static site's directory,
// that is served instead, under a URL subpath.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";

export const isStatic = Boolean(process.env.NOUGHTS_SITE);
const MIME_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/**
 * With `redirects`, the static site redirects to URLs without `.html` or `index`, as `npx serve` does. Without
 * `hostsPyodide`, the server leaves the page to use Pyodide's CDN, which the test must then intercept.
 * `overrides` maps a file name of the static site to a function that answers its requests instead.
 */
export async function startHost(port = 0, { redirects = false, hostsPyodide = true, overrides = {} } = {}) {
  if (!isStatic) {
    const binaryPath = process.env.NOUGHTS ?? "target/release/noughts";
    const pyodideOptions = hostsPyodide ? ["--pyodide", "node_modules/pyodide"] : [];
    const server = spawn(binaryPath, ["serve", "--no-open", "--port", String(port), ...pyodideOptions], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    const [line] = await once(server.stdout, "data");
    return { url: String(line).trim(), stop: () => server.kill() && once(server, "exit") };
  }
  const requestedPaths = [];
  const server = createServer((request, response) => {
    if (redirects && request.url.endsWith(".html"))
      return response.writeHead(301, { location: request.url.replace(/(index)?\.html$/, "") }).end();
    const requestedPath = request.url.replace(/^\/class\/games(\/|$)/, "") || "index.html";
    requestedPaths.push(requestedPath);
    if (overrides[requestedPath]) return overrides[requestedPath](response);
    const fileName = redirects && !extname(requestedPath) ? `${requestedPath}.html` : requestedPath;
    const path = join(process.env.NOUGHTS_SITE, fileName);
    if (fileName.startsWith("/") || !existsSync(path)) return response.writeHead(404).end();
    response
      .writeHead(200, { "content-type": MIME_TYPES[extname(fileName)] ?? "application/octet-stream" })
      .end(readFileSync(path));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}/class/games/`, stop, requestedPaths };
}

/** Returns the groups of files that the static site's service worker caches. */
export const readCacheGroups = () =>
  JSON.parse(/GROUPS ?= ?(\{.*\});/.exec(readFileSync(join(process.env.NOUGHTS_SITE, "offline.js"), "utf8"))[1]);

/** Returns the path of the first of `names` that is on `PATH`, or `undefined`. */
export const findExecutable = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((directory) => join(directory, name))).find(existsSync);
