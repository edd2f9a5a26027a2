/** The page's addresses. It is served at the game's root alone, so the query says where we are. */

/** @import { Seat } from "./seats.js" */

/** @param {Record<string, string>} query */
export function address(query) {
  return `?${new URLSearchParams(query)}`;
}

/**
 * Where a seat's tab is. A room's address is its invitation too; a match's lets others watch.
 *
 * @param {Seat} seat
 */
export function seatAddress({ way, match }) {
  return address(way.room ? { room: way.room } : { match });
}
