/** The server's messages, as far as this page reads them. docs/maw-protocol.md has them in full. */

/**
 * A minion, wherever it is.
 *
 * @typedef {object} Card
 * @property {string} instance_id
 * @property {string} card_id
 * @property {number} attack
 * @property {number} health
 * @property {string[]} keywords
 * @property {boolean} [is_golden]
 * @property {string[]} [auras]
 * @property {boolean} [frozen] in the shop
 */

/** @typedef {Card & { slot: number }} Placed */

/**
 * @typedef {object} Player
 * @property {string} player_id
 * @property {string} name
 * @property {{ card_id: string, health: number, armor: number, hero_power_used: boolean }} hero
 * @property {boolean} hero_chosen
 * @property {boolean} is_bot
 * @property {boolean} is_dead
 * @property {boolean} connected
 * @property {number | null} place
 * @property {number} health
 * @property {number} armor
 * @property {number} gold
 * @property {number} max_gold
 * @property {number} tavern_tier
 * @property {number | null} upgrade_cost
 * @property {number} refresh_cost
 * @property {number} minion_cost
 * @property {number} timer_ms
 * @property {{ shop_frozen: boolean, ready: boolean }} flags
 * @property {(Placed | null)[]} shop
 * @property {Card[]} hand
 * @property {Placed[]} board
 * @property {string | null} next_opponent
 * @property {string | null} offer_id
 * @property {{ bonuses: Record<string, { attack: number, health: number }> }} lasting
 */

/**
 * @typedef {object} State
 * @property {"FULL_GAME_STATE"} type
 * @property {string} match_id
 * @property {string | null} you null for a spectator
 * @property {"lobby" | "hero_select" | "recruit" | "combat_calc" | "log_replay" | "game_over"} phase
 * @property {number} turn
 * @property {Player[]} players
 */

/**
 * @typedef {{ player_id: string } & (
 *   | { op: "gold" | "hero_health" | "armor" | "timer_tick", value: number }
 *   | { op: "freeze_state", value: boolean }
 *   | { op: "shop_update", slots: (Card & { index: number })[] }
 *   | { op: "hand_add", card: Card }
 *   | { op: "hand_remove", instance_id: string }
 *   | ({ op: "board_insert" | "board_update" | "board_remove" } & Placed)
 *   | { op: "player_update", fields: Partial<Player> }
 *   | { op: "phase", value: State["phase"] }
 *   | { op: "log", level: string, message: string }
 * )} Change
 */

/** @typedef {{ player_id: string, slot: number, instance_id: string }} Who */

/**
 * @typedef {{ kind: "attack_start", attacker: Who, defender: Who }
 *   | { kind: "damage_resolve", entries: (Who & { amount: number, new_health: number })[] }
 *   | ({ kind: "divine_shield_pop" | "minion_died" } & Who)
 *   | ({ kind: "deathrattle_trigger", log: string } & Who)
 *   | ({ kind: "summon" | "reborn_spawn" | "stat_change" } & Who & Card)
 *   | ({ kind: "minion_moved", to: number } & Who)
 *   | { kind: "log", name: string }
 *   | { kind: "combat_end", winner: string | null, damage_to_hero: number }
 *   | { kind: "set_attacker" | "set_target" }
 * } Happening
 */

/**
 * @typedef {object} CombatStart
 * @property {"combat_start"} type
 * @property {number} turn
 * @property {[string, string]} pairing
 * @property {string | null} ghost
 * @property {Record<string, Placed[]>} boards
 */

/** @typedef {{ type: "combat_event", payload: Happening }} CombatEvent */
/** @typedef {{ type: "combat_result", damage: Record<string, number> }} CombatResult */
/** @typedef {{ start: CombatStart, events: CombatEvent[], result: CombatResult }} Fight */

/**
 * @typedef {object} Leaderboard
 * @property {"leaderboard_update"} type
 * @property {{ player_id: string, health: number, delta_health: number, is_dead: boolean,
 *   tavern_level: number }[]} players
 */

/**
 * @typedef {object} GameOver
 * @property {"game_over"} type
 * @property {number | null} place
 * @property {string | null} winner null while the match goes on
 * @property {{ player_id: string, name: string, hero: string, place: number | null,
 *   health: number }[]} standings
 */

/**
 * @typedef {object} Replay
 * @property {{ turn: number, fights: Fight[], leaderboard: Leaderboard }[]} rounds
 * @property {GameOver} game_over
 */

/**
 * @typedef {{ type: "discover_offer", request_id: string,
 *       options: Omit<Card, "instance_id">[] }
 *   | { type: "choose_one_offer", request_id: string, source: string,
 *       options: { option: string, text: string }[] }
 * } Offer
 */

/**
 * @typedef {object} Waiting
 * @property {"server_message"} type
 * @property {{ player_id: string, name: string, is_bot: boolean, connected: boolean }[]} seated
 * @property {number} add_bot_in_ms
 */

/** @typedef {{ type: "error", code: string, message: string, request_id: string | null,
 *   retryable: boolean }} Refused */
/** @typedef {{ type: "welcome", token: string, player_id: string, match_id: string, room: string | null }} Welcome */

/**
 * @typedef {State | Welcome | Waiting | Offer | Refused | Leaderboard | GameOver
 *   | CombatStart | CombatEvent | CombatResult
 *   | { type: "state_delta", events: Change[], request_id: string | null }
 *   | { type: "session_closed", reason: string }
 * } Message
 */

/**
 * Sends an action, and says in the end whether it was applied.
 *
 * @typedef {(action: string, payload?: Record<string, unknown>) => Promise<boolean>} Act
 */

export const SEATS = ["p1", "p2", "p3", "p4"];
export const BOARD_SLOTS = 7;
export const HAND_SIZE = 10;
export const TOP_TIER = 4;
export const SELL_PRICE = 1;
