// Bomb's rules over plain objects, for both Node peers.
// A table is {seats: [{id, position, score}], bombs: [{holder, since}]}.

export const BOMBS = 3;
export const FUSE_MS = 6000;
const STEPS = { L3: -3, L1: -1, R1: 1, R2: 2 };
const COLOURS = ["#E6194B", "#3CB44B", "#4363D8", "#F58231", "#911EB4", "#42D4F4"];

export const seatOf = (table, id) => table.seats.findIndex((seat) => seat.id === id);

export function identity(arrival) {
  return { name: `Player${arrival + 1}`, colour: COLOURS[arrival % COLOURS.length] };
}

/** What the player in `seat` sees of a bomb: X, L or R. */
export function side(table, index, seat) {
  const holder = seatOf(table, table.bombs[index].holder);
  return holder === seat ? "X" : holder < seat ? "L" : "R";
}

export function mayPass(table, id, index, action) {
  return Object.hasOwn(STEPS, action) && table.bombs[index]?.holder === id;
}

export function pass(table, index, action, now) {
  const { holder, since } = table.bombs[index];
  const passer = table.seats[seatOf(table, holder)];
  const heldMs = now - since;
  if (moveOn(table, index, STEPS[action], now) && heldMs < 4000) {
    passer.score = Math.min(passer.score + 4100 - heldMs, 2 ** 32 - 1);
  }
}

export function explode(table, index, now) {
  const holder = table.seats[seatOf(table, table.bombs[index].holder)];
  holder.score = Math.max(holder.score - 6000, 0);
  moveOn(table, index, STEPS.R1, now);
}

/** Says whether the bomb changed hands. */
export function moveOn(table, index, steps, now) {
  const bomb = table.bombs[index];
  const count = table.seats.length;
  const receiver = table.seats[(seatOf(table, bomb.holder) + steps + 3 * count) % count].id;
  if (receiver === bomb.holder) return false;
  bomb.holder = receiver;
  bomb.since = now;
  return true;
}
