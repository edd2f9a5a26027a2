/** A minion as a piece on the table, and as words. */

/** @import { Card } from "./protocol.js" */

import { openDialog } from "../shared/dialog.js";
import { fill, h, set } from "../shared/dom.js";
import { KINDS, portrait, slug } from "./catalogue.js";
import { mark, pulse, refill, stars } from "./parts.js";

/** @type {Record<string, string>} */
const KEYWORDS = {
  Taunt: "Enemies must attack it first.",
  "Divine Shield": "Ignores the first damage it takes.",
  Reborn: "Returns once, with 1 health.",
  Windfury: "Attacks twice.",
  Deathrattle: "Happens when it dies.",
  Battlecry: "Happens when you play it.",
};

/** Where a phone's narrow cards may hyphenate a name: Death-swarmer, Grand-mother. */
const LONG_WORD = /\b\w{5}(?=\w{6})/;
const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** One minion's element. It lasts as long as the minion does, so that it can move and hold focus. */
export class Piece {
  card;
  face;
  element;
  #attack = h("span", { class: "stat attack" });
  #health = h("span", { class: "stat health" });
  #marks = h("span", { class: "marks" });

  /** @param {Card} card */
  constructor(card) {
    const kind = KINDS[card.card_id];
    const frame = h("span", { class: "frame" }, portrait(card.card_id));
    const stats = [this.#attack, this.#health];
    this.card = card;
    this.face = h("span", { class: "face" }, frame, stars(kind.sim_tier), this.#marks, stats);
    this.element = h(
      "button",
      { class: "minion", type: "button", "data-key": card.instance_id },
      this.face,
      h(
        "span",
        { class: "words" },
        h("strong", {}, kind.name.replace(LONG_WORD, "$&\u00ad")),
        h("span", {}, rulesText(card)),
        h("em", {}, kind.tribe),
      ),
    );
    this.update(card);
  }

  /** @param {Card} card */
  update(card) {
    const kind = KINDS[card.card_id];
    const printed = card.is_golden ? 2 : 1;
    this.card = card;
    showStat(this.#attack, card.attack, kind.attack * printed);
    showStat(this.#health, card.health, kind.health * printed);
    const traits = card.keywords.filter((word) => word !== "Battlecry").map(slug);
    if (card.auras?.length) traits.push("aura");
    refill(this.#marks, traits.map(mark));
    if (card.is_golden) traits.push("golden");
    if (card.frozen) traits.push("frozen");
    set(this.element, { "data-traits": traits.join(" "), "aria-label": spoken(card) });
  }
}

/**
 * A piece that is only for looking at: pressing it tells more.
 *
 * @param {Card} card
 */
export function exhibit(card) {
  const piece = new Piece(card);
  set(piece.element, { title: fullName(card), onclick: () => explain(piece.card) });
  return piece;
}

/** @param {Card[]} board */
export function boardOnShow(board) {
  const pieces = board.map((card) => exhibit(card).element);
  const empty = h("p", { class: "muted" }, "No minions seen yet");
  return h("div", { class: "rank" }, pieces.length ? pieces : empty);
}

/** @param {Card} card */
export function fullName(card) {
  return (card.is_golden ? "Golden " : "") + KINDS[card.card_id].name;
}

/**
 * Its name, tribe, keywords and text.
 *
 * @param {Card} card
 */
export function details(card) {
  const { tribe, sim_tier } = KINDS[card.card_id];
  const gained = card.keywords.filter((word) => !rulesText(card).includes(word));
  const words = [...gained.map((word) => `${word}.`), rulesText(card), auraText(card)];
  return h(
    "div",
    { class: "details" },
    h("p", {}, h("strong", {}, fullName(card)), stars(sim_tier), h("em", {}, tribe)),
    h("p", {}, words.join(" ")),
  );
}

/**
 * Opens a dialog on a minion, with its keywords spelled out.
 *
 * @param {Card} card
 */
export function explain(card) {
  const { element } = new Piece(card);
  element.inert = true;
  const meanings = card.keywords.map((word) =>
    h("li", {}, mark(slug(word)), h("strong", {}, word), KEYWORDS[word]),
  );
  openDialog(
    fullName(card),
    h("div", { class: "closeup" }, element, details(card)),
    meanings.length > 0 && h("ul", { class: "glossary" }, meanings),
  );
}

/** @param {Card} card */
function rulesText(card) {
  const kind = KINDS[card.card_id];
  return card.is_golden ? kind.golden_text : kind.text;
}

/** @param {Card} card */
function auraText(card) {
  const sources = new Set(card.auras?.map((id) => KINDS[id].name));
  return sources.size ? `In the aura of ${[...sources].join(" and ")}.` : "";
}

/** @param {Card} card */
function spoken(card) {
  const stats = `${card.attack} attack, ${card.health} health`;
  return [fullName(card), stats, ...card.keywords, ...(card.frozen ? ["frozen"] : [])].join(", ");
}

/**
 * @param {HTMLElement} element
 * @param {number} value
 * @param {number} printed
 */
function showStat(element, value, printed) {
  const text = compact.format(Math.max(value, 0));
  if (element.textContent === text) return;
  if (element.isConnected) pulse(element);
  fill(element, text);
  set(element, { "data-trend": Math.sign(value - printed), "--digits": text.length });
}
