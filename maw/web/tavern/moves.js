/** What a player can do with a minion, however they ask: by drag, by tap or by key. */

/** @import { Act, Card, Player } from "../protocol.js" */

import { toast } from "../../shared/toast.js";
import { HEROES, isOfTribe, KINDS } from "../catalogue.js";
import { BOARD_SLOTS } from "../protocol.js";

/** @typedef {{ card: Card, zone: "shop" | "hand" | "board", slot: number }} Spot */

/**
 * A move that waits for its target.
 *
 * @typedef {object} Aim
 * @property {string} prompt
 * @property {string[]} targets instance ids
 * @property {(target: string) => unknown} fire
 */

/** @param {Player} player */
export function spotsOf({ shop, board, hand }) {
  /** @type {Spot[]} */
  const spots = [];
  for (const card of shop) if (card) spots.push({ card, zone: "shop", slot: card.slot });
  for (const card of board) spots.push({ card, zone: "board", slot: card.slot });
  for (const [slot, card] of hand.entries()) spots.push({ card, zone: "hand", slot });
  return spots;
}

export class Moves {
  act;
  #player;
  #aim;

  /**
   * @param {Act} act
   * @param {() => Player} player
   * @param {(aim: Aim) => void} aim asks the player for a target
   */
  constructor(act, player, aim) {
    this.act = act;
    this.#player = player;
    this.#aim = aim;
  }

  /** @param {string | null | undefined} id */
  find(id) {
    return spotsOf(this.#player()).find(({ card }) => card.instance_id === id);
  }

  /**
   * The obvious thing: buys from the shop, plays from the hand.
   *
   * @param {Spot} spot
   */
  use(spot) {
    if (spot.zone === "shop") return this.buy(spot);
    return spot.zone === "hand" && this.play(spot);
  }

  /** @param {Spot} spot */
  buy({ card, slot }) {
    return this.act("BUY", { shop_slot: slot, expected_id: card.instance_id });
  }

  /**
   * @param {Spot} spot
   * @param {number} [slot] the first free one, if none is given
   */
  play({ card }, slot) {
    const { instance_id, card_id } = card;
    const { name, target_tribe: tribe } = KINDS[card_id];
    const { board } = this.#player();
    /** @param {string} id */
    const fire = (id) => {
      const target_id = id === instance_id ? undefined : id;
      return this.act("PLAY", { instance_id, target_board_slot: slot, target_id });
    };
    const others = board.filter((other) => isOfTribe(other.card_id, tribe));
    if (others.length === 0 || board.length === BOARD_SLOTS) return fire(instance_id);
    const targets = [...others, card].map((one) => one.instance_id);
    return this.#aim({ prompt: `Choose a ${tribe} for ${name}'s Battlecry.`, targets, fire });
  }

  /** @param {Spot} spot */
  sell({ card }) {
    return this.act("SELL", { instance_id: card.instance_id });
  }

  /**
   * @param {Spot} spot
   * @param {number} step
   */
  shift(spot, step) {
    const slot = spot.slot + step;
    return spot.zone === "board" && slot >= 0 && slot < BOARD_SLOTS && this.place(spot, slot);
  }

  /**
   * Gets a minion from wherever it is to a slot of the board.
   *
   * @param {Spot} spot
   * @param {number} slot
   * @returns {Promise<unknown>}
   */
  async place(spot, slot) {
    const { instance_id } = spot.card;
    if (spot.zone === "board") {
      return slot !== spot.slot && this.act("MOVE", { instance_id, target_board_slot: slot });
    }
    if (spot.zone === "shop" && !(await this.buy(spot))) return;
    // A purchase that made a triple has left the hand already.
    const held = this.find(instance_id);
    return held?.zone === "hand" && this.play(held, this.#freeSlotNear(slot));
  }

  usePower() {
    const { hero, board } = this.#player();
    const { needs_target, text } = HEROES[hero.card_id];
    /** @param {string} [target_id] */
    const fire = (target_id) => this.act("HERO_POWER", { target_id });
    if (!needs_target || hero.hero_power_used) return fire();
    if (board.length === 0) return toast("This power needs a minion on your board.", "bad");
    const targets = board.map((card) => card.instance_id);
    return this.#aim({ prompt: `Choose a minion. ${text}`, targets, fire });
  }

  toggleReady() {
    return this.act("READY", { ready: !this.#player().flags.ready });
  }

  /** @param {number} wanted */
  #freeSlotNear(wanted) {
    const taken = this.#player().board.map((card) => card.slot);
    return [...Array(BOARD_SLOTS).keys()]
      .filter((slot) => !taken.includes(slot))
      .sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))
      .at(0);
  }
}
