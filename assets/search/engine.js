// The page's handle on the engine. It starts the worker, and fetches the index files that the
// engine asks for. All reading and judging is done by the WebAssembly module, built from src/browser/.
"use strict";

/** This script's address. The files beside it take the same query, which names the version of the assets. */
const ENGINE_SCRIPT = new URL(/** @type {HTMLScriptElement} */ (document.currentScript).src);

/** @type {Map<Element | null, (data: any) => void>} */
const loadingScripts = new Map();

/**
 * Every data file is a script that calls this function.
 * @param {unknown} data
 */
function faultbookLoaded(data) {
  loadingScripts.get(document.currentScript)?.(data);
}

/**
 * Data comes as scripts, because a page opened by file:// can load nothing else.
 * @param {string} url
 * @returns {Promise<any>}
 */
function loadData(url) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = url;
    loadingScripts.set(script, resolve);
    // By the time a script has loaded, it has delivered its data unless it was something else.
    script.onload = script.onerror = () => {
      loadingScripts.delete(script);
      script.remove();
      reject(new Error(`cannot load ${url}`));
    };
    document.head.append(script);
  });
}

/**
 * @param {string} name
 * @returns {string}
 */
function assetUrl(name) {
  return new URL(name + ENGINE_SCRIPT.search, ENGINE_SCRIPT).href;
}

/** @returns {Promise<{workerUrl: string, moduleUrl: string}>} */
async function locateEngine() {
  if (location.protocol !== "file:") {
    return { workerUrl: assetUrl("worker.js"), moduleUrl: assetUrl("engine.wasm") };
  }
  // By file:// neither can be loaded from its own file, so `build --offline` packs both into a script.
  /** @type {{worker: string, module: string}} */
  const packed = await loadData(assetUrl("offline.js"));
  return {
    workerUrl: URL.createObjectURL(new Blob([packed.worker], { type: "text/javascript" })),
    moduleUrl: `data:application/wasm;base64,${packed.module}`,
  };
}

/** worker.js, with a promise for each reply. */
class EngineWorker {
  /** @param {string} url */
  constructor(url) {
    this.worker = new Worker(url);
    /** @type {Promise<EngineReply>} Settles only if the worker's script cannot be loaded. */
    this.failure = new Promise((resolve) => {
      this.worker.onerror = () => resolve({ error: `cannot start ${url}` });
    });
  }

  /**
   * @param {WorkerTask} task
   * @returns {Promise<EngineReply>}
   */
  async perform(task) {
    const { port1, port2 } = new MessageChannel();
    /** @type {Promise<EngineReply>} */
    const replied = new Promise((resolve) => {
      port1.onmessage = ({ data }) => resolve(data);
    });
    this.worker.postMessage(task, [port2]);
    const reply = await Promise.race([replied, this.failure]);
    port1.close();
    if (reply.error) throw new Error(reply.error);
    return reply;
  }
}

/** A running module with one version of the index. After an error, stop it and make another. */
class Engine {
  /** @type {EngineWorker | null} */
  #worker = null;
  /** The address of the index's files. */
  #folder;
  /** Ends the address of each index file, so that a retry does not wait for a stalled request. */
  #query;
  /** @type {Map<string, Promise<void>>} */
  #files = new Map();
  /** @type {Log | null} The log that the module has read. */
  #log = null;
  #started;

  static isSupported() {
    return typeof WebAssembly === "object" && typeof Worker === "function";
  }

  /**
   * @param {Settings} settings
   * @param {{bypassCache: boolean}} options
   */
  constructor(settings, { bypassCache }) {
    this.#query = bypassCache ? `?${Date.now()}` : "";
    this.#folder = `${settings.root}search`;
    this.#started = this.#start(settings.lang);
    // A failure is reported by the search that needs the engine.
    this.#started.catch(() => {});
  }

  /** @param {string} lang */
  async #start(lang) {
    const [manifest] = await Promise.all([loadData(`${this.#folder}/manifest.js${this.#query}`), this.#startWorker()]);
    await this.#perform({ request: { open: { manifest, lang } } });
  }

  async #startWorker() {
    const { workerUrl, moduleUrl } = await locateEngine();
    this.#worker = new EngineWorker(workerUrl);
    await this.#perform({ start: moduleUrl });
  }

  /**
   * @param {WorkerTask} task
   * @returns {Promise<EngineReply>}
   */
  async #perform(task) {
    if (!this.#worker) throw new Error("the engine has stopped");
    return this.#worker.perform(task);
  }

  stop() {
    this.#worker?.worker.terminate();
    this.#worker = null;
  }

  /**
   * Hands an index file to the module, once however many searches wait for it.
   * @param {string} name
   * @returns {Promise<void>}
   */
  #supply(name) {
    let supplied = this.#files.get(name);
    if (!supplied) {
      supplied = loadData(`${this.#folder}/${name}.js${this.#query}`).then(async (data) => {
        await this.#perform({ request: { add: { name, json: JSON.stringify(data) } } });
      });
      this.#files.set(name, supplied);
    }
    return supplied;
  }

  /**
   * The module holds one log, so the caller must abort a search before it begins the next.
   * @param {Log} log
   * @param {Query} query
   * @param {AbortSignal} signal
   * @returns {Promise<Answer>}
   */
  async search(log, query, signal) {
    await this.#started;
    signal.throwIfAborted();
    // A new filter or a longer list needs no second reading of a large log.
    if (log !== this.#log) {
      const content = typeof log === "string" ? log : new Uint8Array(await log.arrayBuffer());
      signal.throwIfAborted();
      this.#log = log;
      await this.#perform({ log: content });
    }
    for (;;) {
      signal.throwIfAborted();
      const { answer, missing = [] } = await this.#perform({ request: { ask: query } });
      if (answer) return answer;
      signal.throwIfAborted();
      await Promise.all(missing.map((name) => this.#supply(name)));
    }
  }
}
