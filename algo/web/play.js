/** A game on the screen: what the player is asked, and what their clicks do. */

/** @import { Child } from "../shared/dom.js" */
/** @import { Game } from "./protocol.js" */
/** @import { GameRecord, Step } from "./record.js" */

import { byId, fill, h, icon, set, showScreen } from "../shared/dom.js";
import { glide } from "../shared/motion.js";
import { announce } from "../shared/toast.js";
import { findCard, pinGuess, turnOver } from "./cards.js";
import { atTable, keepingFocus, lead } from "./focus.js";
import { guessPad, secretsOf } from "./guessing.js";
import { act, nameOf, nameOfCard, pageOf, post } from "./protocol.js";
import { describe } from "./record.js";
import { playAgain } from "./seating.js";
import { Stepper } from "./stepper.js";
import { drawTable } from "./table.js";

/** @typedef {{ headline: string, hint: string, actions?: Child[] }} Prompt */

export class Play {
  #id;
  #record;
  #game = /** @type {Game | null} */ (null);
  #picked = /** @type {{ player: number, place: number, id: string } | null} */ (null);
  /** The step that is being acted out. Meanwhile the table is out of date, and takes no clicks. */
  #acting = /** @type {Step | null} */ (null);
  /** The step of a finished game that is being looked at; null for the end. */
  #replaying = /** @type {number | null} */ (null);
  #stepper = new Stepper((step) => {
    this.#replaying = step < this.#record.steps.length ? step : null;
    this.#draw();
  });
  #spoken = "";

  /**
   * @param {string} id
   * @param {GameRecord} record
   */
  constructor(id, record) {
    this.#id = id;
    this.#record = record;
    addEventListener("keydown", ({ key }) => key === "Escape" && atTable() && this.#putBack());
  }

  /** @param {Game} game */
  show(game) {
    if (this.#acting) this.#picked = null;
    this.#acting = null;
    this.#game = game;
    const target =
      this.#picked && game.board.hands[this.#picked.player - 1][this.#picked.place - 1];
    if (!this.#myTurn(game) || !target?.[1] || target[2] !== this.#picked?.id) this.#picked = null;
    showScreen("game");
    return this.#draw();
  }

  /** @param {Step} step */
  pause(step) {
    this.#acting = step;
    this.#draw();
  }

  /** @param {Game} game */
  #myTurn({ board, your_index }) {
    return board.current_turn === your_index && !board.winner && !this.#acting;
  }

  async #draw() {
    const game = this.#game;
    if (!game) return;
    const { steps } = this.#record;
    const replayed = this.#replaying === null ? undefined : steps[this.#replaying];
    const prompt = replayed ? this.#replayPrompt(game, replayed) : this.#prompt(game);
    const table = byId("table");
    const faceDown = [...table.querySelectorAll(".down")].map((card) =>
      card.getAttribute("data-key"),
    );

    const redraw = () => {
      drawTable({
        room: game,
        board: replayed?.board ?? game.board,
        secrets: secretsOf(game),
        misses: replayed ? {} : game.misses,
        picked: this.#picked?.id,
        picker: (player, place, id) => this.#picker(game, player, place, id),
      });
      fill(byId("headline"), prompt.headline);
      fill(byId("hint"), prompt.hint);
      fill(byId("actions"), prompt.actions ?? []);
    };
    const gliding = glide(table, () => keepingFocus(redraw));
    for (const card of table.querySelectorAll(".up")) {
      if (faceDown.includes(card.getAttribute("data-key"))) turnOver(card);
    }
    if (replayed?.attack) pinGuess(replayed.attack, true);
    set(table, { "aria-busy": this.#acting !== null });
    document.title = this.#myTurn(game) ? "Your turn · Algo" : "Algo · Gamehall";
    if (this.#acting) return;

    this.#record.show(game, this.#replaying ?? steps.length);
    byId("replay").hidden = !game.board.winner;
    this.#stepper.show(this.#replaying ?? steps.length, steps.length);
    this.#speak(game, prompt);
    await gliding;
  }

  /**
   * @param {Game} game
   * @param {Prompt} prompt
   */
  #speak({ board }, { headline, hint }) {
    const drawn = board.your_attacker_card_from_deck ?? null;
    const fresh = drawn !== null && !board.can_stay && !this.#picked;
    const words = `${headline} ${fresh ? `You drew ${nameOfCard(drawn)}. ` : ""}${hint}`;
    if (words !== this.#spoken) announce(words);
    this.#spoken = words;
  }

  /**
   * @param {Game} game
   * @param {number} player
   * @param {number} place
   * @param {string} id
   */
  #picker(game, player, place, id) {
    const mustStake = game.board.attacker_card === null;
    if (!this.#myTurn(game) || mustStake !== (player === game.your_index)) return undefined;
    if (mustStake) return () => this.#post("choose_attacker_card", { hand_index: place });
    return () => {
      this.#picked = this.#picked?.id === id ? null : { player, place, id };
      this.#draw();
      if (!this.#picked) return;
      const pad = byId("actions");
      pad.scrollIntoView({ block: "nearest" });
      lead(pad.querySelector("button"));
    };
  }

  /**
   * @param {Game} game
   * @returns {Prompt}
   */
  #prompt(game) {
    const { board, your_index: me, replaceable } = game;
    if (board.winner) return this.#endPrompt(game, board.winner);
    const mine = board.current_turn === me;
    const headline = mine ? "Your turn" : `${nameOf(game, board.current_turn)}’s turn`;
    if (this.#acting) {
      return { headline, hint: this.#acting.attack ? "" : describe(this.#acting, game) };
    }
    if (mine) return this.#turnPrompt(game);

    const last = this.#record.steps.at(-1);
    let hint = last ? describe(last, game) : "";
    if (me === null) hint = `You are watching. ${hint}`;
    if (game.covering) hint = "Time ran out, so the computer is finishing this turn.";
    if (me === null || replaceable === null) return { headline, hint };
    const onclick = () => this.#post("bot", { player: replaceable });
    return {
      headline,
      hint: "They have not moved for two minutes.",
      actions: [
        h("button", { class: "button", onclick }, icon("bot"), "Let the computer take over"),
      ],
    };
  }

  /**
   * @param {Game} game
   * @returns {Prompt}
   */
  #turnPrompt(game) {
    const { board } = game;
    const picked = this.#picked;
    const stay = h(
      "button",
      { class: "button primary", onclick: () => this.#post("stay") },
      "Stay",
    );
    if (picked) {
      const target = { target_player: picked.player, target_hand_index: picked.place };
      const card = board.hands[picked.player - 1][picked.place - 1];
      return {
        headline: "Which number?",
        hint: "Hands run from low to high. Crossed-out numbers cannot be right.",
        actions: [
          guessPad(game, card, (guess) => this.#post("attack", { ...target, guess })),
          board.can_stay && stay,
        ],
      };
    }
    const actions = [board.can_stay && stay];
    if (game.covering) {
      const hint = "The computer is finishing your turn. Make a move to take it back.";
      return { headline: "Time ran out", hint, actions };
    }
    if (board.can_stay) {
      const hint = "Pick another card, or stay and keep yours hidden.";
      return { headline: "Right!", hint, actions };
    }
    const hint = board.attacker_card
      ? "Pick an opponent’s hidden card to guess."
      : "The deck is empty. Pick one of your own hidden cards to stake.";
    return { headline: "Your turn", hint };
  }

  /**
   * @param {Game} game
   * @param {number} winner
   * @returns {Prompt}
   */
  #endPrompt(game, winner) {
    const { rematch, your_index: me } = game;
    const button = { class: "button primary big" };
    const onclick = () => act(() => playAgain(this.#id, game));
    const href = rematch ? pageOf(rematch) : "./";
    const again =
      me === null
        ? h("a", { ...button, href }, rematch ? "Watch the rematch" : "Start a game")
        : h("button", { ...button, onclick }, icon("again"), "Play again");
    return {
      headline: winner === me ? "You win!" : `${nameOf(game, winner)} wins!`,
      hint: rematch ? "A rematch has been set up." : "Nobody else has a hidden card left.",
      actions: [again],
    };
  }

  /**
   * @param {Game} game
   * @param {Step} step
   * @returns {Prompt}
   */
  #replayPrompt(game, step) {
    const moves = this.#record.steps.length - 1;
    const headline = this.#replaying ? `Move ${this.#replaying} of ${moves}` : "The deal";
    return { headline, hint: describe(step, game) };
  }

  /**
   * @param {string} move
   * @param {object} [body]
   */
  #post(move, body) {
    act(() => post(`/${this.#id}/${move}`, body));
  }

  #putBack() {
    if (!this.#picked) return;
    const { id } = this.#picked;
    this.#picked = null;
    this.#draw();
    lead(findCard(id));
  }
}
