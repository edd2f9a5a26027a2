/** The seconds left in a phase, counted here between the server's ticks. */

import { fill, h, icon, set } from "../shared/dom.js";
import { announce } from "../shared/toast.js";

const URGENT_SECONDS = 10;

export class Countdown {
  #digits = h("span");
  element = h("span", { class: "countdown", role: "timer" }, icon("clock"), this.#digits);
  #deadline = 0;
  #timer = 0;

  /** In milliseconds. */
  get left() {
    return Math.max(0, this.#deadline - performance.now());
  }

  set left(milliseconds) {
    this.#deadline = performance.now() + milliseconds;
    this.#tick();
  }

  #tick() {
    const { left } = this;
    const seconds = Math.ceil(left / 1000);
    const warn = seconds === URGENT_SECONDS && this.#digits.textContent !== `${seconds}`;
    if (warn && this.element.checkVisibility()) announce(`${seconds} seconds left.`);
    fill(this.#digits, seconds);
    set(this.element, { "data-urgent": seconds <= URGENT_SECONDS });
    clearTimeout(this.#timer);
    if (left > 0) this.#timer = setTimeout(() => this.#tick(), left % 1000 || 1000);
  }
}
