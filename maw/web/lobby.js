/** Waiting for four players. */

/** @import { Act, Waiting } from "./protocol.js" */

import { h, icon, set } from "../shared/dom.js";
import { inviteBox } from "../shared/invite.js";
import { address } from "./address.js";
import { button, playerName, refill } from "./parts.js";
import { SEATS } from "./protocol.js";

export class Lobby {
  element;
  #chairs = h("ul", { class: "chairs" });
  #count = h("p", { class: "muted", role: "status" });
  #addBot;
  #timer = 0;

  /**
   * @param {string | undefined} room
   * @param {Act | null} act null for a spectator
   */
  constructor(room, act) {
    this.#addBot = button("primary", () => act?.("ADD_BOT"));
    this.element = h(
      "section",
      { class: "lobby stack" },
      h("h1", {}, room ? `Room ${room}` : "Looking for players"),
      this.#count,
      h("div", { class: "felt" }, this.#chairs),
      room && h("div", { class: "panel stack" }, INVITE, inviteBox(address({ room }))),
      act && this.#addBot,
    );
    this.allowBotsIn(0);
  }

  /**
   * @param {Waiting["seated"]} seated
   * @param {string | null} you
   */
  update(seated, you) {
    const chairs = SEATS.map((id) => {
      const player = seated.find(({ player_id }) => player_id === id);
      if (!player) return h("li", { class: "empty" }, h("i", {}, "?"), "Free seat");
      const away = !player.connected && !player.is_bot;
      const note = id === you ? "You" : player.is_bot ? "Bot" : away ? "Away" : "Here";
      const face = h("i", {}, icon(player.is_bot ? "bot" : "person"));
      const chip = h("span", { class: id === you ? "chip accent" : "chip" }, note);
      return h("li", {}, face, playerName(player.name), chip);
    });
    refill(this.#chairs, chairs);
    refill(this.#count, `${seated.length} of 4 are seated. The match starts when all four are.`);
  }

  /** @param {number} milliseconds */
  allowBotsIn(milliseconds) {
    const wait = milliseconds > 0 && ` in ${Math.ceil(milliseconds / 1000)} s`;
    refill(this.#addBot, icon("bot"), `Add a bot${wait || ""}`);
    set(this.#addBot, { "aria-disabled": Boolean(wait) });
    clearTimeout(this.#timer);
    const step = Math.min(milliseconds, 1000);
    if (wait) this.#timer = setTimeout(() => this.allowBotsIn(milliseconds - step), step);
  }
}

const INVITE = "Send your friends this link, or tell them the room's code.";
