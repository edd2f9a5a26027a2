/** Finding the next minion in the direction of an arrow key. */

/** @import { Spot } from "./moves.js" */

/** @type {Record<string, [across: number, down: number] | undefined>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/**
 * @param {Spot[]} spots row by row, each from the left
 * @param {Spot | undefined} from
 * @param {[across: number, down: number]} direction
 * @returns {Spot | undefined}
 */
export function neighbour(spots, from, [across, down]) {
  const rows = [...Map.groupBy(spots, (spot) => spot.zone).values()];
  /** @param {Spot} spot */
  const isHere = (spot) => spot.card === from?.card;
  const line = rows.findIndex((row) => row.some(isHere));
  if (line < 0) return spots[0];
  const row = rows[line + down] ?? rows[line];
  const column = rows[line].findIndex(isHere) + across;
  return row[Math.max(0, Math.min(column, row.length - 1))];
}
