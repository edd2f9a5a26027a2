/** One fight on the screen: two heroes, their minions, and a caption between them. */

/** @import { Beat, Boards } from "./fight.js" */
/** @import { Contender } from "./leaderboard.js" */
/** @import { Piece } from "./minion.js" */
/** @import { Playback } from "./playback.js" */
/** @import { Fight, Happening, Who } from "./protocol.js" */

import { fill, h, set } from "../shared/dom.js";
import { glide, shake } from "../shared/motion.js";
import { announce } from "../shared/toast.js";
import { arrive, crumble, IMPACT, lunge, splash } from "./effects.js";
import { BEAT_MS, outcome, readBeats } from "./fight.js";
import { exhibit, fullName } from "./minion.js";
import { avatar, heart, mark, playerName } from "./parts.js";

const OPENING_MS = 800;
const BLOW_MS = 600;
const VERDICT_MS = 1200;

export class Arena {
  element;
  #fight;
  #you;
  #beats;
  #sides;
  #caption = h("p", { class: "caption" });
  /** @type {Map<string, Piece>} */
  #pieces = new Map();

  /**
   * @param {Fight} fight
   * @param {Contender[]} players as they were before it
   * @param {string | null} you whose side is the near one
   */
  constructor(fight, players, you) {
    const { pairing, ghost, boards } = fight.start;
    const order = pairing[0] === you ? pairing.toReversed() : pairing;
    const byId = Object.fromEntries(players.map((player) => [player.player_id, player]));
    const [far, near] = order.map((id) => makeSide(byId[id], id === ghost));
    this.#fight = fight;
    this.#you = you;
    this.#beats = readBeats(fight);
    this.#sides = { [order[0]]: far, [order[1]]: near };
    const crowd = [boards, ...this.#beats.map((beat) => beat.boards)]
      .flatMap(Object.values)
      .reduce((most, board) => Math.max(most, board.length), 1);
    this.element = h(
      "section",
      { class: "arena", "aria-label": `${near.name} against ${far.name}`, "--crowd": crowd },
      [far.banner, far.rank, this.#caption, near.rank, near.banner],
    );
    fill(this.#caption, mark("swords"));
    this.#draw(boards);
  }

  /** In milliseconds, at normal speed. */
  get length() {
    const frame = OPENING_MS + BLOW_MS + VERDICT_MS;
    return this.#beats.reduce((sum, beat) => sum + BEAT_MS[beat.kind], frame);
  }

  /** @param {Playback} playback */
  async play(playback) {
    await playback.wait(OPENING_MS);
    for (const beat of this.#beats) {
      if (playback.skipped) break;
      await this.#show(beat, playback);
    }
    if (playback.stopped) return;
    this.#draw(this.#beats.at(-1)?.boards ?? this.#fight.start.boards);
    await this.#conclude(playback);
  }

  /**
   * @param {Beat} beat
   * @param {Playback} playback
   */
  async #show({ kind, happenings, boards }, playback) {
    const length = BEAT_MS[kind];
    const duration = playback.scale(length);
    const [first] = happenings;
    if (first.kind === "attack_start") {
      const [attacker, target] = [first.attacker, first.defender].map((who) => this.#piece(who));
      fill(this.#caption, `${fullName(attacker.card)} attacks ${fullName(target.card)}`);
      attacker.element.classList.add("attacking");
      target.element.classList.add("targeted");
      lunge(attacker.element, target.element, duration);
      await playback.wait(length * IMPACT);
      shake(target.element);
      for (const happening of happenings) this.#signal(happening, duration);
      this.#draw(boards);
      await playback.wait(length * (1 - IMPACT));
      attacker.element.classList.remove("attacking");
      target.element.classList.remove("targeted");
      return;
    }
    const redraw = () => glide(this.element, () => this.#draw(boards, duration), duration);
    for (const happening of happenings) this.#signal(happening, duration);
    if (kind !== "death") redraw();
    await playback.wait(length);
    if (kind === "death") redraw();
  }

  /**
   * @param {Happening} happening
   * @param {number} duration
   */
  #signal(happening, duration) {
    switch (happening.kind) {
      case "damage_resolve":
        for (const entry of happening.entries.filter(({ amount }) => amount > 0)) {
          splash(this.#piece(entry).element, "hurt", `−${entry.amount}`, duration * 0.8);
        }
        break;
      case "divine_shield_pop":
        splash(this.#piece(happening).element, "blocked", mark("divine-shield"), duration * 0.8);
        break;
      case "minion_died":
        crumble(this.#piece(happening).element, duration);
        break;
      case "deathrattle_trigger":
        fill(this.#caption, mark("deathrattle"), happening.log);
        splash(this.#piece(happening).element, "rattle", mark("deathrattle"), duration);
        break;
      case "reborn_spawn":
        fill(this.#caption, mark("reborn"), `${fullName(happening)} is reborn`);
        break;
      case "log":
        fill(this.#caption, `${happening.name} does not fit on the board`);
        break;
    }
  }

  /** @param {Playback} playback */
  async #conclude(playback) {
    const { winner, loser, damage } = outcome(this.#fight);
    const [tone, title] = this.#verdict(winner, loser);
    const beaten = loser ? this.#sides[loser] : undefined;
    const taker = loser === this.#you ? "You take" : `${beaten?.name} takes`;
    const cost = damage ? `${taker} ${damage} damage` : "Nobody is hurt";
    fill(this.#caption, h("strong", { class: "name" }, title), playerName(cost));
    set(this.element, { "data-verdict": tone });
    announce(`${title}. ${cost}.`);
    if (winner && beaten && damage) {
      lunge(this.#sides[winner].face, beaten.face, playback.scale(BLOW_MS));
      await playback.wait(BLOW_MS * IMPACT);
      shake(beaten.banner);
      splash(beaten.face, "hurt", `−${damage}`, playback.scale(VERDICT_MS));
      fill(beaten.life, heart(beaten.health - damage));
    }
    await playback.wait(VERDICT_MS);
  }

  /**
   * @param {string | null} winner
   * @param {string | undefined} loser
   */
  #verdict(winner, loser) {
    if (!winner) return ["tie", "A tie"];
    if (loser === this.#you) return ["loss", "Defeat"];
    return ["win", winner === this.#you ? "Victory" : `${this.#sides[winner].name} wins`];
  }

  /**
   * @param {Boards} boards
   * @param {number} [entrance] how long a newcomer takes to appear
   */
  #draw(boards, entrance = 0) {
    for (const [player_id, board] of Object.entries(boards)) {
      const elements = board.map((card) => {
        const key = `${player_id} ${card.instance_id}`;
        const piece = this.#pieces.get(key) ?? exhibit(card);
        if (entrance && !piece.element.isConnected) arrive(piece.element, entrance);
        this.#pieces.set(key, piece);
        piece.update(card);
        return piece.element;
      });
      const { rank } = this.#sides[player_id];
      const same = elements.every((element, index) => element === rank.children[index]);
      if (!same || elements.length !== rank.children.length) fill(rank, elements);
    }
  }

  /** @param {Who} who */
  #piece(who) {
    return /** @type {Piece} */ (this.#pieces.get(`${who.player_id} ${who.instance_id}`));
  }
}

/**
 * @param {Contender} player
 * @param {boolean} ghost
 */
function makeSide(player, ghost) {
  const name = ghost ? `${player.name}'s ghost` : player.name;
  const face = avatar(player.hero.card_id, { "data-dead": ghost });
  const life = h("span", { class: "row" }, !ghost && heart(player.health));
  const banner = h("div", { class: "banner" }, face, playerName(name), life);
  return { name, health: player.health, face, life, banner, rank: h("div", { class: "rank" }) };
}
