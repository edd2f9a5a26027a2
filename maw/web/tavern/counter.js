/** The strip between shop and board: what the chosen minion does, and what can be done with it. */

/** @import { Player } from "../protocol.js" */
/** @import { Aim, Moves, Spot } from "./moves.js" */

import { h, icon, set } from "../../shared/dom.js";
import { details, explain } from "../minion.js";
import { button, coin, mark } from "../parts.js";
import { BOARD_SLOTS, SELL_PRICE } from "../protocol.js";

/**
 * @param {Spot} spot
 * @param {Player} player
 * @param {Moves} moves
 */
export function offerMoves({ card, zone, slot }, player, moves) {
  /**
   * The buttons outlive a redraw, so they look the minion up again when pressed.
   *
   * @param {string} style
   * @param {(spot: Spot) => unknown} move
   * @param {...(string | Node)} content
   */
  const moveButton = (style, move, ...content) => {
    const press = () => {
      const spot = moves.find(card.instance_id);
      if (spot) move(spot);
    };
    return button(style, press, ...content);
  };
  /**
   * @param {string} label
   * @param {Node} picture
   * @param {(spot: Spot) => unknown} move
   */
  const small = (label, picture, move, props = {}) => {
    const element = moveButton("small", move, picture);
    set(element, { "aria-label": label, title: label, ...props });
    return element;
  };
  const sell = () => moveButton("", (spot) => moves.sell(spot), "Sell", coin(`+${SELL_PRICE}`));
  const buttons = {
    shop: () => [
      small(card.frozen ? "Thaw this one" : "Freeze this one", mark("freeze"), (spot) =>
        moves.act("FREEZE", { shop_slot: spot.slot }),
      ),
      moveButton("primary", (spot) => moves.buy(spot), "Buy", coin(player.minion_cost)),
    ],
    hand: () => [sell(), moveButton("primary", (spot) => moves.play(spot), "Play")],
    board: () => [
      small("Move left", icon("left"), (spot) => moves.shift(spot, -1), { disabled: slot === 0 }),
      small("Move right", icon("right"), (spot) => moves.shift(spot, 1), {
        disabled: slot === BOARD_SLOTS - 1,
      }),
      sell(),
    ],
  };
  const more = small("More about it", icon("help"), (spot) => explain(spot.card));
  const row = { class: "moves", "data-for": card.instance_id };
  return [details(card), h("div", row, more, buttons[zone]())];
}

/**
 * @param {Aim} aim
 * @param {() => void} cancel
 */
export function askForTarget(aim, cancel) {
  const prompt = h("p", { class: "hint urgent" }, aim.prompt);
  return [prompt, h("div", { class: "moves" }, button("", cancel, "Cancel"))];
}

/**
 * What to do next, for when no minion is chosen.
 *
 * @param {Player} player
 */
export function hint(player) {
  return h("p", { class: "hint" }, advice(player));
}

/** @param {Player} player */
function advice({ flags, hand, board, shop, gold, minion_cost }) {
  const full = board.length === BOARD_SLOTS;
  if (flags.ready) return "Waiting for the others. You can still make changes.";
  if (hand.length && full) return "Your board is full. Drag a minion to the shop to sell it.";
  if (hand.length) return "Only your board fights. Drag a minion there, or tap it twice.";
  if (gold >= minion_cost && shop.some(Boolean)) {
    return `Minions cost ${minion_cost} gold. Drag one to your board, or tap it twice to buy it.`;
  }
  return "Your minions attack from left to right. Put them in order, then press Ready.";
}
