/** The home page: a door for each game that the server hosts. It knows none of them by name. */

/** @import { Card, Hall } from "./hall.js" */

import { request } from "./api.js";
import { byId, fill, h, icon, set } from "./dom.js";
import { fetchHall, showHowToPlay } from "./hall.js";
import { inviteBox } from "./invite.js";

const REFRESH_MS = 5000;

/** @type {Map<string, HTMLElement>} each game's count of players */
const counters = new Map();

/** @param {Hall["games"][number]} game */
async function door({ name, summary }) {
  const root = `${encodeURIComponent(name)}/`;
  /** @type {Card} */
  const card = await request("GET", `${root}static/card.json`).catch(() => ({}));
  const title = card.title ?? name.charAt(0).toUpperCase() + name.slice(1);
  const ways = card.play ?? [{ label: "Play", href: "" }];
  const counter = h("span", { class: "chip playing" });
  counters.set(name, counter);

  const art = card.art
    ? h("img", { src: `${root}static/${card.art}`, alt: "" })
    : h("span", { class: "initial" }, title.charAt(0));
  // The picture repeats the first button, so keyboards and screen readers pass over it.
  const arch = { class: "arch", href: root + (ways[0]?.href ?? ""), tabindex: -1 };
  const help = { class: "button quiet", onclick: () => showHowToPlay(card, title) };
  return h(
    "article",
    { class: "door", "aria-label": title, "--accent": card.accent },
    h("a", { ...arch, "aria-hidden": true }, art),
    h(
      "div",
      { class: "about" },
      h("div", { class: "title" }, h("h2", {}, title), counter),
      h("p", {}, summary),
      card.facts && h("p", { class: "eyebrow" }, card.facts.join(" · ")),
    ),
    h(
      "div",
      { class: "ways" },
      ways.map(({ label, href }, place) =>
        h("a", { class: place ? "button" : "button primary", href: root + href }, label),
      ),
      card.how_to_play && h("button", help, icon("help"), "How to play"),
    ),
  );
}

function showParty() {
  fill(
    byId("party"),
    h("img", { src: "api/qr.svg", alt: "QR code of this page's address" }),
    h(
      "div",
      { class: "stack" },
      h("h2", {}, "Bring a phone"),
      h("p", { class: "muted" }, "Scan the code or open the link. There is nothing to install."),
      inviteBox(""),
    ),
  );
  byId("party").hidden = false;
}

async function refresh() {
  const hall = await fetchHall();
  if (hall.games.length !== counters.size || hall.games.some(({ name }) => !counters.has(name))) {
    counters.clear();
    fill(byId("doors"), await Promise.all(hall.games.map(door)));
  }
  if (hall.public_url && byId("party").hidden) showParty();
  for (const { name, playing } of hall.games) {
    const counter = counters.get(name);
    if (!counter) continue;
    fill(counter, `${playing} playing`);
    set(counter, { "data-busy": playing > 0 });
  }
}

async function keepFresh() {
  const trouble = byId("trouble");
  try {
    if (!document.hidden || !counters.size) await refresh();
    trouble.hidden = true;
  } catch (error) {
    if (trouble.hidden) fill(trouble, /** @type {Error} */ (error).message);
    trouble.hidden = false;
  }
  setTimeout(keepFresh, REFRESH_MS);
}

keepFresh();
