// Settings, and the copy of each tab's world, which is called its drawing.
//
// Each tab keeps its drawing in the database under a key of its own, and holds a Web Lock on that key, so a drawing
// with no lock has been left. A page starts with a new key, and takes over a left one only once the app has opened its
// drawing. The tab's entry in the history has the key and a second copy, which survives a reload even if storage is
// full or refused.

import { Database } from "./database.js";

/** @typedef {"settings" | "drawing"} Slot */
/** `isLeft` stands in for the lack of a lock on plain HTTP, which has no locks.
 * @typedef {{ time: number, bytes?: Uint8Array, isLeft?: boolean }} Kept */
/** `previous` is the key from before a reload, until this page has a drawing. `unstored` has the drawings that this
 * tab has left and the database has refused.
 * @typedef {{ version: 1, key: string, settings?: Kept, drawing?: Kept, previous?: string,
 *   unstored: Record<string, Kept> }} TabState */

/** A larger drawing goes into the history only if the database cannot have it. */
const SMALL_BYTES = 1 << 20;

/** How long the page that is being reloaded may take to let go of its lock. */
const HANDOVER_MILLISECONDS = 500;

/**
 * Takes the lock on a key.
 * @param {string} key
 * @returns {Promise<(() => void) | undefined>} what lets go of it, or nothing if another tab has it
 */
function lock(key) {
  return new Promise((resolve) => {
    const withoutLocks = () => resolve(() => {});
    if (!navigator.locks) return withoutLocks();
    const signal = AbortSignal.timeout(HANDOVER_MILLISECONDS);
    navigator.locks
      .request(`lifelab ${key}`, { signal }, () => new Promise((release) => resolve(() => release(undefined))))
      .catch(() => (signal.aborted ? resolve(undefined) : withoutLocks()));
  });
}

/**
 * @param {Kept | undefined} one
 * @param {Kept | undefined} other
 * @returns {boolean}
 */
function isNewer(one, other) {
  return (one?.time ?? 0) > (other?.time ?? 0);
}

export class Storage {
  /** Tells the user that a drawing is not safe. @type {(message: string) => void} */
  reportError = () => {};
  #database = new Database(() => this.#enqueue(() => Promise.all([this.#write("settings"), this.#write("drawing")])));
  /** @type {TabState} */
  #state = { version: 1, key: "", unstored: {} };
  /** @type {(() => void) | undefined} */
  #unlock;
  /** What was last listed. @type {Map<string, Kept>} */
  #left = new Map();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #isUnsaved = false;
  #isRefused = false;
  #hasReported = false;

