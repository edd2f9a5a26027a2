/** Choosing a hero. */

/** @import { Act, State } from "./protocol.js" */

import { h, set } from "../shared/dom.js";
import { HEROES, portrait } from "./catalogue.js";
import { coin, playerName, refill } from "./parts.js";

export class HeroChoice {
  element;
  #heading = h("h1");
  #header = h("header", {}, this.#heading);
  #cards;

  /** @param {Act} act */
  constructor(act) {
    this.#cards = Object.values(HEROES).map(({ card_id, name, text, passive, hero_power_cost }) => {
      const owner = h("span", { class: "owner" });
      const card = h(
        "button",
        { class: "hero", type: "button", onclick: () => act("SELECT_HERO", { card_id }) },
        portrait(card_id),
        h("strong", {}, name),
        h("span", { class: "cost" }, passive ? "Always on" : ["Power", coin(hero_power_cost)]),
        h("span", { class: "text" }, text),
        owner,
      );
      return { card_id, card, owner };
    });
    const cards = this.#cards.map(({ card }) => card);
    this.element = h("section", { class: "heroes" }, this.#header, h("div", {}, cards));
  }

  /**
   * @param {State} state
   * @param {HTMLElement} clock
   */
  update({ players, you }, clock) {
    const chosen = players.filter((player) => player.hero_chosen);
    const waiting = you === null || chosen.some(({ player_id }) => player_id === you);
    refill(this.#heading, waiting ? "The others are choosing" : "Choose your hero");
    this.#header.append(clock);
    for (const { card_id, card, owner } of this.#cards) {
      const player = chosen.find(({ hero }) => hero.card_id === card_id);
      const yours = player?.player_id === you;
      refill(owner, player && playerName(yours ? "Yours" : `Taken by ${player.name}`));
      set(card, { "aria-pressed": yours, "aria-disabled": !yours && Boolean(player) });
      card.disabled = you === null;
    }
  }
}
