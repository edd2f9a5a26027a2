/** The tavern's buttons: the shop's above, the hero's below. */

/** @import { Player } from "../protocol.js" */
/** @import { Moves } from "./moves.js" */

import { h, icon, set } from "../../shared/dom.js";
import { HEROES } from "../catalogue.js";
import { avatar, button, coin, mark, pulse, refill, stars } from "../parts.js";
import { TOP_TIER } from "../protocol.js";

export class Bars {
  top;
  bottom;
  /** @type {Record<string, HTMLButtonElement>} the button that each key presses */
  keys;
  #tier = h("h2", { class: "tier" });
  #purse = h("div", { class: "purse", role: "status" });
  #gold = 0;

  /** @param {Moves} moves */
  constructor(moves) {
    const freeze = () => moves.act("FREEZE", { frozen: this.keys.f.ariaPressed !== "true" });
    this.keys = {
      u: button("upgrade", () => moves.act("UPGRADE_TAVERN")),
      r: button("refresh", () => moves.act("REFRESH")),
      f: button("freeze", freeze, mark("freeze"), "Freeze"),
      h: button("power", () => moves.usePower()),
      e: button("ready primary big", () => moves.toggleReady()),
    };
    for (const [key, element] of Object.entries(this.keys)) {
      set(element, { "aria-keyshortcuts": key, title: `Key: ${key.toUpperCase()}` });
    }
    const { u, r, f, h: power, e } = this.keys;
    this.top = h("div", { class: "bar" }, this.#tier, u, r, f);
    this.bottom = h("div", { class: "bar hero-bar", "data-drop": "hand" }, power, this.#purse, e);
  }

  /** @param {Player} player */
  update(player) {
    const { u: upgrade, r: refresh, f: freeze, e: ready } = this.keys;
    const { gold, flags, tavern_tier, upgrade_cost, refresh_cost } = player;
    const price = tavern_tier < TOP_TIER ? upgrade_cost : null;
    refill(this.#tier, "Tavern ", stars(tavern_tier));
    refill(upgrade, price === null ? "Top tier" : [mark("upgrade"), "Upgrade", coin(price)]);
    set(upgrade, { "aria-disabled": price === null || price > gold });
    refill(refresh, icon("again"), "Refresh", coin(refresh_cost));
    set(refresh, { "aria-disabled": refresh_cost > gold });
    set(freeze, { "aria-pressed": flags.shop_frozen });
    refill(ready, flags.ready ? icon("check") : mark("swords"), "Ready");
    set(ready, { "aria-pressed": flags.ready });
    this.#showPower(player);
    this.#showGold(player);
  }

  /** @param {Player} player */
  #showPower({ hero, gold }) {
    const { text, passive, hero_power_cost } = HEROES[hero.card_id];
    const name = passive ? "Always on" : hero.hero_power_used ? "Used" : "Power";
    const usable = !passive && !hero.hero_power_used;
    const label = h("span", { class: "label" }, name, usable && coin(hero_power_cost));
    refill(this.keys.h, avatar(hero.card_id), label, h("small", {}, text));
    set(this.keys.h, { "aria-disabled": !usable || hero_power_cost > gold });
  }

  /** @param {Player} player */
  #showGold({ gold, max_gold }) {
    const pips = Array.from({ length: Math.max(gold, max_gold) }, (_, index) =>
      h("i", { "data-spent": index >= gold }),
    );
    refill(this.#purse, coin(gold), h("span", { class: "pips" }, pips));
    if (gold !== this.#gold) pulse(this.#purse.children[0]);
    this.#gold = gold;
  }
}
