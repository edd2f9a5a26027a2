/** How fast a round's fights are shown, and the buttons that change it. */

import { h, set } from "../shared/dom.js";
import { linger } from "../shared/motion.js";
import { browserStore } from "../shared/storage.js";
import { button, mark } from "./parts.js";

const FAST_KEY = "maw.fast";
const MOST_HASTE = 3;

export class Playback {
  /** Only the outcome is still to be shown. */
  skipped = false;
  /** Nothing more is to be shown. */
  stopped = false;
  #haste = 1;
  #fast = browserStore.get(FAST_KEY, false);
  /** @type {PromiseWithResolvers<void> | null} */
  #pause = null;

  get paused() {
    return this.#pause !== null;
  }

  set paused(paused) {
    this.#pause?.resolve();
    this.#pause = paused ? Promise.withResolvers() : null;
  }

  /**
   * Hurries a long fight, so that it ends in about the time that the server allows.
   *
   * @param {number} needed milliseconds
   * @param {number} allowed
   */
  fit(needed, allowed) {
    this.#haste = Math.min(Math.max(this.#haste, needed / allowed), MOST_HASTE);
  }

  /** @param {number} milliseconds at normal speed */
  scale(milliseconds) {
    return milliseconds / this.#haste / (this.#fast ? 2 : 1);
  }

  /** @param {number} milliseconds at normal speed */
  async wait(milliseconds) {
    await linger(this.scale(milliseconds));
    await this.#pause?.promise;
  }

  skip() {
    this.skipped = true;
    this.paused = false;
  }

  stop() {
    this.stopped = true;
    this.skip();
  }

  speedButton() {
    const toggle = () => {
      this.#fast = !this.#fast;
      browserStore.set(FAST_KEY, this.#fast);
      set(element, { "aria-pressed": this.#fast });
    };
    const element = button("", toggle, mark("fast"), h("span", {}, "2×"));
    set(element, { "aria-pressed": this.#fast, "aria-label": "Double speed" });
    return element;
  }
}
