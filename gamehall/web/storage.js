/** Small JSON values kept in the browser. Where storage is blocked or full, pages just forget. */

/** @param {() => Storage} area reaching it can throw */
function store(area) {
  return {
    /**
     * @template T
     * @param {string} key
     * @param {T} fallback
     * @returns {T}
     */
    get(key, fallback) {
      try {
        return JSON.parse(area().getItem(`gamehall.${key}`) ?? "null") ?? fallback;
      } catch {
        return fallback;
      }
    },

    /**
     * @param {string} key
     * @param {unknown} value null forgets the key
     */
    set(key, value) {
      try {
        if (value === null) area().removeItem(`gamehall.${key}`);
        else area().setItem(`gamehall.${key}`, JSON.stringify(value));
      } catch {
        // The game goes on without it.
      }
    },
  };
}

/** Shared by every tab, and kept when the browser closes. */
export const browserStore = store(() => localStorage);

/** This tab's own; it outlives a reload. */
export const tabStore = store(() => sessionStorage);
