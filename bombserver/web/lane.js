/** One bomb's row: four buttons, and between them the bomb with its fuse. */

/** @import { Pass, Where } from "./protocol.js" */

import { byId, fill, h, icon, set } from "../shared/dom.js";
import { animate, linger, shake } from "../shared/motion.js";
import { announce } from "../shared/toast.js";
import { FUSE_MS, PASSES, worth } from "./protocol.js";

// The fuse is the server's, so seen from here it can run out a little early.
const LAG_MS = 400;
const CAPTIONS = { L: "To your left", R: "To your right", X: "Yours" };
const TICK_MS = 50;
const TICKS = FUSE_MS / TICK_MS;

const BOMB = document.importNode(byId("bomb", HTMLTemplateElement).content.children[0], true);
const FUSE = /** @type {SVGPathElement} */ (BOMB.querySelector(".fuse"));
// Measured once: measuring a path that is on the page forces a layout.
const TIP_PLACES = Array.from({ length: TICKS + 1 }, (_, tick) => {
  const { x, y } = FUSE.getPointAtLength(FUSE.getTotalLength() * (1 - tick / TICKS));
  return `translate(${x} ${y})`;
});

export class Lane {
  /** When the bomb reached us, on `performance.now()`; null while someone else has it. */
  heldSince = /** @type {number | null} */ (null);
  /** The pass that the server has yet to answer. */
  #sent = /** @type {Pass | null} */ (null);
  #players = 0;
  #timer = 0;
  #number;
  #send;
  #buttons;
  #caption = h("span", { class: "caption" });
  #bomb = document.importNode(BOMB, true);
  #tip = /** @type {SVGElement} */ (this.#bomb.querySelector(".tip"));
  #track = h("div", { class: "track" }, this.#bomb, this.#caption);

  /**
   * @param {number} index
   * @param {(packet: string) => boolean} send
   */
  constructor(index, send) {
    this.#number = index + 1;
    this.#send = (/** @type {Pass} */ pass) => send(`move\n${index} ${pass.code}`);
    this.#buttons = PASSES.map((pass) =>
      h(
        "button",
        {
          class: `button pass ${pass.side}`,
          "aria-label": `Pass ${pass.seats} ${pass.side}`,
          onclick: () => this.pass(pass),
        },
        icon(pass.side),
        pass.seats,
      ),
    );
    this.element = h(
      "div",
      { class: "lane", role: "group", "aria-label": `Bomb ${this.#number}` },
      this.#buttons.slice(0, 2),
      this.#track,
      this.#buttons.slice(2),
    );
    this.#arm();
  }

  get canPass() {
    return this.heldSince !== null && !this.#sent;
  }

  /** @param {Pass} pass */
  pass(pass) {
    if (!this.canPass || !this.#send(pass)) return;
    this.#sent = pass;
    this.#arm();
  }

  /** @param {number} players how many sit in the ring */
  setRing(players) {
    if (players === this.#players) return;
    this.#players = players;
    this.#arm();
  }

  /** @param {Where} where */
  show(where) {
    const now = performance.now();
    const held = this.heldSince === null ? 0 : now - this.heldSince;
    const sent = this.#sent;
    this.#sent = null;
    if (held > (sent ? FUSE_MS + LAG_MS : FUSE_MS - LAG_MS)) this.#explode();
    if (where !== "X") this.heldSince = null;
    else if (this.heldSince === null) {
      this.heldSince = now;
      announce(`Bomb ${this.#number} is yours.`);
    } else if (sent) {
      // It went right round the ring, and its fuse burns on.
      shake(this.#track);
      this.#flash(h("span", { class: "chip" }, "Came back!"));
      announce(`Bomb ${this.#number} came back to you.`);
    }
    set(this.element, { "data-where": where });
    fill(this.#caption, CAPTIONS[where]);
    this.#arm();
    this.#burn();
  }

  /** Puts the bomb down, for when the connection has gone. */
  stop() {
    this.heldSince = null;
    set(this.element, { "data-where": null });
    fill(this.#caption);
    this.#arm();
    this.#burn();
  }

  // aria-disabled, as `disabled` would throw the keyboard's focus off the row at every pass.
  #arm() {
    for (const [place, button] of this.#buttons.entries()) {
      const comesBack = PASSES[place].seats % this.#players === 0;
      set(button, {
        "aria-disabled": !this.canPass,
        title: comesBack ? "Goes round the ring and back to you" : null,
      });
      button.classList.toggle("primary", this.canPass && !comesBack);
    }
  }

  #burn() {
    clearTimeout(this.#timer);
    const held = this.heldSince === null ? 0 : performance.now() - this.heldSince;
    const tick = Math.min(Math.floor(held / TICK_MS), TICKS);
    set(this.element, { "--burnt": tick / TICKS, "data-late": !worth(held) });
    if (this.heldSince === null) return;
    set(this.#tip, { transform: TIP_PLACES[tick] });
    const points = Math.floor(worth(held) / 100) * 100;
    fill(this.#caption, points ? `+${points.toLocaleString()}` : "Throw it!");
    this.#timer = setTimeout(() => this.#burn(), TICK_MS - (performance.now() % TICK_MS));
  }

  #explode() {
    announce(`Bomb ${this.#number} went off in your hands.`);
    shake(this.element);
    this.#flash(icon("blast", "static/art.svg", "blast"), h("b", {}, "BOOM"));
  }

  /** @param {...Element} content */
  async #flash(...content) {
    const flash = this.#track.appendChild(h("div", { class: "flash" }, content));
    animate(flash, { scale: [0.3, 1.25, 1] }, 260);
    await linger(750);
    flash.remove();
  }
}
