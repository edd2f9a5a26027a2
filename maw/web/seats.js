/**
 * The seats that this browser holds, and which tab holds each.
 *
 * A tab that takes a seat writes a fresh claim on it. A tab whose claim is no longer the latest
 * has lost the seat, even if it slept through the server telling it so.
 */

import { browserStore, tabStore } from "../shared/storage.js";

const SEATS_KEY = "maw.seats";
const OWN_KEY = "maw.seat";
const MOST_SEATS = 8;

/**
 * What JOIN was asked for: nothing (the public queue), a room, or computer players.
 *
 * @typedef {{ room?: string, bots?: number }} Way
 */

/**
 * @typedef {object} Seat
 * @property {string} token
 * @property {string} match
 * @property {Way} way
 * @property {boolean} [started] the lobby is behind it
 * @property {boolean} [over] there is nothing left to play
 * @property {string} [claim]
 */

export function randomCode(length = 6) {
  const letters = "abcdefghjkmnpqrstuvwxyz23456789";
  const bytes = crypto.getRandomValues(new Uint8Array(length));
  return Array.from(bytes, (byte) => letters[byte % letters.length]).join("");
}

/** @returns {Seat[]} newest first */
export function knownSeats() {
  return browserStore.get(SEATS_KEY, []);
}

/** @returns {Seat | null} */
export function ownSeat() {
  return tabStore.get(OWN_KEY, null);
}

/** @param {Seat} seat */
export function claim(seat) {
  seat.claim = randomCode(12);
  remember(seat);
}

/** @param {Seat} seat */
export function remember(seat) {
  tabStore.set(OWN_KEY, seat);
  browserStore.set(SEATS_KEY, [seat, ...allBut(seat)].slice(0, MOST_SEATS));
}

/** @param {Seat} seat */
export function forget(seat) {
  tabStore.set(OWN_KEY, null);
  browserStore.set(SEATS_KEY, allBut(seat));
}

/**
 * Stops this tab from returning by itself, whichever browser has the seat now.
 *
 * @param {Seat} seat
 */
export function release(seat) {
  tabStore.set(OWN_KEY, { ...seat, claim: undefined });
}

/** @param {Seat} seat */
export function takenElsewhere(seat) {
  const latest = knownSeats().find(({ token }) => token === seat.token) ?? seat;
  return !seat.claim || latest.claim !== seat.claim;
}

/** @param {Seat} seat */
function allBut(seat) {
  return knownSeats().filter(({ token }) => token !== seat.token);
}
