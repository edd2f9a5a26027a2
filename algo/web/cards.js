/** How a card looks, is spoken and moves. Its id is its `data-key`, wherever it lies. */

/** @import { Card } from "./protocol.js" */
/** @import { Guess } from "./record.js" */

import { fill, h, icon, set } from "../shared/dom.js";
import { animate, linger, shake } from "../shared/motion.js";
import { colourOf, nameOfCard, numberOf } from "./protocol.js";

/**
 * @param {Card} card
 * @param {object} options
 * @param {string} options.label where it lies, in words
 * @param {number} [options.secret] its value, if it is face down but this viewer knows it
 * @param {() => void} [options.pick] makes it a button
 */
export function drawCard([value, hidden, id], { label, secret, pick }) {
  const known = hidden ? secret : value;
  const face = known === undefined ? colourOf(value) : nameOfCard(known);
  return h(
    pick ? "button" : "div",
    {
      class: `card ${colourOf(value)} ${hidden ? "down" : "up"}`,
      role: pick ? null : "img",
      "aria-label": `${label}: ${face}, ${hidden ? "hidden" : "face up"}`,
      "data-key": id,
      "data-known": known !== undefined,
      onclick: pick,
    },
    h("b", {}, known === undefined ? "?" : numberOf(known)),
    !hidden && icon("eye"),
  );
}

/**
 * @param {string} id
 * @returns {HTMLElement | null}
 */
export function findCard(id) {
  return document.querySelector(`.card[data-key="${CSS.escape(id)}"]`);
}

/** @param {Element} card */
export function turnOver(card) {
  return animate(card, { rotate: ["y 90deg", "y 0deg"], scale: [1.25, 1] }, 450);
}

/**
 * Pins a guess on a card, in a speech bubble.
 *
 * @param {Guess} attack
 * @param {boolean} judged whether to show how it turned out
 */
export function pinGuess({ id, guess, right }, judged) {
  const slot = findCard(id)?.parentElement;
  const bubble = slot?.querySelector(".bubble") ?? slot?.appendChild(h("span"));
  if (!(bubble instanceof HTMLElement)) return;
  const verdict = right ? "right" : "wrong";
  set(bubble, { class: judged ? `bubble ${verdict}` : "bubble", "aria-hidden": true });
  fill(bubble, numberOf(guess), judged ? icon(right ? "check" : "close") : "?");
}

/**
 * Acts out an attack, on the table as it was before it.
 *
 * @param {Guess} attack
 * @param {boolean} own whoever made the guess needs no time to read it
 */
export async function showGuess(attack, own) {
  const target = findCard(attack.id);
  const attacker = document.querySelector(".card[data-attacker]");
  if (!target || !attacker) return;
  pinGuess(attack, false);
  const from = attacker.getBoundingClientRect();
  const to = target.getBoundingClientRect();
  const lunge = `${(to.x - from.x) * 0.6}px ${(to.y - from.y) * 0.6}px`;
  await Promise.all([
    animate(attacker, { translate: ["0 0", lunge, "0 0"], zIndex: [3, 3] }, own ? 320 : 600),
    own || linger(700),
  ]);
  pinGuess(attack, true);
  if (!attack.right) shake(target);
  await linger(own ? 350 : 500);
}
