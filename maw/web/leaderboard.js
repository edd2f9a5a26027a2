/** Who is still standing, with how much health, and whom you meet next. */

/** @import { Player } from "./protocol.js" */

import { openDialog } from "../shared/dialog.js";
import { h, icon, set } from "../shared/dom.js";
import { glide } from "../shared/motion.js";
import { HEROES, KINDS } from "./catalogue.js";
import { boardOnShow } from "./minion.js";
import { avatar, heart, mark, ordinal, playerName, refill, stars } from "./parts.js";

/**
 * As much of a player as a replay knows, and the rest if it is known.
 *
 * @typedef {Pick<Player, "player_id" | "name" | "health" | "tavern_tier" | "is_dead" | "place" | "board">
 *   & { hero: { card_id: string } } & Partial<Omit<Player, "hero">>} Contender
 */

export class Leaderboard {
  element = h("ol", { class: "leaderboard", "aria-label": "Leaderboard" });
  /** @type {Contender[]} */
  #players = [];

  /**
   * @param {Contender[]} players
   * @param {string | null} you
   */
  update(players, you) {
    this.#players = players.toSorted(
      (a, b) =>
        (a.place ?? 0) - (b.place ?? 0) ||
        b.health - a.health ||
        a.player_id.localeCompare(b.player_id),
    );
    const next = players.find(({ player_id }) => player_id === you)?.next_opponent;
    const rows = this.#players.map((player) => {
      const { player_id } = player;
      const standing = row(player, player_id === you, player_id === next);
      set(standing, { onclick: () => this.#scout(player_id) });
      return h("li", { "data-key": player_id }, standing);
    });
    glide(this.element, () => refill(this.element, rows));
  }

  /** @param {string} id */
  #scout(id) {
    const player = /** @type {Contender} */ (this.#players.find((one) => one.player_id === id));
    const hero = HEROES[player.hero.card_id];
    const about = h("div", {}, h("strong", {}, hero.name), h("p", { class: "muted" }, hero.text));
    const bonuses = Object.entries(player.lasting?.bonuses ?? {}).map(([kind, bonus]) =>
      h(
        "span",
        { class: "chip" },
        `${KINDS[kind]?.name ?? kind} +${bonus.attack}/+${bonus.health}`,
      ),
    );
    openDialog(
      player.name,
      h("div", { class: "closeup" }, avatar(hero.card_id), about),
      bonuses.length > 0 && h("div", { class: "row" }, "For this game:", bonuses),
      h("h3", { class: "eyebrow" }, "Board, as last seen"),
      boardOnShow(player.board),
    );
  }
}

/**
 * @param {Contender} player
 * @param {boolean} isYou
 * @param {boolean} isNext
 */
function row(player, isYou, isNext) {
  const tag = isYou ? "You" : isNext && "Next";
  const life = player.is_dead && player.place ? ordinal(player.place) : heart(player.health);
  return h(
    "button",
    { class: "standing", type: "button", "data-tag": tag || null, "data-dead": player.is_dead },
    avatar(player.hero.card_id, { "data-dead": player.is_dead }),
    playerName(player.name),
    h("span", { class: "facts" }, life, !player.is_dead && stars(player.tavern_tier)),
    tag && h("span", { class: "tag" }, tag),
    !player.is_dead && presence(player),
  );
}

/** @param {Contender} player */
function presence(player) {
  const away = player.connected === false && !player.is_bot;
  if (!away && !player.flags?.ready) return null;
  const label = away ? "away" : "ready";
  const props = { class: `presence ${label}`, role: "img", "aria-label": label, title: label };
  return h("span", props, away ? mark("away") : icon("check"));
}
