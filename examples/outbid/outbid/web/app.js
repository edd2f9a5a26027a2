import { byId, fill, h } from "../shared/dom.js";
import { furnishHeader } from "../shared/hall.js";
import { inviteBox } from "../shared/invite.js";
import { Socket } from "../shared/socket.js";
import { browserStore } from "../shared/storage.js";
import { toast } from "../shared/toast.js";

/**
 * @typedef {object} View
 * @property {number[][]} played each finished round's prize, your bid and your rival's
 * @property {number} score
 * @property {number} rival_score
 * @property {number | null} prize
 * @property {number | null} seconds
 * @property {number[]} hand
 * @property {boolean} your_bid
 */

const REFUSED = 1008;

const randomWord = () => crypto.getRandomValues(new BigUint64Array(2)).join("");
const query = new URLSearchParams(location.search);
const computer = query.has("computer");
const table = encodeURIComponent(query.get("table") || randomWord());
const token = browserStore.get("outbid.token", randomWord());
browserStore.set("outbid.token", token);
history.replaceState(null, "", `?table=${table}${computer ? "&computer" : ""}`);
furnishHeader();

/** @type {Socket} */
const socket = new Socket(`table/${table}/ws`, {
  onOpen: () => socket.send(JSON.stringify({ token, computer })),
  onMessage(text) {
    const message = JSON.parse(text);
    if (message.error) toast(message.message, "bad");
    else fill(byId("table"), draw(message));
  },
  onClose({ code, reason }) {
    if (code === REFUSED) fill(byId("table"), h("h2", {}, reason));
    return code !== REFUSED;
  },
});

/** @param {View} view */
function draw({ played, score, rival_score, prize, seconds, hand, your_bid }) {
  if (!prize && !played.length) {
    return [h("h2", {}, "Waiting for a friend"), inviteBox(`?table=${table}`)];
  }
  const verdict = score > rival_score ? "You win" : score < rival_score ? "You lose" : "A draw";
  const cards = hand.map((card) => {
    const onclick = () => socket.send(JSON.stringify({ card }));
    return h("button", { class: "button", disabled: !your_bid, onclick }, card);
  });
  const rounds = played.map(([worth, mine, theirs]) =>
    h("li", {}, `For ${worth}, you bid ${mine} and they bid ${theirs}.`),
  );
  const again = { class: "button primary", href: computer ? "?computer" : "./" };
  return [
    h("h2", {}, prize ? `The prize is ${prize}` : verdict),
    h("p", {}, `You have ${score}, and they have ${rival_score}.`),
    prize && h("p", { class: "muted" }, your_bid ? `Bid within ${seconds} seconds.` : "Waiting…"),
    prize ? h("div", { class: "row" }, cards) : h("a", again, "Play again"),
    h("ol", {}, rounds),
  ];
}
