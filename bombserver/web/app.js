/** Bomb's page: sits down at the table that the address names, and stays connected to it. */

/** @import { Packet } from "./protocol.js" */

import { sentence } from "../shared/api.js";
import { byId, fill, set, showScreen } from "../shared/dom.js";
import { furnishHeader } from "../shared/hall.js";
import { inviteBox, showInvite } from "../shared/invite.js";
import { Socket } from "../shared/socket.js";
import { tabStore } from "../shared/storage.js";
import { toast } from "../shared/toast.js";
import { Lane } from "./lane.js";
import { PASSES, parse } from "./protocol.js";
import { showMe, showScores } from "./scores.js";
import { offerNewTable, readAddress } from "./tables.js";

// Above any seat that can be picked, so those who pick none sit in order of arrival.
const ANY_SEAT = 1000;

/** The closes that trying again at once would not cure. */
const FAREWELLS = new Map([
  [4001, ["Still there?", "Bombs kept going off in your hands, so the table went on without you."]],
  [1013, ["No seat is free", ""]],
  [1008, ["The server closed your seat", ""]],
]);

const table = readAddress();
const seatInput = byId("seat", HTMLInputElement);
/** @type {Socket | undefined} */
let socket;
/** @type {Lane[]} */
let lanes = [];
let players = 0;

function sitDown() {
  socket?.close();
  for (const lane of lanes) lane.stop();
  showScreen("game");
  socket = new Socket(`${table.path}ws${table.query}`, {
    onMessage: (text) => receive(parse(text)),
    onClose,
  });
}

/** @param {Packet} packet */
function receive(packet) {
  switch (packet.kind) {
    case "hello": {
      const send = (/** @type {string} */ text) => socket?.send(text) ?? false;
      players = 0;
      lanes = Array.from({ length: packet.bombs }, (_, index) => new Lane(index, send));
      fill(
        byId("lanes"),
        lanes.map((lane) => lane.element),
      );
      set(byId("lanes"), { "data-crowded": packet.bombs > 4 });
      send(`olleh\n${tabStore.get("bomb.seat", ANY_SEAT)}`);
      break;
    }
    case "name":
      showMe(packet.name, packet.colour);
      break;
    case "status":
      lanes[packet.bomb].show(packet.where);
      break;
    case "board":
      players = packet.standings.length;
      for (const lane of lanes) lane.setRing(players);
      showScores(packet.standings);
  }
  showPrompt();
}

function showPrompt() {
  const held = lanes.filter((lane) => lane.heldSince !== null).length;
  let prompt = "Get ready…";
  if (players === 0) prompt = "Finding a seat…";
  else if (players === 1) prompt = "Waiting for a friend. Send them this link:";
  else if (held) prompt = held > 1 ? `You have ${held} bombs. Pass them on!` : "Pass it on, quick!";
  fill(byId("prompt"), prompt);
  byId("waiting").hidden = players !== 1;
}

/** @param {CloseEvent} event */
function onClose({ code, reason }) {
  players = 0;
  for (const lane of lanes) lane.stop();
  showPrompt();
  const farewell = FAREWELLS.get(code);
  if (!farewell) return true;
  const [title, words] = farewell;
  fill(byId("away-title"), title);
  fill(byId("away-reason"), words || sentence(reason));
  showScreen("away");
  byId("away-title").focus();
  return false;
}

/**
 * A key passes the bomb that is nearest to going off.
 *
 * @param {KeyboardEvent} event
 */
function onKey(event) {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target instanceof Element && event.target.closest("input, dialog")) return;
  const key = event.key.toLowerCase();
  const pass = PASSES.find(({ keys }) => keys.some((candidate) => candidate === key));
  if (!pass) return;
  event.preventDefault();
  const held = lanes.filter((lane) => lane.canPass);
  held.sort((a, b) => Number(a.heldSince) - Number(b.heldSince))[0]?.pass(pass);
}

/** @param {SubmitEvent} event */
function changeSeat(event) {
  event.preventDefault();
  const seat = seatInput.value ? seatInput.valueAsNumber : null;
  tabStore.set("bomb.seat", seat);
  toast(seat ? `You are now in seat ${seat}.` : "You now sit at the right-hand end.");
  // Gives the keys back to the game, and puts a phone's keyboard away.
  seatInput.blur();
  scrollTo(0, 0);
  sitDown();
}

furnishHeader();
if (new URLSearchParams(location.search).has("new")) {
  offerNewTable();
  showScreen("setup");
} else {
  const link = table.path + table.query;
  seatInput.value = tabStore.get("bomb.seat", "");
  fill(byId("table-name"), table.name ? `Table “${table.name}”` : "Public table");
  fill(byId("waiting"), inviteBox(link));
  byId("invite").hidden = false;
  byId("invite").addEventListener("click", () => showInvite(link));
  byId("seat-form").addEventListener("submit", changeSeat);
  byId("rejoin").addEventListener("click", sitDown);
  addEventListener("keydown", onKey);
  sitDown();
}
