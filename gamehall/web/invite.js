/** Links that bring a friend to the same game. */

import { openDialog } from "./dialog.js";
import { h, icon } from "./dom.js";
import { fetchHall } from "./hall.js";
import { toast } from "./toast.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/**
 * The link, on the server's public address if it has one, and a button that copies it.
 *
 * @param {string} path from the game's root
 */
export function inviteBox(path) {
  const link = h("input", { class: "input", readonly: true, "aria-label": "Invite link" });
  link.addEventListener("focus", () => link.select());
  const warning = h(
    "small",
    { hidden: true },
    "This link works on this computer only. For friends on your network, start the server with ",
    h("code", {}, "make party"),
    ".",
  );

  /** @param {string | null} root */
  function show(root) {
    const url = new URL(path, root ?? document.baseURI);
    link.value = url.href;
    warning.hidden = !LOOPBACK.test(url.hostname);
  }
  fetchHall().then(
    (hall) => show(hall.public_url),
    () => show(null),
  );

  function copy() {
    link.select();
    // Unlike navigator.clipboard, this exists on plain HTTP, which is what a LAN has.
    if (document.execCommand("copy")) toast("Link copied.", "good");
    else toast("The link is selected: copy it from there.");
  }
  const button = h("button", { class: "button", type: "button", onclick: copy });
  button.append(icon("copy"), "Copy");
  return h("div", { class: "field" }, h("div", { class: "invite" }, link, button), warning);
}

/**
 * @param {string} path from the game's root
 * @param {string} [words]
 */
export function showInvite(path, words = "Whoever opens this link joins you here.") {
  return openDialog("Invite friends", h("p", {}, words), inviteBox(path));
}
