// Settings and unsaved drawings.
//
// They are records in IndexedDB. Each tab keeps its drawing under a key of its own, and holds a Web Lock on that key
// for as long as it lives, so a drawing with no lock was left by a tab that has gone. The tab's entry in the history
// has the key and a second copy, which survives a reload even if storage is full or refused.

/** @typedef {"settings" | "drawing"} Slot */
/** @typedef {{ time: number, bytes?: Uint8Array }} Kept */
/** @typedef {{ version: 1, key: string, settings?: Kept, drawing?: Kept }} TabState */

/** A larger drawing goes into the history only if the database cannot have it. */
const SMALL_BYTES = 1 << 20;

/** How long the page that is being reloaded may take to let go of its lock. */
const HANDOVER_MILLISECONDS = 500;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @returns {Promise<IDBDatabase>} */
async function openDatabase() {
  const request = indexedDB.open("lifelab", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("slots");
  return answer(request);
}

/**
 * Takes the lock on a key until the page goes.
 * @param {string} key
 * @param {LockOptions} options
 * @returns {Promise<boolean>}
 */
function lock(key, options) {
  return new Promise((resolve) => {
    const hold = (/** @type {Lock | null} */ granted) => (resolve(Boolean(granted)), granted && new Promise(() => {}));
    // Without locks, which plain HTTP lacks, a tab keeps its own key and takes no other.
    const withoutLocks = () => resolve(!options.ifAvailable);
    if (!navigator.locks) return withoutLocks();
    navigator.locks
      .request(`lifelab ${key}`, options, hold)
      .catch(() => (options.signal?.aborted ? resolve(false) : withoutLocks()));
  });
}

/**
 * The key of this tab's drawing: the one that it had before a reload, else one that has been left, else a new one.
 * @param {string | undefined} own
 * @param {string[]} keys
 * @returns {Promise<string>}
 */
async function claimKey(own, keys) {
  if (own) {
    if (await lock(own, { signal: AbortSignal.timeout(HANDOVER_MILLISECONDS) })) return own;
  } else {
    for (const key of keys.filter((key) => key.startsWith("drawing ")).reverse()) {
      if (await lock(key, { ifAvailable: true })) return key;
    }
  }
  const key = `drawing ${Date.now()} ${Math.random()}`;
  await lock(key, {});
  return key;
}

export class Storage {
  /** @type {Promise<IDBDatabase>} */
  #database = openDatabase();
  /** @type {TabState} */
  #state;
  #hasComplained = false;

  /** @returns {Promise<Storage>} */
  static async open() {
    const storage = new Storage();
    /** @type {Partial<TabState>} */
    const before = history.state?.version === 1 ? history.state : {};
    const key = await claimKey(before.key, (await storage.#read((slots) => slots.getAllKeys()))?.map(String) ?? []);
    storage.#state = { version: 1, key };
    for (const slot of /** @type {Slot[]} */ (["settings", "drawing"])) {
      /** @type {Kept | undefined} */
      const stored = await storage.#read((slots) => slots.get(storage.#key(slot)));
      storage.#state[slot] = (before[slot]?.time ?? 0) > (stored?.time ?? 0) ? before[slot] : stored;
    }
    storage.markHistory();
    return storage;
  }

  /**
   * @param {Slot} slot
   * @returns {Uint8Array | undefined}
   */
  load(slot) {
    return this.#state[slot]?.bytes;
  }

  /**
   * @param {Slot} slot
   * @param {Uint8Array | undefined} bytes
   * @returns {Promise<string | undefined>} what to tell the user, the first time that a drawing is not safe
   */
  async store(slot, bytes) {
    // Later than the last, even if the clock has been put back.
    const kept = { time: Math.max(Date.now(), (this.#state[slot]?.time ?? 0) + 1), bytes };
    this.#state[slot] = kept;
    this.markHistory();
    try {
      const transaction = (await this.#database).transaction("slots", "readwrite");
      if (bytes) transaction.objectStore("slots").put(kept, this.#key(slot));
      else transaction.objectStore("slots").delete(this.#key(slot));
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
    } catch (error) {
      const loss = this.markHistory(Infinity) ? "closed" : "closed or reloaded";
      if (slot !== "drawing" || !bytes || this.#hasComplained) return;
      this.#hasComplained = true;
      const cause = error?.name === "QuotaExceededError" ? "is full" : "is turned off";
      return `the browser's storage for this site ${cause}, so your drawing will be lost if this tab is ${loss}. Save it as a file`;
    }
  }

  /**
   * Puts the tab's state in the present entry of its history.
   * @param {number} mostBytes
   * @returns {boolean} whether the browser took it
   */
  markHistory(mostBytes = SMALL_BYTES) {
    const isTooLarge = (this.load("drawing")?.length ?? 0) > mostBytes && !this.#hasComplained;
    try {
      history.replaceState({ ...this.#state, drawing: isTooLarge ? undefined : this.#state.drawing }, "");
      return true;
    } catch {
      return false;
    }
  }

  /**
   * @param {Slot} slot
   * @returns {string}
   */
  #key(slot) {
    return slot === "drawing" ? this.#state.key : slot;
  }

  /**
   * @template T
   * @param {(slots: IDBObjectStore) => IDBRequest<T>} ask
   * @returns {Promise<T | undefined>} nothing if storage is refused, which the first drawing will report
   */
  async #read(ask) {
    try {
      return await answer(ask((await this.#database).transaction("slots").objectStore("slots")));
    } catch {
      return undefined;
    }
  }
}
