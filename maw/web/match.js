/** One match, played or watched: hears the server, and shows the screen that fits. */

/** @import { Entry } from "./link.js" */
/** @import { Fight, GameOver, Message, Offer, Player, Refused, State } from "./protocol.js" */
/** @import { Seat } from "./seats.js" */

import { h, icon } from "../shared/dom.js";
import { announce } from "../shared/toast.js";
import { address, seatAddress } from "./address.js";
import { Countdown } from "./countdown.js";
import { HeroChoice } from "./heroes.js";
import { Link } from "./link.js";
import { Lobby } from "./lobby.js";
import { button, linkButton, refill, show } from "./parts.js";
import { Ringside } from "./ringside.js";
import { standings } from "./standings.js";
import { applyChange, playerOf } from "./state.js";
import { Table } from "./table.js";
import { Tavern } from "./tavern/tavern.js";
import { showTools } from "./tools.js";

/** How much of the next turn a fight may take before it is cut short. */
const OVERRUN_MS = 2500;

/**
 * @typedef {object} Exits
 * @property {(entry: Entry) => void} enter
 * @property {(seat: Seat) => void} onReplaced
 * @property {(refusal: Refused) => void} onTurnedAway
 */

export class Match {
  #link;
  #exits;
  #room;
  #countdown = new Countdown();
  #table = new Table();
  #closed = new AbortController();
  /** @type {string | null} */
  #you = null;
  /** @type {State | undefined} */
  #state;
  /** @type {Offer | undefined} */
  #offer;
  /** @type {GameOver | undefined} shown when the fight on screen is over */
  #ending;
  /** @type {Omit<Fight, "result"> | undefined} */
  #arriving;
  /** @type {{ turn: number, players: Player[] } | undefined} so that no result is given away */
  #beforeFights;
  /** @type {Lobby | undefined} */
  #lobby;
  /** @type {HeroChoice | undefined} */
  #heroes;
  /** @type {Tavern | undefined} */
  #tavern;
  /** @type {Ringside | undefined} */
  #ringside;
  /** @type {HTMLElement | undefined} */
  #standings;

