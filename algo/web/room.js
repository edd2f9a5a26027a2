/** Follows one room: takes its events in order, and gives each the time to be seen. */

/** @import { Event, Game, Room } from "./protocol.js" */

import { Refusal, request } from "../shared/api.js";
import { openDialog } from "../shared/dialog.js";
import { byId, h, showScreen } from "../shared/dom.js";
import { showInvite } from "../shared/invite.js";
import { linger } from "../shared/motion.js";
import { Socket } from "../shared/socket.js";
import { browserStore } from "../shared/storage.js";
import { announce, toast } from "../shared/toast.js";
import { showGuess } from "./cards.js";
import { showClock } from "./clock.js";
import { prepareLobby, showLobby } from "./lobby.js";
import { Play } from "./play.js";
import { act, pageOf, post } from "./protocol.js";
import { describe, GameRecord } from "./record.js";

// With more moves than this waiting, the page catches up without acting them out.
const MOST_BEHIND = 4;

/** @param {string} id */
export async function followRoom(id) {
  const record = new GameRecord();
  const play = new Play(id, record);
  /** @type {{ event: Event, arrived: number, first: boolean }[]} */
  const queue = [];
  /** @type {Room | undefined} */
  let room;
  let recordIsStale = true;
  let justOpened = false;
  let draining = false;

  /** @param {string} text */
  async function onMessage(text) {
    queue.push({ event: JSON.parse(text), arrived: performance.now(), first: justOpened });
    justOpened = false;
    if (draining) return;
    draining = true;
    try {
      for (let next = queue.shift(); next; next = queue.shift()) {
        // Whatever happened while the socket was down is only in the history.
        recordIsStale ||= next.first;
        await show(next.event, next.arrived);
      }
    } finally {
      draining = false;
    }
  }

  /**
   * @param {Event} event
   * @param {number} arrived
   */
  async function show(event, arrived) {
    if (event[0] === "room") return showRoom(event[1], arrived);
    const step = recordIsStale ? null : record.add(event);
    if (!step || !room?.board) return;
    announce(describe(step, room));
    if (queue.filter(({ event }) => event[0] === "room").length > MOST_BEHIND) return;
    play.pause(step);
    if (step.attack) await showGuess(step.attack, step.player === room.your_index);
    else if (step.player !== room.your_index) await linger(500);
  }

  /**
   * @param {Room} latest
   * @param {number} arrived
   */
  async function showRoom(latest, arrived) {
    room = latest;
    if (recordIsStale) await loadRecord(room.history_length);
    const seated = room.your_index !== null && !room.board?.winner;
    if (seated) browserStore.set("algo.room", id);
    else if (browserStore.get("algo.room", "") === id) browserStore.set("algo.room", null);
    byId("leave").hidden = !seated;
    byId("invite").hidden = false;
    showClock(room, arrived);
    if (room.board) await play.show(/** @type {Game} */ (room));
    else showLobby(room);
  }

  /** @param {number} length the events after these are on their way through the socket */
  async function loadRecord(length) {
    try {
      /** @type {Event[]} */
      const history = await request("GET", `api/v1/room/${id}/history`);
      record.reset(history.slice(0, length));
      recordIsStale = false;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      toast(`The earlier guesses could not be loaded. ${error.message}`, "bad");
    }
  }

  // A browser cannot read why an upgrade was refused, so the reason is asked for over HTTP.
  async function isMissing() {
    try {
      await request("GET", `api/v1/room/${id}`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.status === 404) {
        showScreen("missing");
        return true;
      }
      if (error.status) toast(error.message, "bad");
    }
    return false;
  }

  function leave() {
    if (!room?.board) return act(() => post(`/${id}/leave`));
    const onclick = () => act(() => post(`/${id}/leave`).then(() => dialog.close()));
    /** @type {HTMLDialogElement} */
    const dialog = openDialog(
      "Leave this game?",
      h("p", {}, "The computer plays on with your cards. You can watch, but not take them back."),
      h("button", { class: "button primary", onclick }, "Leave my seat"),
    );
  }

  if (await isMissing()) return;
  prepareLobby(id);
  byId("leave").addEventListener("click", leave);
  byId("invite").addEventListener("click", () =>
    showInvite(pageOf(id), "Whoever opens this link can take a free seat, or watch."),
  );
  const socket = new Socket(`${pageOf(id)}ws?details`, {
    probe: "",
    onMessage,
    onOpen() {
      queue.length = 0;
      justOpened = true;
    },
    onClose() {
      isMissing().then((missing) => missing && socket.close());
    },
  });
}
