/** What the server says of itself, and what a game says of itself in `static/card.json`. */

import { request } from "./api.js";
import { openDialog } from "./dialog.js";
import { h, icon, set } from "./dom.js";
import { toast } from "./toast.js";

/**
 * @typedef {object} Hall
 * @property {{ name: string, summary: string, playing: number }[]} games
 * @property {string} home
 * @property {string | null} public_url
 */

/**
 * How a game presents itself. Every field may be left out.
 *
 * @typedef {object} Card
 * @property {string} [title]
 * @property {string} [accent] a light CSS colour
 * @property {string} [art] a 4:3 picture in the game's `static/`, whose top corners get cut off
 * @property {string[]} [facts] such as "2–4 players"
 * @property {{ label: string, href: string }[]} [play] ways in, best first, from the game's root
 * @property {string[]} [how_to_play]
 */

/** @returns {Promise<Hall>} */
export function fetchHall() {
  return request("GET", "api/hall");
}

/**
 * @param {Card} card
 * @param {string} [title]
 */
export function showHowToPlay(card, title = card.title) {
  const steps = (card.how_to_play ?? []).map((step) => h("li", {}, step));
  const dialog = openDialog(`How to play ${title}`, h("ol", { class: "steps" }, steps));
  set(dialog, { "--accent": card.accent });
}

/** Adds the way home and "How to play" to a game's `<header class="topbar">` and its `<nav>`. */
export function furnishHeader() {
  const home = h("a", { class: "button quiet", "aria-label": "All games" }, icon("hall"));
  document.querySelector(".topbar")?.prepend(home);
  fetchHall().then(
    (hall) => set(home, { href: hall.home, title: "All games" }),
    () => home.remove(),
  );
  const onclick = () =>
    request("GET", "static/card.json").then(showHowToPlay, (error) => toast(error.message, "bad"));
  const label = h("span", {}, "How to play");
  document
    .querySelector(".topbar nav")
    ?.append(h("button", { class: "button quiet", onclick }, icon("help"), label));
}
