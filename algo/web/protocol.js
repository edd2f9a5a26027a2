/** Algo's API as the page uses it. Players and places in a hand count from 1. */

import { Refusal, request } from "../shared/api.js";
import { toast } from "../shared/toast.js";

/** @typedef {[value: number, hidden: boolean, id: string]} Card a hidden one's value is its colour */

/**
 * @typedef {object} Board
 * @property {Card[][]} hands
 * @property {Card | null} deck_top
 * @property {[1, Card] | [2, number] | null} attacker_card drawn, or a place in the hand
 * @property {number} current_turn
 * @property {boolean} can_stay
 * @property {number | null} winner
 * @property {number[]} [your_hand]
 * @property {number | null} [your_attacker_card_from_deck]
 */

/**
 * @typedef {object} Room
 * @property {Board} [board] once the game has started
 * @property {number} num_players
 * @property {number | null} your_index
 * @property {(string | null)[]} names
 * @property {boolean[]} computers
 * @property {boolean[]} connected
 * @property {number | null} turn_seconds
 * @property {number | null} seconds_left
 * @property {boolean} clock_running
 * @property {boolean} covering time ran out, and the computer is finishing the turn
 * @property {number | null} replaceable
 * @property {Record<string, number[]>} misses wrong guesses, by card id
 * @property {number} history_length
 * @property {string | null} rematch
 */

/** @typedef {Room & { board: Board }} Game */

/**
 * @typedef {object} Attack
 * @property {Board} board
 * @property {number} target_player
 * @property {number} target_hand_index
 * @property {number} guess
 * @property {boolean} result
 */

/**
 * The events that the page acts on. It passes over the others, as `room` says all that they do.
 *
 * @typedef {["room", Room] | ["game_started", Board] | ["attacked", Attack] | ["stayed", Board]
 *   | ["attacker_card_chosen", number]} Event
 */

export const DECK_SIZE = 24;
const RETRY_DELAYS_MS = [500, 1500];

/** @param {number} value */
export const numberOf = (value) => Math.floor(value / 2);

/** @param {number} value */
export const colourOf = (value) => (value % 2 ? "white" : "black");

/** @param {number} value */
export const nameOfCard = (value) => `${colourOf(value)} ${numberOf(value)}`;

/** @param {string} id */
export const pageOf = (id) => `room/${id}/`;

/**
 * @param {Room} room
 * @param {number} player
 */
export function nameOf(room, player) {
  const unnamed = room.computers[player - 1] ? "Computer" : "Player";
  return room.names[player - 1] ?? `${unnamed} ${player}`;
}

/**
 * Posts under `api/v1/room`. If the answer is lost it asks again, with a key that makes that safe.
 *
 * @param {string} path
 * @param {object} [body]
 */
export async function post(path, body) {
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  const attempt = () => request("POST", `api/v1/room${path}`, body, headers);
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Refusal && [0, 503].includes(error.status))) throw error;
      await new Promise((resolve) => setTimeout(resolve, delay));
    }
  }
  return attempt();
}

let acting = false;

/**
 * Does what the player asked for, and shows any refusal. A second click meanwhile does nothing.
 *
 * @param {() => Promise<unknown>} action
 */
export async function act(action) {
  if (acting) return;
  acting = true;
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message, "bad");
  } finally {
    acting = false;
  }
}
