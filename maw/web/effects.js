/** How minions move. With reduced motion, the numbers and captions say the same. */

import { h } from "../shared/dom.js";
import { animate, linger } from "../shared/motion.js";

/** How far into a lunge the blow lands. */
export const IMPACT = 0.45;

/**
 * @param {HTMLElement} attacker
 * @param {HTMLElement} target
 * @param {number} duration
 */
export function lunge(attacker, target, duration) {
  const from = attacker.getBoundingClientRect();
  const to = target.getBoundingClientRect();
  const [x, y] = between(from, to);
  const reach = Math.max(0.3, 1 - (0.6 * to.height) / Math.hypot(x, y));
  const frames = [
    { translate: "0 0", easing: "ease-out" },
    { translate: `${-0.1 * x}px ${-0.1 * y}px`, scale: 1.15, offset: 0.25, easing: "ease-in" },
    { translate: `${reach * x}px ${reach * y}px`, scale: 1.1, offset: IMPACT, easing: "ease-out" },
    { translate: "0 0", offset: 0.85 },
    { translate: "0 0" },
  ];
  return animate(attacker, frames, duration, { easing: "linear" });
}

/**
 * Puts a number or a sign on something for a moment.
 *
 * @param {HTMLElement} element
 * @param {"hurt" | "blocked" | "rattle"} tone
 * @param {string | Node} content
 * @param {number} duration
 */
export async function splash(element, tone, content, duration) {
  const sign = h("span", { class: `splash ${tone}`, "aria-hidden": true }, content);
  element.append(sign);
  animate(sign, { scale: [0.3, 1.2, 1, 1, 1] }, duration);
  await linger(duration);
  sign.remove();
}

/**
 * @param {HTMLElement} element
 * @param {number} duration
 */
export function crumble(element, duration) {
  const end = { opacity: 0, scale: 0.6, rotate: "14deg", filter: "grayscale(1)" };
  return animate(element, end, duration, { fill: "forwards", easing: "ease-in" });
}

/**
 * @param {HTMLElement} element
 * @param {number} duration
 */
export function arrive(element, duration) {
  return animate(element, { scale: [0.2, 1.12, 1], opacity: [0, 1, 1] }, duration);
}

/**
 * Sees off a minion that has left the page: it shrinks away, or flies into another.
 *
 * @param {HTMLElement} element
 * @param {DOMRect} from where it was
 * @param {Element | undefined} into
 * @param {number} duration
 */
export async function depart(element, from, into, duration) {
  const to = into?.getBoundingClientRect() ?? from;
  const place = { "--x": `${from.x}px`, "--y": `${from.y}px`, "--width": `${from.width}px` };
  const shade = h("div", { class: "departing", inert: true, ...place }, element);
  const [x, y] = between(from, to);
  element.style.translate = "";
  document.body.append(shade);
  const end = { translate: `${x}px ${y}px`, scale: 0.4, opacity: into ? 0.6 : 0 };
  await animate(shade, end, into ? duration : duration / 3, { easing: "ease-in" });
  shade.remove();
}

/**
 * From the middle of one box to the middle of another.
 *
 * @param {DOMRect} from
 * @param {DOMRect} to
 */
function between(from, to) {
  return [
    to.x + to.width / 2 - (from.x + from.width / 2),
    to.y + to.height / 2 - (from.y + from.height / 2),
  ];
}
