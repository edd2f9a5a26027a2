/** A round's fights as they are played: a player's own, or both for those who watch. */

/** @import { Contender } from "./leaderboard.js" */
/** @import { Fight } from "./protocol.js" */

import { fill, h, icon } from "../shared/dom.js";
import { Arena } from "./arena.js";
import { button } from "./parts.js";
import { Playback } from "./playback.js";

export class Ringside {
  playback = new Playback();
  turn;
  players;
  element;
  controls = h("div", { class: "controls" });
  #arenas = h("div", { class: "arenas" });
  #playing = 0;
  #you;
  #onEnd;

  /**
   * @param {number} turn
   * @param {Contender[]} players as they were before the round
   * @param {string | null} you
   * @param {() => void} onEnd called when every fight has been shown
   */
  constructor(turn, players, you, onEnd) {
    this.turn = turn;
    this.players = players;
    this.#you = you;
    this.#onEnd = onEnd;
    const skip = button("skip", () => this.playback.skip(), icon("last"), "Skip");
    fill(this.controls, this.playback.speedButton(), skip);
    this.element = h("div", { class: "ringside" }, this.#arenas, this.controls);
  }

  get playing() {
    return this.#playing > 0;
  }

  /** How many fights it has been given. */
  get count() {
    return this.#arenas.childElementCount;
  }

  /**
   * @param {Fight} fight
   * @param {number} [allowed] milliseconds
   */
  async add(fight, allowed = Infinity) {
    const arena = new Arena(fight, this.players, this.#you);
    this.#arenas.append(arena.element);
    this.playback.fit(arena.length, allowed);
    this.#playing += 1;
    await arena.play(this.playback);
    this.#playing -= 1;
    if (!this.playing && !this.playback.stopped) this.#onEnd();
  }
}
