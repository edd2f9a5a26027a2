/** The questions that the tavern asks: discover a minion, or choose one of two effects. */

/** @import { Act, Offer } from "../protocol.js" */

import { h } from "../../shared/dom.js";
import { KINDS, slug } from "../catalogue.js";
import { Piece } from "../minion.js";
import { mark } from "../parts.js";

/**
 * A panel that lies over the shop, so that the board and the clock stay in view.
 *
 * @param {Offer} offer
 * @param {Act} answer
 */
export function offerPanel(offer, answer) {
  if (offer.type === "discover_offer") {
    const options = offer.options.map((option) => {
      const { card_id } = option;
      const { element } = new Piece({ ...option, instance_id: card_id });
      element.onclick = () => answer("DISCOVER_CHOICE", { request_id: offer.request_id, card_id });
      return element;
    });
    return panel("Triple! Discover a minion", options);
  }
  const options = offer.options.map(({ option, text }) => {
    const onclick = () => answer("CHOOSE_ONE", { option });
    return h("button", { class: "option", type: "button", onclick }, mark(slug(option)), text);
  });
  return panel(`${KINDS[offer.source].name}: choose one`, options);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} options
 */
function panel(title, options) {
  return h(
    "section",
    { class: "offer", role: "dialog", "aria-label": title, tabindex: -1 },
    h("h2", {}, title),
    h("div", { class: "cards" }, options),
  );
}
