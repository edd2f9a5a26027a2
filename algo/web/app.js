/** Algo's page: the room that the address names, or else the form that makes one. */

import { byId, set, showScreen } from "../shared/dom.js";
import { furnishHeader } from "../shared/hall.js";
import { browserStore } from "../shared/storage.js";
import { act, pageOf } from "./protocol.js";
import { followRoom } from "./room.js";
import { createRoom, savedName, takeSeat } from "./seating.js";

function showStart() {
  const form = byId("start-form", HTMLFormElement);
  form.player.value = savedName();
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const players = Number(form.players.value);
    const computers = event.submitter?.id === "versus-computer" ? players - 1 : 0;
    act(async () => {
      const id = await createRoom(players, Number(form.seconds.value) || null);
      await takeSeat(id, form.player.value, computers);
      location.assign(pageOf(id));
    });
  });
  const unfinished = browserStore.get("algo.room", "");
  set(byId("resume"), { hidden: !unfinished, href: pageOf(unfinished) });
  showScreen("start");
}

async function playComputer() {
  try {
    const id = await createRoom(2, null);
    await takeSeat(id, savedName(), 1);
    // Replaced, so that Back does not deal yet another game.
    location.replace(pageOf(id));
  } catch (error) {
    showStart();
    throw error;
  }
}

furnishHeader();
const here = location.pathname.slice(new URL(document.baseURI).pathname.length);
const id = /^room\/([^/]+)/.exec(here)?.[1];
if (id) followRoom(id);
else if (new URLSearchParams(location.search).has("play")) act(playComputer);
else showStart();
