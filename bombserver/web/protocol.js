/** Bomb's packets, and the few rules that the page needs in order to draw them. */

/** @typedef {"X" | "L" | "R"} Where */
/** @typedef {{ name: string, colour: string, score: number }} Standing */
/**
 * @typedef {{ kind: "hello", bombs: number }
 *   | { kind: "name", name: string, colour: string }
 *   | { kind: "status", bomb: number, where: Where }
 *   | { kind: "board", standings: Standing[] }} Packet
 */
/** @typedef {(typeof PASSES)[number]} Pass */

export const FUSE_MS = 6000;
export const MOST_BOMBS = 16;

export const PASSES = /** @type {const} */ ([
  { code: "L3", seats: 3, side: "left", keys: ["a"] },
  { code: "L1", seats: 1, side: "left", keys: ["s", "arrowleft"] },
  { code: "R1", seats: 1, side: "right", keys: ["d", "arrowright"] },
  { code: "R2", seats: 2, side: "right", keys: ["f"] },
]);

/**
 * What a pass would earn. Only a guide: the server's clock decides.
 *
 * @param {number} heldMs
 */
export function worth(heldMs) {
  return heldMs < 4000 ? 4100 - heldMs : 0;
}

/**
 * @param {string} text
 * @returns {Packet}
 */
export function parse(text) {
  const [kind, ...lines] = text.trimEnd().split("\n");
  switch (kind) {
    case "hello":
      return { kind, bombs: Number(lines[0]) };
    case "name":
      return { kind, name: lines[0], colour: lines[1] };
    case "status": {
      const [bomb, where] = lines[0].split(" ");
      return { kind, bomb: Number(bomb), where: /** @type {Where} */ (where) };
    }
    case "board": {
      const standings = Array.from({ length: lines.length / 3 }, (_, place) => {
        const [name, colour, score] = lines.slice(3 * place, 3 * place + 3);
        return { name, colour, score: Number(score) };
      });
      return { kind, standings };
    }
    default:
      throw new Error(`Unknown packet: ${kind}`);
  }
}
