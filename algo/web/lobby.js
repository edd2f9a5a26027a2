/** A room before its game starts. */

/** @import { Room } from "./protocol.js" */

import { byId, fill, h, icon, showScreen } from "../shared/dom.js";
import { inviteBox } from "../shared/invite.js";
import { announce } from "../shared/toast.js";
import { act, pageOf, post } from "./protocol.js";
import { savedName, takeSeat } from "./seating.js";
import { nameplate } from "./table.js";

/** @param {string} id */
export function prepareLobby(id) {
  const form = byId("join-form", HTMLFormElement);
  form.player.value = savedName();
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act(() => takeSeat(id, form.player.value));
  });
  byId("add-computer").addEventListener("click", () => act(() => post(`/${id}/bot`)));
  fill(byId("lobby-invite"), inviteBox(pageOf(id)));
}

/** @param {Room} room */
export function showLobby(room) {
  const free = room.num_players - room.names.length;
  const title = `Waiting for ${free} more ${free === 1 ? "player" : "players"}`;
  if (byId("lobby-title").textContent !== title) announce(title);
  fill(byId("lobby-title"), title);
  fill(
    byId("chairs"),
    room.names.map((_, seat) => h("li", {}, nameplate(room, seat + 1))),
    Array.from({ length: free }, () => h("li", { class: "free" }, icon("person"), "Free seat")),
  );
  const seated = room.your_index !== null;
  if (seated && byId("join-form").contains(document.activeElement)) byId("lobby-title").focus();
  byId("join-form").hidden = seated;
  byId("seated").hidden = !seated;
  showScreen("lobby");
}
