/** What a player knows, and the pad of numbers that they guess from. */

/** @import { Card, Game } from "./protocol.js" */

import { h } from "../shared/dom.js";
import { colourOf, DECK_SIZE, nameOfCard, numberOf } from "./protocol.js";

/**
 * Every card whose value this viewer can see, by id. A replay shows them all along, in hindsight.
 *
 * @param {Game} game
 */
export function secretsOf({ board, your_index: me }) {
  /** @type {Map<string, number>} */
  const known = new Map();
  for (const [value, hidden, id] of board.hands.flat()) if (!hidden) known.set(id, value);
  for (const [place, value] of (board.your_hand ?? []).entries()) {
    known.set(board.hands[Number(me) - 1][place][2], value);
  }
  const drawn = board.your_attacker_card_from_deck ?? null;
  if (drawn !== null && board.attacker_card?.[0] === 1) known.set(board.attacker_card[1][2], drawn);
  return known;
}

/**
 * The twelve values of a card's colour. Those that cannot be right are faded but still work:
 * naming one of your own cards is a fair bluff.
 *
 * @param {Game} game
 * @param {Card} card
 * @param {(value: number) => void} guess
 */
export function guessPad(game, [colour, , id], guess) {
  const ruledOut = new Set([...secretsOf(game).values(), ...(game.misses[id] ?? [])]);
  const values = Array.from({ length: DECK_SIZE / 2 }, (_, number) => 2 * number + colour);
  const keys = values.map((value) =>
    h(
      "button",
      {
        class: `mini ${colourOf(value)}`,
        "aria-label": nameOfCard(value) + (ruledOut.has(value) ? ", ruled out" : ""),
        "data-ruled-out": ruledOut.has(value),
        onclick: () => guess(value),
      },
      numberOf(value),
    ),
  );
  return h("div", { class: "pad", role: "group", "aria-label": "Your guess" }, keys);
}
