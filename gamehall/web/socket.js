/** A WebSocket that comes back by itself after a lost network, a locked phone or a restart. */

import { h } from "./dom.js";

const FIRST_RETRY_MS = 300;
const LONGEST_RETRY_MS = 5000;
const STEADY_MS = 5000;
const PROBE_MS = 20_000;

/**
 * @typedef {object} Handlers
 * @property {() => void} [onOpen] called for every connection, the first and each later one
 * @property {(text: string) => void} onMessage
 * @property {(event: CloseEvent) => boolean | void} [onClose] returns false to stay closed
 * @property {string} [probe] a harmless message; sending it shows up a link that died silently
 */

export class Socket {
  #path;
  #handlers;
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #retry = 0;
  #probing;
  #closed = new AbortController();
  #notice = h("p", { class: "offline", role: "alert" }, "Connection lost. Reconnecting…");

  /**
   * @param {string | (() => string)} path from the game's root; a function is asked at each attempt
   * @param {Handlers} handlers
   */
  constructor(path, handlers) {
    this.#path = path;
    this.#handlers = handlers;
    const options = { signal: this.#closed.signal };
    addEventListener("online", () => this.#wake(), options);
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake(), options);
    this.#probing = setInterval(() => this.#probe(), PROBE_MS);
    this.#connect();
  }

  /**
   * Sends if connected, and says whether it did. Nothing is queued: a late move is a wrong move.
   *
   * @param {string} text
   */
  send(text) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(text);
    return true;
  }

  /** Closes for good. No handler is called after this. */
  close() {
    this.#closed.abort();
    clearTimeout(this.#retry);
    clearInterval(this.#probing);
    this.#notice.remove();
    this.#socket?.close(1000);
  }

  #connect() {
    clearTimeout(this.#retry);
    const url = new URL(
      typeof this.#path === "string" ? this.#path : this.#path(),
      document.baseURI,
    );
    url.protocol = url.protocol.replace("http", "ws");
    const socket = new WebSocket(url);
    this.#socket = socket;
    let openedAt = Infinity;
    const options = { signal: this.#closed.signal };
    const opened = () => {
      openedAt = performance.now();
      this.#notice.remove();
      this.#handlers.onOpen?.();
    };
    socket.addEventListener("open", opened, options);
    socket.addEventListener("message", (event) => this.#handlers.onMessage(event.data), options);
    socket.addEventListener("close", (event) => this.#lost(event, openedAt), options);
  }

  /**
   * @param {CloseEvent} event
   * @param {number} openedAt
   */
  #lost(event, openedAt) {
    this.#socket = null;
    if (this.#handlers.onClose?.(event) === false) this.close();
    if (this.#closed.signal.aborted) return;
    if (!this.#notice.isConnected) document.body.append(this.#notice);
    if (performance.now() - openedAt > STEADY_MS) this.#failures = 0;
    const wait = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    // Jitter, so that a whole class does not return in the same instant.
    this.#retry = setTimeout(() => this.#connect(), wait * (0.5 + Math.random() / 2));
  }

  #wake() {
    if (this.#socket) this.#probe();
    else this.#connect();
  }

  #probe() {
    if (this.#handlers.probe !== undefined) this.send(this.#handlers.probe);
  }
}
