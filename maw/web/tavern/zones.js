/** The shop, the board and the hand, with each minion gliding to where the server says it is. */

/** @import { Card, Player } from "../protocol.js" */
/** @import { Spot } from "./moves.js" */

import { fill, h, set } from "../../shared/dom.js";
import { glide } from "../../shared/motion.js";
import { arrive, depart } from "../effects.js";
import { Piece } from "../minion.js";
import { BOARD_SLOTS, HAND_SIZE } from "../protocol.js";
import { letGo } from "./drag.js";
import { spotsOf } from "./moves.js";

const MOVE_MS = 260;

export class Zones {
  shop = zone("shop", "Shop");
  board = zone("board", "Your board");
  hand = zone("hand", "Your hand");
  /** @type {Map<string, Piece>} */
  pieces = new Map();

  constructor() {
    for (let slot = 0; slot < BOARD_SLOTS; slot++) {
      this.board.append(h("div", { class: "slot", "data-drop": slot }));
    }
    for (let slot = 0; slot < HAND_SIZE; slot++) this.hand.append(h("div", { class: "slot" }));
  }

  /**
   * @param {Player} player
   * @param {Element} root holds all three zones
   */
  update(player, root) {
    glide(root, () => this.#arrange(player), MOVE_MS);
  }

  /** @param {Player} player */
  #arrange(player) {
    const focused = document.activeElement;
    const spots = spotsOf(player);
    if (this.shop.children.length !== player.shop.length) {
      const slots = player.shop.map(() => h("div", { class: "slot" }));
      fill(this.shop, slots);
    }
    const cards = spots.map(({ card }) => card);
    const leaving = [...this.pieces.values()]
      .filter((piece) => !cards.some((card) => card.instance_id === piece.card.instance_id))
      .map((piece) => ({
        piece,
        box: piece.face.getBoundingClientRect(),
        heir: this.#heir(piece, player),
      }));
    for (const { piece } of leaving) {
      piece.element.remove();
      this.pieces.delete(piece.card.instance_id);
    }
    for (const spot of spots) this.#put(spot, player);
    for (const { piece, box, heir } of leaving) {
      depart(piece.element, box, this.pieces.get(heir?.instance_id ?? "")?.face, 2 * MOVE_MS);
    }
    // Moving an element drops its focus.
    if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus();
  }

  /**
   * What a vanished minion has become part of: a new golden one, or one that consumed it.
   *
   * @param {Piece} piece
   * @param {Player} player
   */
  #heir({ card, element }, { board, hand }) {
    /** @param {Card} now */
    const before = (now) => this.pieces.get(now.instance_id)?.card;
    const golden = [...board, ...hand].find(
      (now) => now.is_golden && now.card_id === card.card_id && !before(now),
    );
    if (golden || !this.shop.contains(element)) return golden;
    return board.find((now) => now.health >= (before(now)?.health ?? Infinity) + card.health);
  }

  /**
   * @param {Spot} spot
   * @param {Player} player
   */
  #put({ card, zone, slot }, player) {
    const piece = this.pieces.get(card.instance_id) ?? new Piece(card);
    const { element } = piece;
    this.pieces.set(card.instance_id, piece);
    piece.update(card);
    if (!element.parentNode) arrive(element, MOVE_MS + 50 * slot);
    if (element.classList.contains("dropped")) letGo(element);
    const place = this[zone].children[slot];
    if (element.parentNode !== place) place.append(element);
    const copies = [...player.board, ...player.hand].filter(
      (own) => zone === "shop" && own.card_id === card.card_id && !own.is_golden,
    );
    set(element, { "data-copies": [null, "Pair", "Triple!"][copies.length] });
  }
}

/**
 * @param {Spot["zone"]} name
 * @param {string} label
 */
function zone(name, label) {
  const look = name === "shop" ? "shop cards" : name;
  return h("div", { class: look, role: "group", "aria-label": label, "data-drop": name });
}
