/** What each minion and hero is, as the server lists them, and their portraits. */

import { request } from "../shared/api.js";
import { h } from "../shared/dom.js";

/**
 * @typedef {object} Kind
 * @property {string} card_id
 * @property {string} name
 * @property {string} text
 * @property {string} golden_text
 * @property {number} attack
 * @property {number} health
 * @property {number} sim_tier
 * @property {string | null} tribe
 * @property {string | null} target_tribe the tribe that its battlecry can be aimed at
 * @property {string[]} keywords
 */

/**
 * @typedef {object} Hero
 * @property {string} card_id
 * @property {string} name
 * @property {string} text
 * @property {number} hero_power_cost
 * @property {boolean} passive
 * @property {boolean} needs_target
 */

/** @type {Record<string, Kind>} */
export const KINDS = {};
/** @type {Record<string, Hero>} */
export const HEROES = {};

export async function loadCatalogue() {
  const { minions, tokens, heroes } = await request("GET", "api/cards");
  for (const kind of [...minions, ...tokens]) KINDS[kind.card_id] = kind;
  for (const hero of heroes) HEROES[hero.card_id] = hero;
  // Fetched now, so that a summoned minion never arrives before its face does.
  for (const id of Object.keys({ ...HEROES, ...KINDS })) portrait(id);
}

/** @param {string} name "Spawn of N'Zoth" gives "spawn-of-nzoth" */
export function slug(name) {
  return name.toLowerCase().replaceAll("'", "").replaceAll(" ", "-");
}

/** @param {string} cardId a minion's or a hero's */
export function portrait(cardId) {
  const { name } = KINDS[cardId] ?? HEROES[cardId];
  const src = `static/art/${slug(name)}.svg`;
  return h("img", { class: "portrait", src, alt: "", draggable: "false" });
}

/**
 * @param {string} cardId
 * @param {string | null} tribe
 */
export function isOfTribe(cardId, tribe) {
  return tribe !== null && [tribe, "All"].includes(KINDS[cardId].tribe ?? "");
}
