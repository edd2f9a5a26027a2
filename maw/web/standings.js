/** The end: who came where, and what to do next. */

/** @import { Child } from "../shared/dom.js" */
/** @import { GameOver } from "./protocol.js" */

import { h, icon } from "../shared/dom.js";
import { HEROES } from "./catalogue.js";
import { avatar, heart, ordinal, playerName } from "./parts.js";

/**
 * @param {GameOver} ending
 * @param {string | null} you
 * @param {...Child} ways
 */
export function standings({ standings, winner }, you, ...ways) {
  const star = standings.find(({ player_id }) => player_id === you) ?? standings[0];
  const won = star.player_id === winner;
  const yours = won ? "You win!" : `You came ${ordinal(star.place ?? standings.length)}`;
  const rows = standings.map(({ player_id, name, hero, place, health }) =>
    h(
      "li",
      { "aria-current": player_id === you },
      h("strong", {}, place ? ordinal(place) : "–"),
      avatar(hero),
      h("div", {}, playerName(name), h("small", { class: "muted" }, HEROES[hero].name)),
      health > 0 && heart(health),
    ),
  );
  return h(
    "section",
    { class: "ending felt stack", "data-won": won },
    h("div", { class: "laureate" }, won && icon("crown"), avatar(star.hero)),
    h("h1", {}, you ? yours : [playerName(star.name), " wins"]),
    winner === null && h("p", { class: "muted" }, "The others are still playing."),
    h("ol", { "aria-label": "Standings" }, rows),
    h("div", { class: "row" }, ...ways),
  );
}
