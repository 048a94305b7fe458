// Starts the interface and the worker, and joins them to each other and to the browser.

import { wake, wakeIn } from "./frames.js";
import init, { onPanic, start } from "./lifelab.js";
import { adapt } from "./quirks.js";
import { Storage } from "./storage.js";
import * as transfer from "./transfer.js";

/** @typedef {import("./lifelab.js").Inbox} Inbox */
/** @typedef {import("./storage.js").Slot} Slot */

const MIB = 1 << 20;

/**
 * What the worker may take: an eighth of the device's memory, up to 1 GiB. Saving can take more, wasm32 ends at
 * 4 GiB, and a phone closes a tab long before that.
 * @returns {number}
 */
function memoryCap() {
  const gibibytes = navigator["deviceMemory"] ?? (matchMedia("(pointer: coarse)").matches ? 2 : 8);
  return Math.min(Math.max(gibibytes, 1), 8) * 128 * MIB;
}

/** @returns {string | undefined} */
function linkInAddress() {
  // Some mail programs escape the equals sign.
  return location.hash.slice(1).replace(/%3D/i, "=") || undefined;
}

/** What the app calls. `src/host.rs` declares it. */
class Host {
  /** @type {Inbox} */
  #inbox;
  #hasUnsavedWork = false;
  /** @type {string | undefined} */
  #nextTitle;
  #showsWorld = false;
  /** @type {Worker | undefined} */
  #experiment;

  /**
   * @param {WebAssembly.Module} module
   * @param {Worker} worker
   * @param {Storage} storage
   * @param {() => void} uncover
   */
  constructor(module, worker, storage, uncover) {
    this.module = module;
    this.worker = worker;
    this.storage = storage;
    this.uncover = uncover;
    storage.reportError = (message) => this.inbox.failed(message);
  }

  /** Wakes the page for whatever is left in it. @returns {Inbox} */
  get inbox() {
    wake();
    return this.#inbox;
  }

  /** @returns {boolean} */
  get mayLoseWork() {
    return this.#hasUnsavedWork || this.storage.hasUnstoredDrawings;
  }

  /** @param {Inbox} inbox */
  connect(inbox) {
    this.#inbox = inbox;
  }

  /** @param {Uint8Array} bytes */
  sendCommand(bytes) {
    this.worker.postMessage(bytes, [bytes.buffer]);
  }

  /** @returns {Uint8Array | undefined} */
  settings() {
    return this.storage.settings;
  }

  /**
   * @param {Slot} slot
   * @param {Uint8Array | undefined} bytes
   * @param {boolean} isUnsaved whether a drawing holds unsaved work
   */
  store(slot, bytes, isUnsaved) {
    this.storage.store(slot, bytes, isUnsaved);
  }

  async listLeft() {
    const { left, previous } = await this.storage.listLeft();
    const drawings = [...left.values()];
    const ages = Float64Array.from(drawings, ({ time }) => Date.now() - time);
    const contents = drawings.map(({ bytes }) => (bytes instanceof Uint8Array ? bytes : new Uint8Array()));
    this.inbox.left([...left.keys()], contents, ages, previous);
  }

  /** @param {string | undefined} key */
  adopt(key) {
    this.storage.adopt(key);
  }

  /** @param {string} key */
  discard(key) {
    this.storage.discard(key);
  }

  pickFile() {
    transfer.pickFile((file) => this.readFile(file));
  }

  /** @param {File} file */
  async readFile(file) {
    // It is copied several times on its way to the worker.
    const most = memoryCap() / 4;
    if (file.size > most) {
      return this.inbox.failed(
        `${file.name} is larger than the ${most / MIB} MiB that this browser can open. Use the desktop app`,
      );
    }
    await file.arrayBuffer().then(
      (content) => this.inbox.file(file.name, new Uint8Array(content)),
      (error) => this.inbox.failed(`cannot read ${file.name}: ${error.message}`),
    );
  }

  /**
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer>} bytes a view of the module's memory, which lasts only for this call
   */
  download(name, bytes) {
    transfer.download(name, bytes);
  }

  /** @param {string} text */
  copy(text) {
    transfer.copy(text);
  }

  /** @param {boolean} opens whether the text is to be opened rather than pasted */
  async readClipboard(opens) {
    const text = await transfer.readClipboard();
    if (text !== undefined) this.inbox.clipboard(text, opens);
  }

