/** The header's buttons during a match. */

import { openDialog } from "../shared/dialog.js";
import { byId, h, icon } from "../shared/dom.js";
import { showInvite } from "../shared/invite.js";
import { address } from "./address.js";
import { button, refill } from "./parts.js";

/**
 * @param {object} options
 * @param {string} [options.match] its id, once it has left the lobby
 * @param {() => void} [options.leave] for a player who is still in it
 */
export function showTools({ match, leave }) {
  const share = () =>
    showInvite(address({ watch: match ?? "" }), "Whoever opens this link can watch the match.");
  refill(
    byId("tools"),
    match && tool("eye", "Invite to watch", share),
    leave &&
      (match ? tool("leave", "Concede", () => confirm(leave)) : tool("leave", "Leave", leave)),
  );
}

/**
 * @param {string} picture
 * @param {string} label
 * @param {() => void} action
 */
function tool(picture, label, action) {
  return button("quiet", action, icon(picture), h("span", {}, label));
}

/** @param {() => void} concede */
function confirm(concede) {
  const yes = () => {
    dialog.close();
    concede();
  };
  const dialog = openDialog(
    "Give up this match?",
    h("p", {}, "Your hero dies at once, and takes the lowest place that is left."),
    h(
      "div",
      { class: "row" },
      button("primary", yes, "Give up"),
      button("", () => dialog.close(), "Play on"),
    ),
  );
}