  /**
   * @param {Entry} entry
   * @param {Exits} exits
   */
  constructor(entry, exits) {
    this.#exits = exits;
    this.#room = (entry.seat?.way ?? entry.way)?.room;
    this.#link = new Link(entry, { ...exits, onMessage: (message) => this.#hear(message) });
    addEventListener("keydown", (event) => this.#press(event), { signal: this.#closed.signal });
    show(h("p", { class: "loading muted" }, "Opening the tavern…"));
  }

  close() {
    this.#closed.abort();
    this.#link.close();
    this.#ringside?.playback.stop();
  }

  /** @param {Message} message */
  #hear(message) {
    switch (message.type) {
      case "welcome":
        this.#you = message.player_id;
        if (this.#link.seat) history.replaceState(null, "", seatAddress(this.#link.seat));
        return;
      case "server_message":
        this.#showLobby(message.seated).allowBotsIn(message.add_bot_in_ms);
        return;
      case "FULL_GAME_STATE":
        this.#takeState(message);
        break;
      case "state_delta":
        if (!this.#state) return;
        for (const change of message.events) {
          applyChange(this.#state, change);
          if (change.op === "timer_tick") this.#countdown.left = change.value;
          if (change.op === "log") announce(change.message);
        }
        break;
      case "discover_offer":
      case "choose_one_offer":
        this.#offer = message;
        break;
      case "combat_start":
        this.#arriving = { start: message, events: [] };
        return;
      case "combat_event":
        this.#arriving?.events.push(message);
        return;
      case "combat_result":
        if (this.#arriving) this.#playFight({ ...this.#arriving, result: message });
        break;
      case "game_over":
        this.#ending = message;
        this.#standings = undefined;
        this.#link.note({ over: true });
        break;
      default:
        return;
    }
    this.#show();
  }

  /** @param {State} state */
  #takeState(state) {
    const ringside = this.#ringside;
    if (state.turn !== this.#state?.turn) {
      this.#tavern = undefined;
      const shopping = playerOf(state, state.you)?.is_dead === false;
      if (shopping) setTimeout(() => ringside?.playback.skip(), OVERRUN_MS);
    }
    this.#state = state;
    this.#countdown.left = state.players[0]?.timer_ms ?? 0;
    if (state.phase !== "lobby" && !this.#link.seat?.started) this.#link.note({ started: true });
  }

  /** @param {Fight} fight */
  #playFight(fight) {
    const { turn, pairing } = fight.start;
    if (!this.#state) return;
    if (this.#ringside?.turn !== turn) {
      const players =
        this.#beforeFights?.turn === turn ? this.#beforeFights.players : undo(this.#state, fight);
      this.#ringside?.playback.stop();
      this.#ringside = new Ringside(turn, players, this.#you, () => this.#fightsShown());
    }
    // After a break the server sends the fight again, and may have missed that we had finished.
    if (!this.#ringside.shows(pairing))
      this.#ringside.add(fight, this.#countdown.left + OVERRUN_MS);
    else if (!this.#ringside.playing) this.#fightsShown();
  }

  #fightsShown() {
    if (this.#you) this.#link.tell("ANIMATION_DONE");
    const waiting = h("p", { class: "muted" }, "Waiting for the others to finish watching…");
    if (this.#ringside) refill(this.#ringside.controls, waiting);
    this.#show();
  }

  #show() {
    const state = this.#state;
    if (!state || this.#closed.signal.aborted) return;
    const me = playerOf(state, this.#you);
    const ringside = this.#ringside;
    const playing = me && !me.is_dead && state.phase !== "game_over";
    if (state.phase === "recruit") {
      this.#beforeFights = { turn: state.turn, players: structuredClone(state.players) };
    }
    if (state.phase === "lobby") return void this.#showLobby(state.players);
    showTools({ match: state.match_id, leave: playing ? () => this.#leave() : undefined });
    if (this.#ending && (this.#standings || !ringside?.playing)) this.#showEnding(this.#ending);
    else if (state.phase === "hero_select") {
      this.#heroes ??= new HeroChoice(this.#link.act);
      this.#heroes.update(state, this.#countdown.element);
      show(this.#heroes.element);
    } else if (ringside && (ringside.playing || ringside.turn === state.turn)) {
      this.#table.title(ringside.turn, "Fight");
      this.#showTable(ringside.playing ? ringside.players : state.players);
      this.#table.stage(ringside.element);
    } else this.#showRecruiting(state, playing ? me : undefined);
  }

  /**
   * @param {State} state
   * @param {Player | undefined} me
   */
  #showRecruiting(state, me) {
    if (me && this.#tavern && state.phase !== "recruit") return; // The fight is on its way.
    this.#table.title(state.turn, me ? "Recruit" : "Watching", this.#countdown.element);
    this.#showTable(state.players);
    if (!me) return this.#table.stageBoards(state.players);
    if (!this.#tavern) announce(`Turn ${state.turn}. You have ${me.gold} gold.`);
    this.#tavern ??= new Tavern(me, this.#link.act);
    this.#table.stage(this.#tavern.element);
    this.#tavern.update(me, this.#offer?.request_id === me.offer_id ? this.#offer : undefined);
  }

  /** @param {Ringside["players"]} players */
  #showTable(players) {
    show(this.#table.element);
    this.#table.leaderboard.update(players, this.#you);
  }

  /** @param {Parameters<Lobby["update"]>[0]} seated */
  #showLobby(seated) {
    this.#lobby ??= new Lobby(this.#room, this.#you ? this.#link.act : null);
    this.#lobby.update(seated, this.#you);
    show(this.#lobby.element);
    showTools({ leave: this.#you ? () => this.#leave() : undefined });
    return this.#lobby;
  }

  /** @param {GameOver} ending */
  #showEnding(ending) {
    const way = this.#link.seat?.way;
    const over = ending.winner !== null;
    const replay = address({ replay: this.#state?.match_id ?? "" });
    const watch = () => {
      this.#ending = this.#standings = undefined;
      this.#show();
    };
    // A room's code is free again only once its match is over.
    const again = way && (over || !way.room);
    this.#standings ??= standings(
      ending,
      this.#you,
      again
        ? button("primary big", () => this.#exits.enter({ way }), icon("again"), "Play again")
        : linkButton("primary big", "./", icon("play"), "New match"),
      over
        ? linkButton("big", replay, icon("first"), "Replay")
        : button("big", watch, icon("eye"), "Keep watching"),
    );
    show(this.#standings);
  }

  async #leave() {
    const inLobby = !this.#link.seat?.started;
    if (!(await this.#link.act("CONCEDE"))) return;
    this.#link.note({ over: true });
    this.#ringside?.playback.skip();
    if (inLobby) location.assign(document.baseURI);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (this.#tavern?.element.isConnected && !document.querySelector("dialog:modal")) {
      this.#tavern.press(event);
    }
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