  /**
   * Stops any experiment that is under way, and starts the next if there is one.
   * @param {bigint} id
   * @param {Uint8Array | undefined} bytes
   */
  experiment(id, bytes) {
    this.#experiment?.terminate();
    if (!bytes) return;
    const worker = (this.#experiment = new Worker(new URL("experiment.js", import.meta.url), { type: "module" }));
    const fail = (/** @type {string} */ cause) => {
      worker.terminate();
      this.inbox.experimentFailed(id, `the experiment has stopped: ${cause}`);
    };
    worker.onerror = (event) => fail(event.message ?? "experiment.js could not be loaded");
    worker.onmessage = ({ data }) => (typeof data === "string" ? fail(data) : this.inbox.experiment(id, data));
    worker.postMessage({ module: this.module, memory: memoryCap(), bytes });
  }

  /** The address at which share links open. @returns {string} */
  site() {
    return location.origin + location.pathname;
  }

  /** Takes the link out of the address once the world is another, so that a reload does not go back to it. */
  forgetLink() {
    if (location.hash) history.replaceState(history.state, "", location.pathname + location.search);
  }

  /** A new title costs the browser more than a frame does, so a run gets two a second. @param {string} title */
  retitle(title) {
    if (this.#nextTitle === undefined) {
      setTimeout(() => ([document.title, this.#nextTitle] = [this.#nextTitle, undefined]), 500);
    }
    this.#nextTitle = title;
  }

  /**
   * @param {number} millisecondsToNext
   * @param {boolean} hasUnsavedWork
   * @param {boolean} showsWorld
   */
  endFrame(millisecondsToNext, hasUnsavedWork, showsWorld) {
    // Back then leads to the start screen. From a share link, it leads to where the link was.
    if (showsWorld && !this.#showsWorld && !history.state?.isAfterStart && !location.hash) {
      history.pushState({ isAfterStart: true }, "");
      this.storage.markHistory();
    }
    this.#showsWorld = showsWorld;
    if (hasUnsavedWork && !this.#hasUnsavedWork) this.forgetLink();
    this.#hasUnsavedWork = hasUnsavedWork;
    this.uncover();
    wakeIn(millisecondsToNext);
  }

  /** With `?inspect` in the address, each frame is described in `window.lifelab`. @param {string} json */
  inspect(json) {
    window["lifelab"] = JSON.parse(json);
  }
}

/**
 * @param {(message: string, cause?: unknown) => void} fail covers the app with a message
 * @param {() => void} uncover
 */
export async function run(fail, uncover) {
  const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("app"));
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  let hasStopped = false;
  /** @type {(what: string, cause?: unknown) => void} */
  const stop = (what, cause) => {
    hasStopped = true;
    worker.terminate();
    fail(`${what} Reload the page: an unsaved drawing will come back.`, cause);
  };
  const engineStopped = (/** @type {unknown} */ cause) => stop("lifelab's engine has stopped.", cause);
  worker.onerror = (event) => engineStopped(event.message ?? "worker.js could not be loaded");
  canvas.addEventListener("webglcontextlost", () => stop("The browser has taken away lifelab's graphics."));

  // Compiling from bytes works on a host that does not know the type of a .wasm file.
  const response = await fetch(new URL("lifelab_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url}: ${response.status} ${response.statusText}`);
  const [module, storage] = await Promise.all([response.arrayBuffer().then(WebAssembly.compile), Storage.open()]);

  const host = new Host(module, worker, storage, uncover);
  const workerIsReady = new Promise((resolve) => {
    worker.onmessage = ({ data: { events, failure } }) => {
      if (failure) return engineStopped(failure);
      for (const event of events) host.inbox.event(event);
      resolve(undefined);
    };
  });
  worker.postMessage({ module, memory: memoryCap() });
  await Promise.all([init({ module_or_path: module }), workerIsReady]);

  const appStopped = (/** @type {unknown} */ cause) => stop("lifelab has stopped.", cause);
  onPanic(appStopped);
  // Running out of memory is no panic. An error in an extension's script is none of ours.
  addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && appStopped(error));
  addEventListener("beforeunload", (event) => host.mayLoseWork && !hasStopped && event.preventDefault());
  adapt(canvas);
  await start(host, canvas, linkInAddress(), new URLSearchParams(location.search).has("inspect"));
  canvas.focus();

  // A browser has these only on a secure address. Without one, the site needs a connection.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});

  addEventListener("popstate", () => {
    storage.markHistory();
    if (!location.hash) host.inbox.navigate(Boolean(history.state?.isAfterStart));
  });
  addEventListener("hashchange", () => {
    const link = linkInAddress();
    storage.markHistory();
    // The app asks first, and the answer may be no.
    if (host.mayLoseWork) host.forgetLink();
    if (link) host.inbox.link(link);
  });
}
