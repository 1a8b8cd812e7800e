// The interpreter and the library, in a worker that can be stopped.

import { load, once } from "./dom.js";

/** @typedef {import("./dom.js").Piece} Piece */
/** @typedef {{ resolve(reply: any): void, reject(error: Error): void, show?(pieces: Piece[]): void }} Waiter */

// Not `compileStreaming`, which depends on the media type that the host gives the file.
const compiled = once(async () =>
  WebAssembly.compile(await (await load("scripts/binade_playground.wasm")).arrayBuffer()),
);

/** @param {string} _key @param {unknown} value */
const wellFormed = (_key, value) => (typeof value === "string" ? value.toWellFormed() : value);

export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Waiter[]} */
  #waiters = [];

  /** Whether it has lost all that it was told. */
  get isFresh() {
    return !this.#worker;
  }

  /**
   * Sends a `Request` of book/playground/src/lib.rs. Replies come in order.
   * @param {object} request @param {Waiter["show"]} [show] takes the output as it comes
   * @returns {Promise<any>}
   */
  ask(request, show) {
    const worker = (this.#worker ??= this.#start());
    compiled().then(
      (module) => worker.postMessage({ module, request: JSON.stringify(request, wellFormed) }),
      (error) => this.stop(error.message),
    );
    return new Promise((resolve, reject) => this.#waiters.push({ resolve, reject, show }));
  }

  /** Ends the worker, and fails every request that it has not answered. */
  stop(reason = "stopped") {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const waiter of this.#waiters.splice(0)) waiter.reject(new Error(reason));
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url));
    worker.onerror = () => this.stop("the worker did not start");
    worker.onmessage = ({ data }) => {
      if (worker !== this.#worker) return;
      if ("output" in data) this.#waiters[0].show?.(data.output);
      else if ("crash" in data) this.stop(data.crash);
      else if ("error" in data) this.#waiters.shift()?.reject(new Error(data.error));
      else this.#waiters.shift()?.resolve(data.reply);
    };
    return worker;
  }
}
