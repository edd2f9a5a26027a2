/** Draws a board: the hands, the deck and the drawn card. It serves both play and replay. */

/** @import { Board, Card, Room } from "./protocol.js" */

import { byId, fill, h, icon, set } from "../shared/dom.js";
import { drawCard } from "./cards.js";
import { DECK_SIZE, nameOf, numberOf } from "./protocol.js";

/**
 * @typedef {object} View
 * @property {Room} room
 * @property {Board} board
 * @property {Map<string, number>} secrets the face-down cards that this viewer knows, by id
 * @property {Room["misses"]} misses
 * @property {string | null} [picked] the id of the card that is being guessed
 * @property {(player: number, place: number, id: string) => (() => void) | undefined} [picker]
 *   what a click on a face-down card does, if anything
 */

/** @param {View} view */
export function drawTable(view) {
  const { room, board } = view;
  const me = room.your_index;
  // The others sit in the order in which they play after you.
  const players = board.hands.map((_, seat) => ((seat + (me ?? 0)) % room.num_players) + 1);
  const seats = players.map((player) => drawSeat(view, player));
  fill(byId("mine"), me !== null && seats.pop());
  fill(byId("rivals"), seats);
  set(byId("rivals"), { "data-seats": seats.length });
  drawPiles(view);
}

/**
 * @param {Room} room
 * @param {number} player
 */
export function nameplate(room, player) {
  const computer = room.computers[player - 1];
  return h(
    "div",
    { class: "nameplate" },
    icon(computer ? "bot" : "person"),
    h("b", { class: "name" }, nameOf(room, player)),
    player === room.your_index && h("span", { class: "chip" }, "you"),
    computer && room.names[player - 1] && h("span", { class: "chip" }, "computer"),
    !computer && !room.connected[player - 1] && h("span", { class: "chip" }, "away"),
  );
}

/**
 * @param {View} view
 * @param {number} player
 */
function drawSeat({ room, board, secrets, misses, picked, picker }, player) {
  const hand = board.hands[player - 1];
  const active = board.current_turn === player;
  const staked = active && board.attacker_card?.[0] === 2 ? board.attacker_card[1] : null;
  const out = hand.every(([, hidden]) => !hidden);

  const slots = hand.map((card, index) => {
    const [, hidden, id] = card;
    const place = index + 1;
    const pick = hidden ? picker?.(player, place, id) : undefined;
    const label = place === staked ? `Card ${place}, at stake` : `Card ${place}`;
    const element = drawCard(card, { label, secret: secrets.get(id), pick });
    set(element, { "data-attacker": place === staked, "aria-pressed": pick && id === picked });
    const wrong = hidden && misses[id]?.map(numberOf).join(" ");
    return h("li", {}, element, wrong && h("small", {}, `not ${wrong}`));
  });

  const plate = nameplate(room, player);
  if (out) plate.append(h("span", { class: "chip" }, "out"));
  if (board.winner === player) plate.append(h("span", { class: "chip" }, icon("crown"), "winner"));
  return h(
    "div",
    {
      class: "seat",
      role: "group",
      "aria-label": player === room.your_index ? "Your hand" : `${nameOf(room, player)}’s hand`,
      "data-active": active,
      "data-out": out,
      "--cards": hand.length,
    },
    plate,
    h("ol", { class: "hand" }, slots),
  );
}

/** @param {View} view */
function drawPiles({ board, secrets }) {
  if (board.winner) {
    fill(byId("piles"), h("div", { class: "medal" }, icon("crown")));
    return;
  }
  const drawn = board.attacker_card?.[0] === 1 ? board.attacker_card[1] : null;
  const left = DECK_SIZE - board.hands.flat().length - (drawn ? 1 : 0);

  /**
   * @param {Card | null} card
   * @param {string} label
   * @param {string} caption
   * @param {number} [secret]
   */
  function pile(card, label, caption, secret) {
    const top = card ? drawCard(card, { label, secret }) : h("div", { class: "card gap" });
    set(top, { "data-attacker": card !== null && card === drawn });
    return h("div", { class: "pile" }, top, h("small", {}, caption));
  }
  const deck = pile(board.deck_top, "Top of the deck", board.deck_top ? `${left} left` : "empty");
  set(deck, { "data-stack": board.deck_top !== null && left > 1 });
  fill(byId("piles"), deck, drawn && pile(drawn, "Drawn card", "drawn", secrets.get(drawn[2])));
}
