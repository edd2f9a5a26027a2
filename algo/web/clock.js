/** Counts down the time left for a move. */

/** @import { Room } from "./protocol.js" */

import { byId, fill, icon, set } from "../shared/dom.js";
import { announce } from "../shared/toast.js";

const URGENT_SECONDS = 10;
let timer = 0;

/**
 * @param {Room} room
 * @param {number} arrived when `room` came, on `performance.now()`
 */
export function showClock(room, arrived) {
  clearTimeout(timer);
  const clock = byId("clock");
  clock.hidden = room.seconds_left === null;
  if (room.seconds_left === null) return;
  const gone = room.clock_running ? (performance.now() - arrived) / 1000 : 0;
  const left = Math.max(room.seconds_left - gone, 0);
  const seconds = Math.ceil(left);
  fill(clock, icon("clock"), `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`);
  set(clock, { "data-urgent": seconds <= URGENT_SECONDS });
  if (seconds === URGENT_SECONDS && room.board?.current_turn === room.your_index) {
    announce(`${seconds} seconds left.`);
  }
  if (room.clock_running && left) {
    timer = setTimeout(() => showClock(room, arrived), (left % 1) * 1000 + 20);
  }
}
