/** One match, played or watched: hears the server, and shows the screen that fits. */

/** @import { Contender } from "./leaderboard.js" */
/** @import { Entry } from "./link.js" */
/** @import { GameOver, Message, Offer, Player, Refused, State } from "./protocol.js" */
/** @import { Seat } from "./seats.js" */

import { h, icon } from "../shared/dom.js";
import { announce } from "../shared/toast.js";
import { address, seatAddress } from "./address.js";
import { Countdown } from "./countdown.js";
import { HeroChoice } from "./heroes.js";
import { Link } from "./link.js";
import { Lobby } from "./lobby.js";
import { button, linkButton, refill, show } from "./parts.js";
import { Rounds } from "./rounds.js";
import { standings } from "./standings.js";
import { applyChange, playerOf } from "./state.js";
import { Table } from "./table.js";
import { Tavern } from "./tavern/tavern.js";
import { showTools } from "./tools.js";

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
  #rounds = new Rounds(() => this.#fightsShown());
  #closed = new AbortController();
  /** @type {string | null} */
  #you = null;
  /** @type {State | undefined} */
  #state;
  /** @type {Offer | undefined} */
  #offer;
  /** @type {GameOver | undefined} shown when the fight on screen is over */
  #ending;
  /** @type {Lobby | undefined} */
  #lobby;
  /** @type {HeroChoice | undefined} */
  #heroes;
  /** @type {Tavern | undefined} */
  #tavern;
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
    this.#rounds.ringside?.playback.stop();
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
      case "combat_event":
      case "combat_result":
        if (this.#state && !this.#standings) {
          this.#rounds.hear(message, this.#state, this.#countdown.left);
        }
        if (message.type !== "combat_result") return;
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
    if (state.turn !== this.#state?.turn) this.#tavern = undefined;
    // A room's code stops naming this match when it ends.
    if (!this.#state && !state.you)
      history.replaceState(null, "", address({ watch: state.match_id }));
    this.#state = state;
    this.#countdown.left = state.players[0]?.timer_ms ?? 0;
    if (state.phase !== "lobby" && !this.#link.seat?.started) this.#link.note({ started: true });
  }

  #fightsShown() {
    if (this.#you) this.#link.tell("ANIMATION_DONE");
    const waiting = h("p", { class: "muted" }, "Waiting for the others to finish watching…");
    if (this.#rounds.ringside) refill(this.#rounds.ringside.controls, waiting);
    this.#show();
  }

  #show() {
    const state = this.#state;
    if (!state || this.#closed.signal.aborted) return;
    const me = playerOf(state, this.#you);
    const { ringside } = this.#rounds;
    const playing = me && !me.is_dead && state.phase !== "game_over";
    this.#rounds.follow(state);
    if (state.phase === "lobby") return void this.#showLobby(state.players);
    showTools({ match: state.match_id, leave: playing ? () => this.#leave() : undefined });
    if (this.#ending && !ringside?.playing) this.#showEnding(this.#ending);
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

  /** @param {Contender[]} players */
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
    this.#rounds.skip();
    if (inLobby) location.assign(document.baseURI);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (this.#tavern?.element.isConnected && !document.querySelector("dialog:modal")) {
      this.#tavern.press(event);
    }
  }
}
