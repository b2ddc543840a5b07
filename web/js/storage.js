// Wrappers for Web Storage. Each item is the JSON of `{version, value}`.

const VERSION = 1;

/**
 * Returns the item `name`, or `defaultValue` if it is missing, unreadable, or of another version or type.
 * @template T
 * @param {"localStorage" | "sessionStorage"} storageArea
 * @param {string} name
 * @param {T} defaultValue
 * @returns {T}
 */
export function loadItem(storageArea, name, defaultValue) {
  try {
    const { version, value } = JSON.parse(window[storageArea].getItem(`noughts.${name}`) ?? "");
    return version === VERSION && typeof value === typeof defaultValue && value !== null ? value : defaultValue;
  } catch {
    return defaultValue;
  }
}

/**
 * Returns whether the write succeeded.
 * @param {"localStorage" | "sessionStorage"} storageArea
 * @param {string} name
 * @param {unknown} value
 */
export function saveItem(storageArea, name, value) {
  try {
    window[storageArea].setItem(`noughts.${name}`, JSON.stringify({ version: VERSION, value }));
    return true;
  } catch {
    return false;
  }
}

/**
 * Returns a map that is saved in `sessionStorage` as the item `name`. Above `maxSize` entries, the least recently
 * written is evicted. If storage is unavailable, entries last until the page is reloaded.
 * @template T
 * @param {string} name
 * @param {number} [maxSize]
 */
export function createSessionMap(name, maxSize = 100) {
  const storedEntries = loadItem("sessionStorage", name, /** @type {[string, T][]} */ ([]));
  const entries = new Map(Array.isArray(storedEntries) ? storedEntries.filter(Array.isArray) : []);
  return {
    /** @param {string} key @returns {T | undefined} */
    get: (key) => entries.get(key),
    /** @param {string} key @param {T} value */
    set(key, value) {
      entries.delete(key);
      entries.set(key, value);
      if (entries.size > maxSize) entries.delete([...entries.keys()][0]);
      saveItem("sessionStorage", name, [...entries]);
    },
  };
}
