/** Small pieces that several screens are built from. */

/** @import { Child, Prop } from "../shared/dom.js" */

import { byId, fill, h, icon } from "../shared/dom.js";
import { animate } from "../shared/motion.js";
import { portrait } from "./catalogue.js";

/** @param {string} name one of Maw's own icons */
export function mark(name) {
  return icon(name, "static/icons.svg");
}

/**
 * @param {string} style such as "primary big"
 * @param {() => unknown} onclick
 * @param {...Child} content
 */
export function button(style, onclick, ...content) {
  return h("button", { class: `button ${style}`, type: "button", onclick }, ...content);
}

/**
 * A link that looks like a button.
 *
 * @param {string} style
 * @param {string} href
 * @param {...Child} content
 */
export function linkButton(style, href, ...content) {
  return h("a", { class: `button ${style}`, href }, ...content);
}

/** @param {number | string} amount */
export function coin(amount) {
  return h("span", { class: "coin" }, amount, h("span", { class: "visually-hidden" }, " gold"));
}

/** @param {string} name */
export function playerName(name) {
  return h("span", { class: "name" }, name);
}

/**
 * @param {string} heroId
 * @param {Record<string, Prop>} [props]
 */
export function avatar(heroId, props) {
  return h("span", { class: "avatar", ...props }, portrait(heroId));
}

/** @param {number} health */
export function heart(health) {
  const unit = h("span", { class: "visually-hidden" }, " health");
  return h("span", { class: "heart" }, mark("heart"), Math.max(health, 0), unit);
}

/** @param {number} tier */
export function stars(tier) {
  return h("span", { class: "stars", role: "img", "aria-label": `tier ${tier}` }, "★".repeat(tier));
}

/** @param {number} place 1 to 4 */
export function ordinal(place) {
  return ["1st", "2nd", "3rd", "4th"][place - 1];
}

/**
 * Replaces the children only if they differ, which keeps focus and a half-made click alive.
 *
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function refill(parent, ...children) {
  const wanted = h("div", {}, ...children).childNodes;
  const present = parent.childNodes;
  const same = [...wanted].every((node, index) => node.isEqualNode(present[index]));
  if (!same || wanted.length !== present.length) fill(parent, [...wanted]);
}

/**
 * Draws the eye to something that has just changed.
 *
 * @param {Element} element
 */
export function pulse(element, duration = 400) {
  return animate(element, { scale: [1, 1.45, 1] }, duration);
}

/**
 * Makes this the whole of the page under the header.
 *
 * @param {HTMLElement} view
 */
export function show(view) {
  const screen = byId("screen");
  if (screen.firstElementChild === view) return;
  fill(screen, view);
  if (!document.querySelector("dialog:modal")) screen.focus({ preventScroll: true });
}

/**
 * Shows a screen that explains why there is no game here, and offers ways on.
 *
 * @param {string} title
 * @param {string} words
 * @param {...Child} ways
 */
export function showNotice(title, words, ...ways) {
  const back = linkButton("", "./", "Back to Maw");
  const art = h("img", { class: "portrait", src: "static/art/harmless-bonehead.svg", alt: "" });
  fill(byId("tools"));
  show(
    h(
      "section",
      { class: "notice panel stack", role: "alert" },
      h("span", { class: "avatar" }, art),
      h("h1", {}, title),
      h("p", { class: "muted" }, words),
      h("div", { class: "row" }, ...ways, back),
    ),
  );
}
