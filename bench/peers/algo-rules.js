// Algo's rules over a plain object. Each move says whether it was legal. Players count from 1.

import { randomUUID } from "node:crypto";

const HAND_SIZES = { 2: 4, 3: 3, 4: 2 };

const byValue = (a, b) => a.value - b.value;
const isIn = (hand) => hand.some((card) => card.hidden);
const shown = ({ value, hidden, id }) => [hidden ? value % 2 : value, hidden, id];

export function deal(players, shuffle) {
  const cards = Array.from({ length: 24 }, (_, value) => ({
    value,
    hidden: true,
    id: randomUUID().replaceAll("-", ""),
  }));
  const deck = shuffle(cards);
  const hands = Array.from({ length: players }, () =>
    deck.splice(0, HAND_SIZES[players]).sort(byValue),
  );
  return { deck, hands, turn: 1, drawn: deck.pop(), chosen: null, canStay: false, winner: null };
}

export function attack(game, player, place, guess) {
  const target = game.hands[player - 1]?.[place - 1];
  const attacker = game.drawn ?? game.hands[game.turn - 1][game.chosen - 1];
  const isValue = Number.isInteger(guess) && guess >= 0 && guess < 24;
  if (!target?.hidden || player === game.turn || !attacker || !isValue) return false;
  game.canStay = guess === target.value;
  if (game.canStay) {
    target.hidden = false;
  } else {
    attacker.hidden = false;
    endTurn(game);
  }
  if (game.hands.filter(isIn).length === 1) game.winner = game.hands.findIndex(isIn) + 1;
  return true;
}

export function stay(game) {
  if (!game.canStay) return false;
  endTurn(game);
  return true;
}

export function choose(game, place) {
  if (game.drawn || game.chosen || !game.hands[game.turn - 1][place - 1]?.hidden) return false;
  game.chosen = place;
  return true;
}

function nextTurn({ hands, turn }) {
  do turn = (turn % hands.length) + 1;
  while (!isIn(hands[turn - 1]));
  return turn;
}

function endTurn(game) {
  const hand = game.hands[game.turn - 1];
  if (game.drawn) hand.push(game.drawn);
  hand.sort(byValue);
  game.turn = nextTurn(game);
  game.drawn = game.deck.pop() ?? null;
  game.chosen = null;
  game.canStay = false;
}

/** The board as Gamehall shows it to `viewer`, or to a spectator for null. */
export function board(game, viewer) {
  const view = {
    can_stay: game.canStay,
    current_turn: game.turn,
    num_players: game.hands.length,
    next_turn: game.winner ? null : nextTurn(game),
    winner: game.winner,
    hands: game.hands.map((hand) => hand.map(shown)),
    deck_top: game.deck.length ? shown(game.deck.at(-1)) : null,
    attacker_card: game.drawn ? [1, shown(game.drawn)] : game.chosen && [2, game.chosen],
  };
  if (viewer !== null) {
    view.your_player_index = viewer;
    view.your_hand = game.hands[viewer - 1].map((card) => card.value);
    view.your_attacker_card_from_deck = viewer === game.turn ? (game.drawn?.value ?? null) : null;
  }
  return view;
}
