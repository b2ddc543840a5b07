// The static site's service worker. It caches the site at installation, so that it works offline. Groups of large
// optional files are cached when the page first uses them, and outlive an update that does not change them.

/** @typedef {{digest: string, files: string[]}} Group */

/** Set by the build. A new digest makes browsers fetch that group again. @type {Record<string, Group>} */
const GROUPS = {};
const REQUIRED_GROUP = "site";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Other sites may share this origin, and its caches.
const cachePrefix = `noughts ${worker.registration.scope} `;
const getCacheName = (/** @type {string} */ group) => `${cachePrefix}${group} ${GROUPS[group].digest}`;

/**
 * Fetches `file` into `cache`. Some hosts redirect `sandbox.html` to `sandbox`, and browsers reject a cached
 * redirected response for a navigation, so a copy without the redirect flag is cached under both URLs.
 * @param {Cache} cache
 * @param {string} file
 */
async function cacheFile(cache, file) {
  const response = await fetch(file, { cache: "reload" });
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  const responseCopy = new Response(await response.blob(), { headers: response.headers });
  if (response.redirected) await cache.put(response.url, responseCopy.clone());
  await cache.put(file, responseCopy);
}

/**
 * Caches the files of `group` that are not cached yet.
 * @param {string} group
 * @param {Record<string, ArrayBuffer>} downloads Files that the page has downloaded, which are not fetched again.
 */
async function cacheGroup(group, downloads = {}) {
  const cache = await caches.open(getCacheName(group));
  const cacheMissingFile = async (/** @type {string} */ file) => {
    if (await cache.match(file)) return;
    await (downloads[file] ? cache.put(file, new Response(downloads[file])) : cacheFile(cache, file));
  };
  await Promise.all(GROUPS[group].files.map(cacheMissingFile));
}

worker.addEventListener("install", (event) => {
  const cacheUsedGroups = async () => {
    const cacheNames = await caches.keys();
    const isUsed = (/** @type {string} */ group) =>
      group === REQUIRED_GROUP || cacheNames.some((name) => name.startsWith(`${cachePrefix}${group} `));
    await Promise.all(
      Object.keys(GROUPS)
        .filter(isUsed)
        .map((group) => cacheGroup(group)),
    );
  };
  event.waitUntil(cacheUsedGroups());
});

worker.addEventListener("activate", (event) => {
  const deleteOutdatedCaches = async () => {
    const currentNames = Object.keys(GROUPS).map(getCacheName);
    const outdatedNames = (await caches.keys()).filter(
      (name) => name.startsWith(cachePrefix) && !currentNames.includes(name),
    );
    await Promise.all([worker.clients.claim(), ...outdatedNames.map((name) => caches.delete(name))]);
  };
  event.waitUntil(deleteOutdatedCaches());
});

// After a quota error, the files are downloaded again when they are needed.
worker.addEventListener("message", (event) => event.waitUntil(cacheGroup(event.data.group, event.data.files)));

/** @param {Request} request */
async function findResponse(request) {
  for (const group of Object.keys(GROUPS)) {
    const response = await caches.match(request, { cacheName: getCacheName(group), ignoreSearch: true });
    if (response) return response;
  }
  return fetch(request);
}

worker.addEventListener("fetch", (event) => event.respondWith(findResponse(event.request)));
