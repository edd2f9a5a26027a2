/** The recruiting screen. It turns taps, drags and keys into moves, and shows the result. */

/** @import { Act, Offer, Player } from "../protocol.js" */
/** @import { Aim, Spot } from "./moves.js" */

import { h, set } from "../../shared/dom.js";
import { announce } from "../../shared/toast.js";
import { details } from "../minion.js";
import { refill } from "../parts.js";
import { Bars } from "./bars.js";
import { askForTarget, hint, offerMoves } from "./counter.js";
import { enableDragging } from "./drag.js";
import { ARROWS, neighbour } from "./keys.js";
import { Moves, spotsOf } from "./moves.js";
import { offerPanel } from "./offers.js";
import { Zones } from "./zones.js";

export class Tavern {
  element;
  #player;
  #moves;
  #bars;
  #zones = new Zones();
  #counter = h("div", { class: "counter" });
  #front;
  /** @type {string | undefined} */
  #chosen;
  /** @type {string | undefined} */
  #hovered;
  /** @type {Aim | undefined} */
  #aim;
  /** @type {{ id: string, panel: HTMLElement } | undefined} */
  #offer;

  /**
   * @param {Player} player
   * @param {Act} act
   */
  constructor(player, act) {
    this.#player = player;
    this.#moves = new Moves(
      act,
      () => this.#player,
      (aim) => this.#startAiming(aim),
    );
    this.#bars = new Bars(this.#moves);
    const { shop, board, hand } = this.#zones;
    this.#front = h("div", { class: "front" }, this.#bars.top, shop, this.#counter);
    this.element = h("div", { class: "tavern" }, this.#front, board, hand, this.#bars.bottom);
    set(this.element, {
      onclick: (event) => this.#click(event),
      onpointerover: (event) => this.#hover(event),
      onpointerleave: (event) => this.#hover(event),
    });
    enableDragging(this.element, {
      onLift: (piece) => this.#lift(piece),
      onDrop: (piece, place) => this.#drop(piece, place),
    });
  }

  /**
   * @param {Player} player
   * @param {Offer | undefined} offer
   */
  update(player, offer) {
    this.#player = player;
    this.#zones.update(player, this.element);
    this.#bars.update(player);
    this.#showOffer(offer);
    this.#showChoice();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (this.#offer || event.ctrlKey || event.metaKey || event.altKey) return;
    const spot = this.#spotAt(document.activeElement) ?? this.#moves.find(this.#chosen);
    const arrow = ARROWS[event.key];
    const key = event.key.toLowerCase();
    if (arrow && event.shiftKey) {
      if (spot && arrow[0]) this.#moves.shift(spot, arrow[0]);
    } else if (arrow) this.#step(spot, arrow);
    else if (event.repeat) return;
    else if (key === "escape") this.#choose(undefined);
    else if (key === "s" && spot && spot.zone !== "shop") this.#moves.sell(spot);
    else if (key in this.#bars.keys) this.#bars.keys[key].click();
    else return;
    event.preventDefault();
  }

  /**
   * @param {Spot | undefined} from
   * @param {[number, number]} direction
   */
  #step(from, direction) {
    const spots = spotsOf(this.#player).filter(
      ({ card }) => this.#aim?.targets.includes(card.instance_id) ?? true,
    );
    const id = neighbour(spots, from, direction)?.card.instance_id;
    this.#zones.pieces.get(id ?? "")?.element.focus();
    if (!this.#aim) this.#choose(id);
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const target = /** @type {Element} */ (event.target);
    if (this.#offer || target.closest(".button, .details")) return;
    const spot = this.#spotAt(target);
    const id = spot?.card.instance_id;
    const chosen = this.#moves.find(this.#chosen);
    const slot = boardSlot(target.closest("[data-drop]"));
    const aim = this.#aim;
    if (aim) {
      this.#choose(undefined);
      if (id && aim.targets.includes(id)) aim.fire(id);
    } else if (spot && id === this.#chosen && spot.zone !== "board") this.#moves.use(spot);
    else if (!spot && chosen && slot !== undefined) this.#moves.place(chosen, slot);
    else this.#choose(id === this.#chosen ? undefined : id);
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    if (event.pointerType !== "mouse") return;
    const id = this.#spotAt(/** @type {Element} */ (event.target))?.card.instance_id;
    if (id === this.#hovered) return;
    this.#hovered = id;
    this.#showChoice();
  }

  /** @param {HTMLElement} piece */
  #lift(piece) {
    const spot = this.#spotAt(piece);
    if (!spot || this.#offer || this.#aim) return false;
    this.#choose(spot.card.instance_id);
    set(this.element, { "data-dragging": spot.zone });
    return true;
  }

  /**
   * @param {HTMLElement} piece
   * @param {HTMLElement | undefined} place
   */
  async #drop(piece, place) {
    const spot = this.#spotAt(piece);
    const zone = place?.dataset.drop;
    const slot = boardSlot(place);
    set(this.element, { "data-dragging": null });
    this.#choose(undefined);
    if (!spot) return;
    if (slot !== undefined) await this.#moves.place(spot, slot);
    else if (zone === "shop" && spot.zone !== "shop") await this.#moves.sell(spot);
    else if (zone && zone !== spot.zone) await this.#moves.use(spot);
    this.#zones.update(this.#player, this.element);
  }

  /** @param {string | undefined} id */
  #choose(id) {
    this.#chosen = id;
    this.#hovered = undefined;
    this.#aim = undefined;
    this.#showChoice();
  }

  /** @param {Aim} aim */
  #startAiming(aim) {
    this.#aim = aim;
    this.#showChoice();
    this.#zones.pieces.get(aim.targets[0])?.element.focus();
    announce(aim.prompt);
  }

  #showChoice() {
    const aim = this.#aim;
    const chosen = this.#moves.find(this.#chosen);
    const hovered = this.#moves.find(this.#hovered);
    const cancel = () => this.#choose(undefined);
    if (aim) refill(this.#counter, askForTarget(aim, cancel));
    else if (hovered && hovered.card !== chosen?.card) refill(this.#counter, details(hovered.card));
    else if (chosen) refill(this.#counter, offerMoves(chosen, this.#player, this.#moves));
    else refill(this.#counter, hint(this.#player));
    set(this.element, { "data-aiming": Boolean(aim), "data-chosen": aim ? null : chosen?.zone });
    for (const [id, { element }] of this.#zones.pieces) {
      const isTarget = aim?.targets.includes(id) ?? false;
      set(element, { "aria-pressed": !aim && id === this.#chosen, "data-target": isTarget });
    }
  }

  /** @param {Offer | undefined} offer */
  #showOffer(offer) {
    if (offer?.request_id === this.#offer?.id) return;
    this.#offer?.panel.remove();
    this.#offer = offer && { id: offer.request_id, panel: offerPanel(offer, this.#moves.act) };
    for (const part of [...this.#front.children, this.#bars.bottom]) {
      part.toggleAttribute("inert", Boolean(offer));
    }
    if (!this.#offer) return;
    this.#choose(undefined);
    this.#front.append(this.#offer.panel);
    this.#offer.panel.focus();
  }

  /** @param {Element | null} element */
  #spotAt(element) {
    return this.#moves.find(element?.closest("[data-key]")?.getAttribute("data-key"));
  }
}

/** @param {Element | null | undefined} place */
function boardSlot(place) {
  const slot = Number(place?.getAttribute("data-drop") ?? Number.NaN);
  return Number.isNaN(slot) ? undefined : slot;
}
