/** Making rooms and taking seats in them. */

/** @import { Room } from "./protocol.js" */

import { Refusal } from "../shared/api.js";
import { browserStore } from "../shared/storage.js";
import { pageOf, post } from "./protocol.js";

export const LONGEST_NAME = 24;

/** The name last given to any of the hall's games, cut to what Algo allows. */
export function savedName() {
  return [...browserStore.get("name", "")].slice(0, LONGEST_NAME).join("").trim();
}

/**
 * @param {string} id
 * @param {string} name may be blank
 */
export async function takeSeat(id, name, computers = 0) {
  await post(`/${id}/register`, name.trim() ? { name: name.trim() } : {});
  browserStore.set("name", name.trim());
  for (let seated = 0; seated < computers; seated++) await post(`/${id}/bot`);
}

/**
 * @param {number} players
 * @param {number | null} seconds for a move
 * @returns {Promise<string>} the room's id
 */
export async function createRoom(players, seconds) {
  const room = await post("", { num_players: players, ...(seconds && { turn_seconds: seconds }) });
  return room.roomid;
}

/**
 * Sits down in the rematch, and sets it up like the last game if nobody else has.
 *
 * @param {string} id
 * @param {Room} room
 */
export async function playAgain(id, room) {
  const offer = room.rematch ? null : await createRoom(room.num_players, room.turn_seconds);
  const next = room.rematch ?? (await post(`/${id}/rematch`, { roomid: offer })).roomid;
  const computers = next === offer ? room.computers.filter(Boolean).length : 0;
  try {
    await takeSeat(next, room.names[Number(room.your_index) - 1] ?? savedName(), computers);
  } catch (error) {
    // Seated there already, or too late for a seat: the room's own page shows which.
    if (!(error instanceof Refusal && error.status === 400)) throw error;
  }
  location.assign(pageOf(next));
}
