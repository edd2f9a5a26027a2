/** The frame round a match: the turn, the clock and the leaderboard, beside the felt. */

/** @import { Contender } from "./leaderboard.js" */

import { fill, h } from "../shared/dom.js";
import { Leaderboard } from "./leaderboard.js";
import { boardOnShow } from "./minion.js";
import { avatar, playerName, refill } from "./parts.js";

const KEYS = {
  "← ↑ ↓ →": "Choose",
  Enter: "Buy or play",
  "Shift ← →": "Move",
  S: "Sell",
  "R F U": "Shop buttons",
  H: "Hero power",
  E: "Ready",
};

function legend() {
  const rows = Object.entries(KEYS).flatMap(([keys, meaning]) => [
    h("dt", {}, h("kbd", {}, keys)),
    h("dd", {}, meaning),
  ]);
  return h("dl", { class: "legend", "aria-label": "Keys" }, rows);
}

export class Table {
  leaderboard = new Leaderboard();
  #heading = h("h1");
  #status = h("div", { class: "status" });
  #stage = h("div", { class: "stage felt" });
  #gallery = h("div", { class: "gallery" });
  element = h(
    "div",
    { class: "table" },
    h("aside", { class: "rail" }, this.#status, this.leaderboard.element, legend()),
    this.#stage,
  );

  /**
   * @param {number} turn
   * @param {string} doing
   * @param {HTMLElement} [clock]
   */
  title(turn, doing, clock) {
    refill(this.#heading, h("small", { class: "eyebrow" }, doing), ` Turn ${turn}`);
    fill(this.#status, this.#heading, clock);
  }

  /** @param {HTMLElement} view */
  stage(view) {
    if (this.#stage.firstElementChild !== view) fill(this.#stage, view);
  }

  /**
   * What a spectator sees while the players shop.
   *
   * @param {Contender[]} players
   */
  stageBoards(players) {
    const boards = players
      .filter((player) => !player.is_dead)
      .map(({ hero, name, board }) => {
        const banner = h("h2", { class: "banner" }, avatar(hero.card_id), playerName(name));
        return h("section", {}, banner, boardOnShow(board));
      });
    const words = "The players are shopping in secret. These boards are from their last fights.";
    refill(this.#gallery, h("p", { class: "muted" }, words), boards);
    this.stage(this.#gallery);
  }
}
