/** The first screen: a name, and a way into a match. */

/** @import { Seat, Way } from "./seats.js" */

import { h, icon } from "../shared/dom.js";
import { browserStore } from "../shared/storage.js";
import { address } from "./address.js";
import { button, linkButton, mark } from "./parts.js";
import { knownSeats, randomCode } from "./seats.js";

const LONGEST_NAME = 32;
const LONGEST_CODE = 64;

/**
 * @typedef {object} Doors
 * @property {(way: Way) => void} join
 * @property {(seat: Seat) => void} resume
 */

/** @param {Doors} doors */
export function entrance({ join, resume }) {
  const code = h("input", {
    class: "input",
    required: true,
    maxlength: LONGEST_CODE,
    pattern: ".*\\S.*",
    autocapitalize: "none",
    autocomplete: "off",
    placeholder: "Room code",
    "aria-label": "Room code",
  });
  const seat = knownSeats().find(({ over }) => !over);
  return welcome(
    "Recruit monsters, line them up and let them fight. The last hero standing wins.",
    seat && returnButton(seat, resume),
    nameField(),
    button(seat ? "big" : "primary big", () => join({ bots: 3 }), icon("bot"), "Play three bots"),
    h(
      "div",
      { class: "pair" },
      button("", () => join({}), mark("swords"), "Quick match"),
      button("", () => join({ room: randomCode() }), icon("invite"), "Private room"),
    ),
    form("invite", () => join({ room: code.value.trim() }), code, submit("", "Join")),
  );
}

/**
 * What a friend sees on opening an invite link.
 *
 * @param {string} room
 * @param {Doors} doors
 */
export function invitation(room, { join, resume }) {
  const seat = knownSeats().find(({ way, over }) => way.room === room && !over);
  const enter = submit(seat ? "big" : "primary big", "Join the room");
  return welcome(
    `You are invited to room ${room}.`,
    seat && returnButton(seat, resume),
    form("stack", () => join({ room }), nameField(), enter),
    linkButton("", address({ room, watch: "" }), icon("eye"), "Just watch"),
  );
}

/**
 * @param {string} words
 * @param {...(HTMLElement | undefined)} ways
 */
function welcome(words, ...ways) {
  const faces = ["monstrous-macaw", "eternal-knight", "yogg-saron", "imp-mama", "mama-bear"];
  const troupe = faces.map((name) => h("img", { src: `static/art/${name}.svg`, alt: "" }));
  return h(
    "section",
    { class: "entrance" },
    h(
      "div",
      { class: "billboard felt" },
      h("div", { class: "troupe" }, troupe),
      h("h1", {}, "Maw"),
      h("p", {}, words),
    ),
    h("div", { class: "panel stack" }, ways),
  );
}

function nameField() {
  /** @type {HTMLInputElement} */
  const input = h("input", {
    class: "input",
    value: browserStore.get("name", ""),
    maxlength: LONGEST_NAME,
    autocomplete: "nickname",
    placeholder: "Optional",
    oninput: () => browserStore.set("name", input.value.trim()),
  });
  return h("label", { class: "field" }, "Your name", input);
}

/**
 * @param {Seat} seat
 * @param {Doors["resume"]} resume
 */
function returnButton(seat, resume) {
  return button("primary big", () => resume(seat), icon("play"), "Return to your match");
}

/**
 * @param {string} style
 * @param {() => void} action
 * @param {...HTMLElement} fields
 */
function form(style, action, ...fields) {
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    action();
  };
  return h("form", { class: style, onsubmit }, fields);
}

/**
 * @param {string} style
 * @param {string} label
 */
function submit(style, label) {
  return h("button", { class: `button ${style}` }, label);
}
