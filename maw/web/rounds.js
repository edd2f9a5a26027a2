/** Gathers each round's fights as they arrive, and decides which round is on the screen. */

/** @import { CombatEvent, CombatResult, CombatStart, Fight, Player, State } from "./protocol.js" */

import { Ringside } from "./ringside.js";
import { playerOf } from "./state.js";

/** How much of a player's next turn a fight may take before it is cut short. */
const OVERRUN_MS = 2500;

/** @typedef {{ turn: number, players: Player[], fights: Fight[], ends: number }} Round */

export class Rounds {
  /** @type {Ringside | undefined} the round on show, or the last that was */
  ringside;
  #onShown;
  /** @type {string | null} */
  #you = null;
  /** @type {{ turn: number, players: Player[] } | undefined} so that no result is given away */
  #before;
  /** @type {Omit<Fight, "result"> | undefined} */
  #arriving;
  /** @type {Round | undefined} */
  #latest;

  /** @param {() => void} onShown called when there is nothing more to show */
  constructor(onShown) {
    this.#onShown = onShown;
  }

  /** @param {State} state */
  follow(state) {
    const { turn, phase, players, you } = state;
    this.#you = you;
    if (phase !== "recruit") return;
    const { ringside } = this;
    const isShopping = playerOf(state, you)?.is_dead === false;
    if (turn !== this.#before?.turn && isShopping) {
      setTimeout(() => ringside?.playback.skip(), OVERRUN_MS);
    }
    this.#before = { turn, players: structuredClone(players) };
  }

  /**
   * @param {CombatStart | CombatEvent | CombatResult} message
   * @param {State} state
   * @param {number} allowed how many milliseconds the server will wait
   */
  hear(message, state, allowed) {
    if (message.type === "combat_start") this.#arriving = { start: message, events: [] };
    else if (message.type === "combat_event") this.#arriving?.events.push(message);
    else if (this.#arriving) this.#add({ ...this.#arriving, result: message }, state, allowed);
  }

  /** Shows no more than the outcome of what has come so far. */
  skip() {
    this.#latest = undefined;
    this.ringside?.playback.skip();
  }

  /**
   * @param {Fight} fight
   * @param {State} state
   * @param {number} allowed
   */
  #add(fight, state, allowed) {
    const { turn, pairing, ghost } = fight.start;
    if (this.#latest?.turn !== turn) {
      const players = this.#before?.turn === turn ? this.#before.players : undo(state, fight);
      // With nobody to wait for, the server allows no time, and there is no hurry either.
      const ends = allowed > 0 ? performance.now() + allowed + OVERRUN_MS : Infinity;
      this.#latest = { turn, players, fights: [], ends };
    }
    // After a break, the server sends the same fights again.
    const { fights } = this.#latest;
    if (!fights.some(({ start }) => start.pairing[0] === pairing[0])) fights.push(fight);
    const isYours = pairing.some((id) => id === this.#you && id !== ghost);
    // Bots play faster than anyone can watch. A watcher sees one round out, then the latest.
    if (isYours || !this.ringside?.playing || this.ringside.turn === turn) this.#showLatest();
  }

  #showLatest() {
    if (this.#latest) {
      const { turn, players, fights, ends } = this.#latest;
      if (this.ringside?.turn !== turn) {
        this.ringside?.playback.stop();
        this.ringside = new Ringside(turn, players, this.#you, () => this.#showLatest());
      }
      const allowed = Math.max(ends - performance.now(), OVERRUN_MS);
      for (const fight of fights.slice(this.ringside.count)) this.ringside.add(fight, allowed);
    }
    if (!this.ringside?.playing) this.#onShown();
  }
}

/**
 * The players as they were before a fight, for a page that arrived after it.
 *
 * @param {State} state
 * @param {Fight} fight
 */
function undo({ players }, { result }) {
  return players.map((player) => {
    const damage = result.damage[player.player_id];
    if (!damage) return player;
    return { ...player, health: player.health + damage, is_dead: false, place: null };
  });
}
