// The site's records in IndexedDB, over a connection that is opened again whenever the browser has closed it.

const STORE = "slots";

/** When the records are written again after the browser has closed the connection. */
const RETRY_MILLISECONDS = [0, 2000, 10000];

export class Database {
  /** @type {Promise<IDBDatabase> | undefined} */
  #connection;
  #onLoss;

  /** @param {() => void} onLoss called when the records may have gone, as when the site's data is cleared */
  constructor(onLoss) {
    this.#onLoss = onLoss;
  }

  /**
   * @template T
   * @param {(records: IDBObjectStore) => IDBRequest<T>} ask
   * @returns {Promise<T | undefined>} nothing if storage is refused, which the first write will report
   */
  read(ask) {
    return this.#transact("readonly", ask).catch(() => undefined);
  }

  /**
   * @param {string} key
   * @param {unknown} record none deletes it
   */
  async write(key, record) {
    await this.#transact("readwrite", (records) => (record ? records.put(record, key) : records.delete(key)));
  }

  /**
   * A connection can be closed with no event, so any failure is tried again on a new one.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(records: IDBObjectStore) => IDBRequest<T>} ask
   * @returns {Promise<T>}
   */
  #transact(mode, ask) {
    const attempt = async () => {
      const transaction = (await (this.#connection ??= this.#connect())).transaction(STORE, mode);
      const request = ask(transaction.objectStore(STORE));
      return new Promise((resolve, reject) => {
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      });
    };
    return attempt().catch(() => (this.#disconnect(), attempt()));
  }

  /** @returns {Promise<IDBDatabase>} */
  #connect() {
    return new Promise((resolve, reject) => {
      const request = indexedDB.open("lifelab", 1);
      request.onupgradeneeded = () => request.result.createObjectStore(STORE);
      request.onerror = () => reject(request.error);
      request.onsuccess = () => {
        const reconnect = () => (this.#disconnect(), this.#onLoss());
        request.result.onversionchange = reconnect;
        // The browser closes connections before it clears the data, so what is written at once may be cleared too.
        request.result.onclose = () => RETRY_MILLISECONDS.forEach((delay) => setTimeout(reconnect, delay));
        resolve(request.result);
      };
    });
  }

  #disconnect() {
    this.#connection?.then((connection) => connection.close()).catch(() => {});
    this.#connection = undefined;
  }
}
