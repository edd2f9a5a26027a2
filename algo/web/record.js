/** The game so far as a list of steps, each with the board that it left. */

/** @import { Board, Event, Room } from "./protocol.js" */

import { byId, fill, h, icon } from "../shared/dom.js";
import { colourOf, nameOf, nameOfCard, numberOf } from "./protocol.js";

/**
 * @typedef {object} Step
 * @property {"deal" | "attack" | "stay" | "stake"} kind
 * @property {number} player
 * @property {Board} board
 * @property {Guess} [attack]
 */

/** @typedef {{ target: number, place: number, id: string, guess: number, right: boolean }} Guess */

export class GameRecord {
  /** @type {Step[]} */
  steps = [];

  /** @param {Event[]} history */
  reset(history) {
    this.steps = [];
    for (const event of history) this.add(event);
  }

  /**
   * Adds an event, and gives its step if it is one.
   *
   * @param {Event} event
   */
  add(event) {
    const step = toStep(event, this.steps.at(-1)?.board);
    if (step) this.steps.push(step);
    return step;
  }

  /**
   * Lists the guesses and stays up to a step, the newest first.
   *
   * @param {Room} room
   * @param {number} last
   */
  show(room, last) {
    const shown = this.steps.slice(0, last + 1).filter(({ kind }) => LISTED.includes(kind));
    fill(byId("record"), shown.map((step) => entry(step, room)).reverse());
    byId("record").hidden = shown.length === 0;
    byId("no-record").hidden = shown.length > 0;
  }
}

const LISTED = ["attack", "stay"];

/**
 * @param {Event} event
 * @param {Board | undefined} before
 * @returns {Step | null}
 */
function toStep([name, detail], before) {
  if (name === "game_started") return { kind: "deal", player: detail.current_turn, board: detail };
  if (!before) return null;
  const player = before.current_turn;
  switch (name) {
    case "attacked": {
      const { target_player: target, target_hand_index: place, guess, result: right } = detail;
      const id = before.hands[target - 1][place - 1][2];
      const attack = { target, place, id, guess, right };
      return { kind: "attack", player, board: detail.board, attack };
    }
    case "stayed":
      return { kind: "stay", player, board: detail };
    case "attacker_card_chosen":
      return { kind: "stake", player, board: { ...before, attacker_card: [2, detail] } };
    default:
      return null;
  }
}

/**
 * A step in words. Names are set apart, so that one written right to left cannot scramble them.
 *
 * @param {Step} step
 * @param {Room} room
 */
export function describe({ kind, player, attack }, room) {
  const isolated = (/** @type {number} */ seat) => `\u2068${nameOf(room, seat)}\u2069`;
  const who = player === room.your_index ? "You" : isolated(player);
  if (attack) {
    const whose = attack.target === room.your_index ? "your" : `${isolated(attack.target)}’s`;
    const verdict = attack.right ? "right" : "wrong";
    return `${who} guessed ${nameOfCard(attack.guess)} for ${whose} card ${attack.place}: ${verdict}.`;
  }
  if (kind === "deal") return "The cards are dealt.";
  return kind === "stay" ? `${who} stayed.` : `${who} staked a card.`;
}

/**
 * @param {Step} step
 * @param {Room} room
 */
function entry(step, room) {
  const { attack } = step;
  const mark = attack
    ? h("b", { class: `mini ${colourOf(attack.guess)}` }, numberOf(attack.guess))
    : h("b", { class: "mini" }, icon("pause"));
  mark.ariaHidden = "true";
  return h(
    "li",
    { class: attack && (attack.right ? "right" : "wrong") },
    mark,
    h("span", {}, describe(step, room)),
    attack && icon(attack.right ? "check" : "close"),
  );
}