  /** @returns {Promise<Storage>} */
  static async open() {
    const storage = new Storage();
    /** @type {Partial<TabState>} */
    const before = history.state?.version === 1 ? history.state : {};
    const settings = await storage.#stored("settings");
    Object.assign(storage.#state, {
      settings: isNewer(before.settings, settings) ? before.settings : settings,
      previous: before.previous ?? before.key,
      unstored: { ...before.unstored },
    });
    if (before.key) {
      const stored = await storage.#stored(before.key);
      if (isNewer(before.drawing, stored)) storage.#leave(before.key, before.drawing);
      else if (!navigator.locks) storage.#leave(before.key, stored);
    }
    await storage.#startAfresh();
    return storage;
  }

  /** @returns {Uint8Array | undefined} */
  get settings() {
    return this.#state.settings?.bytes;
  }

  /** Whether closing the tab would lose drawings that were kept for later. @returns {boolean} */
  get hasUnstoredDrawings() {
    return Object.values(this.#state.unstored).some(({ bytes }) => bytes);
  }

  /**
   * @param {Slot} slot
   * @param {Uint8Array | undefined} bytes
   * @param {boolean} isUnsaved whether the drawing holds unsaved work
   */
  store(slot, bytes, isUnsaved) {
    this.#enqueue(async () => {
      // Later than the last, even if the clock has been put back.
      this.#state[slot] = { time: Math.max(Date.now(), (this.#state[slot]?.time ?? 0) + 1), bytes };
      if (slot === "drawing") this.#isUnsaved = isUnsaved;
      if (slot === "drawing" && bytes) delete this.#state.previous;
      this.markHistory();
      await this.#write(slot);
    });
  }

  /** @returns {Promise<{ left: Map<string, Kept>, previous?: string }>} */
  listLeft() {
    return this.#enqueue(async () => {
      const { key: own, previous, unstored } = this.#state;
      const keys = (await this.#database.read((records) => records.getAllKeys())) ?? [];
      const held = (await navigator.locks?.query().catch(() => undefined))?.held.map(({ name }) => name);
      this.#left = new Map();
      for (const key of new Set([...keys.map(String), ...Object.keys(unstored)])) {
        const isTaken = key === own || (key !== previous && held?.includes(`lifelab ${key}`));
        const kept = key.startsWith("drawing ") && !isTaken ? await this.#drawing(key) : undefined;
        if (kept?.bytes && (held || kept.isLeft || key === previous)) this.#left.set(key, kept);
      }
      return { left: this.#left, previous };
    });
  }

  /** Leaves this tab's drawing, and takes over a listed one. @param {string | undefined} key */
  adopt(key) {
    this.#enqueue(async () => {
      const unlock = key && (await this.#claim(key));
      this.#leave(this.#state.key, this.#state.drawing);
      delete this.#state.previous;
      if (!unlock) return this.#startAfresh();
      delete this.#state.unstored[key];
      await this.#moveTo(key, unlock, this.#left.get(key));
    });
  }

  /** @param {string} key */
  discard(key) {
    this.#enqueue(async () => {
      const unlock = await this.#claim(key);
      if (!unlock) return;
      delete this.#state.unstored[key];
      this.markHistory();
      await this.#database.write(key, undefined).catch(() => {});
      unlock();
    });
  }

  /**
   * Puts the tab's state in the present entry of its history.
   * @returns {boolean} whether the browser took it
   */
  markHistory() {
    const isTooLarge = (this.#state.drawing?.bytes?.length ?? 0) > SMALL_BYTES && !this.#isRefused;
    try {
      const drawing = isTooLarge ? undefined : this.#state.drawing;
      history.replaceState({ ...this.#state, drawing, isAfterStart: history.state?.isAfterStart }, "");
      return true;
    } catch {
      return false;
    }
  }

  /**
   * Does a job after those that came before it.
   * @template T
   * @param {() => Promise<T>} job
   * @returns {Promise<T>}
   */
  #enqueue(job) {
    return (this.#queue = this.#queue.then(job, job));
  }

  /** @param {Slot} slot */
  async #write(slot) {
    const kept = this.#state[slot];
    try {
      await this.#database.write(slot === "drawing" ? this.#state.key : slot, kept?.bytes && kept);
      if (slot === "drawing" && kept?.bytes) this.#isRefused = this.#hasReported = false;
    } catch (error) {
      if (slot !== "drawing" || !kept?.bytes) return;
      this.#isRefused = true;
      const loss = this.markHistory() ? "closed" : "closed or reloaded";
      if (!this.#isUnsaved || this.#hasReported) return;
      this.#hasReported = true;
      const cause = error?.name === "QuotaExceededError" ? "is full" : "is turned off";
      this.reportError(
        `the browser's storage for this site ${cause}, so your drawing will be lost if this tab is ${loss}. Save it as a file`,
      );
    }
  }

  /**
   * @param {string} key
   * @param {Kept | undefined} drawing
   */
  #leave(key, drawing) {
    if (drawing) this.#state.unstored[key] = { ...drawing, isLeft: true };
  }

  async #startAfresh() {
    const key = `drawing ${Date.now()} ${Math.random()}`;
    await this.#moveTo(key, await lock(key), undefined);
  }

  /**
   * Makes a key this tab's, once the database has been offered what was left under others.
   * @param {string} key
   * @param {(() => void) | undefined} unlock
   * @param {Kept | undefined} drawing
   */
  async #moveTo(key, unlock, drawing) {
    const { unstored } = this.#state;
    for (const [left, kept] of Object.entries(unstored)) {
      const isSafe = await this.#database.write(left, kept.bytes && kept).then(
        () => true,
        () => !kept.bytes,
      );
      if (isSafe) delete unstored[left];
    }
    this.#unlock?.();
    this.#unlock = unlock;
    Object.assign(this.#state, { key, drawing });
    this.markHistory();
  }

  /**
   * Takes the lock on a listed drawing, unless another tab has taken or changed it since.
   * @param {string} key
   * @returns {Promise<(() => void) | undefined>}
   */
  async #claim(key) {
    const unlock = await lock(key);
    if (this.#left.has(key) && (await this.#drawing(key))?.time === this.#left.get(key).time) return unlock;
    unlock?.();
  }

  /**
   * @param {string} key
   * @returns {Promise<Kept | undefined>}
   */
  async #drawing(key) {
    return this.#state.unstored[key] ?? this.#stored(key);
  }

  /**
   * @param {string} key
   * @returns {Promise<Kept | undefined>}
   */
  #stored(key) {
    return this.#database.read((records) => records.get(key));
  }
}
