/** The movements of a fight. With reduced motion, the numbers and captions say the same. */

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
  const x = to.x + to.width / 2 - (from.x + from.width / 2);
  const y = to.y + to.height / 2 - (from.y + from.height / 2);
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
