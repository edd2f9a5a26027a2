/** A finished match, round by round. */

/** @import { Contender } from "./leaderboard.js" */
/** @import { Replay } from "./protocol.js" */

import { request } from "../shared/api.js";
import { h, icon, set } from "../shared/dom.js";
import { button, linkButton, refill, show } from "./parts.js";
import { Ringside } from "./ringside.js";
import { standings } from "./standings.js";
import { Table } from "./table.js";

/** @param {string} matchId */
export async function showReplay(matchId) {
  new ReplayScreen(await request("GET", `api/matches/${encodeURIComponent(matchId)}`)).open(0);
}

class ReplayScreen {
  #replay;
  #table = new Table();
  #paused = false;
  #round = 0;
  /** @type {Ringside | undefined} */
  #ringside;
  #previous = iconButton("Previous turn", "left", () => this.open(this.#round - 1));
  #next = iconButton("Next turn", "right", () => this.open(this.#round + 1));
  #pause = iconButton("Pause", "pause", () => this.#togglePause());

  /** @param {Replay} replay */
  constructor(replay) {
    this.#replay = replay;
  }

  /** @param {number} index */
  open(index) {
    const { rounds, game_over } = this.#replay;
    const focused = document.activeElement;
    this.#ringside?.playback.stop();
    this.#round = index;
    if (index >= rounds.length) {
      const again =
        rounds.length > 0 && button("", () => this.open(0), icon("first"), "Watch again");
      show(standings(game_over, null, linkButton("primary", "./", icon("play"), "Play"), again));
      return;
    }
    const { turn, fights } = rounds[index];
    const players = this.#playersBefore(index);
    const ringside = new Ringside(turn, players, null, () => this.open(index + 1));
    this.#ringside = ringside;
    ringside.playback.paused = this.#paused;
    ringside.controls.prepend(this.#previous, this.#pause, this.#next);
    for (const fight of fights) ringside.add(fight);
    this.#previous.disabled = index === 0;
    this.#table.title(turn, "Replay", h("span", { class: "muted" }, `of ${rounds.length}`));
    this.#table.leaderboard.update(players, null);
    this.#table.stage(ringside.element);
    show(this.#table.element);
    if (focused instanceof HTMLElement) focused.focus();
  }

  #togglePause() {
    this.#paused = !this.#paused;
    if (this.#ringside) this.#ringside.playback.paused = this.#paused;
    const label = this.#paused ? "Resume" : "Pause";
    refill(this.#pause, icon(this.#paused ? "play" : "pause"));
    set(this.#pause, { "aria-label": label, title: label });
  }

  /**
   * @param {number} index
   * @returns {Contender[]}
   */
  #playersBefore(index) {
    const { fights, leaderboard } = this.#replay.rounds[index];
    return this.#replay.game_over.standings.map(({ player_id, name, hero, place }) => {
      const after = leaderboard.players.find((player) => player.player_id === player_id);
      const { start } = fights.find((fight) => fight.start.pairing.includes(player_id)) ?? {};
      const is_dead = !start || start.ghost === player_id;
      return {
        player_id,
        name,
        hero: { card_id: hero },
        health: after ? after.health - after.delta_health : 0,
        tavern_tier: after?.tavern_level ?? 1,
        board: start?.boards[player_id] ?? [],
        is_dead,
        place: is_dead ? place : null,
      };
    });
  }
}

/**
 * @param {string} label
 * @param {string} picture
 * @param {() => void} action
 */
function iconButton(label, picture, action) {
  const element = button("small", action, icon(picture));
  set(element, { "aria-label": label, title: label });
  return element;
}
