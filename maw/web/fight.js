/** Reads a combat log into beats: the moments that a viewer sees. It knows no rules. */

/** @import { Fight, Happening, Placed, Who } from "./protocol.js" */

/** @typedef {Record<string, Placed[]>} Boards by player, each in slot order */

/**
 * @typedef {object} Beat
 * @property {keyof typeof BEAT_MS} kind
 * @property {Happening[]} happenings
 * @property {Boards} boards as they are afterwards
 */

export const BEAT_MS = { attack: 640, death: 260, trigger: 320, summon: 280, buff: 280, note: 200 };

/** @type {Partial<Record<Happening["kind"], Beat["kind"]>>} */
const BEAT_OF = {
  attack_start: "attack",
  divine_shield_pop: "attack",
  damage_resolve: "attack",
  minion_died: "death",
  deathrattle_trigger: "trigger",
  summon: "summon",
  reborn_spawn: "summon",
  minion_moved: "summon",
  stat_change: "buff",
  log: "note",
};

/** @param {Fight} fight */
export function readBeats(fight) {
  /** @type {Beat[]} */
  const beats = [];
  let { boards } = fight.start;
  for (const { payload } of fight.events) {
    const kind = BEAT_OF[payload.kind];
    if (!kind) continue;
    boards = after(boards, payload);
    const last = beats.at(-1);
    if (last?.kind === kind && payload.kind !== "attack_start") {
      last.happenings.push(payload);
      last.boards = boards;
    } else beats.push({ kind, happenings: [payload], boards });
  }
  return beats;
}

/**
 * @param {Fight} fight
 * @returns {{ winner: string | null, loser: string | undefined, damage: number }}
 */
export function outcome({ start, events, result }) {
  const end = events.at(-1)?.payload;
  const winner = end?.kind === "combat_end" ? end.winner : null;
  const loser = winner ? start.pairing.find((id) => id !== winner) : undefined;
  return { winner, loser, damage: result.damage[loser ?? ""] ?? 0 };
}

/**
 * @param {Boards} boards
 * @param {Happening} event
 * @returns {Boards}
 */
function after(boards, event) {
  switch (event.kind) {
    case "damage_resolve":
      return event.entries.reduce(
        (hit, entry) => change(hit, entry, (card) => [{ ...card, health: entry.new_health }]),
        boards,
      );
    case "divine_shield_pop":
      return change(boards, event, (card) => [
        { ...card, keywords: card.keywords.filter((word) => word !== "Divine Shield") },
      ]);
    case "minion_died":
      return change(boards, event, () => []);
    case "minion_moved":
      return change(boards, event, (card) => [{ ...card, slot: event.to }]);
    case "stat_change":
      return change(boards, event, (card) => [{ ...card, ...event }]);
    case "summon":
    case "reborn_spawn":
      return withBoard(boards, event, [...boards[event.player_id], event]);
    default:
      return boards;
  }
}

/**
 * @param {Boards} boards
 * @param {Who} who
 * @param {(card: Placed) => Placed[]} becomes
 */
function change(boards, who, becomes) {
  const board = boards[who.player_id];
  const changed = board.flatMap((card) =>
    card.instance_id === who.instance_id ? becomes(card) : card,
  );
  return withBoard(boards, who, changed);
}

/**
 * @param {Boards} boards
 * @param {Who} who
 * @param {Placed[]} board
 */
function withBoard(boards, who, board) {
  return { ...boards, [who.player_id]: board.toSorted((left, right) => left.slot - right.slot) };
}
