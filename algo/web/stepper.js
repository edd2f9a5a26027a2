/** The controls that step through a finished game. */

import { byId, fill, h, icon, set } from "../shared/dom.js";

export class Stepper {
  #slider = h("input", { type: "range", min: 0, "aria-label": "Move" });
  #buttons;

  /** @param {(step: number) => void} go */
  constructor(go) {
    const slider = this.#slider;
    /**
     * @param {string} name
     * @param {string} label
     * @param {number} by
     */
    function button(name, label, by) {
      const onclick = () =>
        go(Math.max(0, Math.min(slider.valueAsNumber + by, Number(slider.max))));
      return h("button", { class: "button", "aria-label": label, onclick }, icon(name));
    }
    this.#buttons = [
      button("first", "To the deal", -Infinity),
      button("left", "Previous move", -1),
      button("right", "Next move", 1),
      button("last", "To the end", Infinity),
    ];
    slider.addEventListener("input", () => go(slider.valueAsNumber));
    fill(byId("stepper"), this.#buttons, slider);
  }

  /**
   * @param {number} step
   * @param {number} last
   */
  show(step, last) {
    this.#slider.max = `${last}`;
    this.#slider.value = `${step}`;
    for (const [place, button] of this.#buttons.entries()) {
      set(button, { "aria-disabled": step === (place < 2 ? 0 : last) });
    }
  }
}
