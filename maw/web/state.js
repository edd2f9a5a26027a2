/** Keeps the last full state current, by applying each delta's changes to it. */

/** @import { Change, Player, State } from "./protocol.js" */

/**
 * @param {State} state
 * @param {string | null} id
 */
export function playerOf(state, id) {
  return state.players.find((player) => player.player_id === id);
}

/**
 * @param {State} state
 * @param {Change} change
 */
export function applyChange(state, change) {
  if (change.op === "phase") state.phase = change.value;
  const player = playerOf(state, change.player_id);
  if (player) changePlayer(player, change);
}

/**
 * @param {Player} player
 * @param {Change} change
 */
function changePlayer(player, change) {
  switch (change.op) {
    case "gold":
      player.gold = change.value;
      break;
    case "hero_health":
      player.health = player.hero.health = change.value;
      break;
    case "armor":
      player.armor = player.hero.armor = change.value;
      break;
    case "timer_tick":
      player.timer_ms = change.value;
      break;
    case "freeze_state":
      player.flags.shop_frozen = change.value;
      break;
    case "shop_update":
      for (const { index, ...card } of change.slots) {
        player.shop[index] = card.card_id ? { ...card, slot: index } : null;
      }
      break;
    case "hand_add":
      player.hand.push(change.card);
      break;
    case "hand_remove":
      player.hand = player.hand.filter((card) => card.instance_id !== change.instance_id);
      break;
    case "board_insert":
    case "board_update":
    case "board_remove":
      player.board = player.board.filter((card) => card.slot !== change.slot);
      if (change.op !== "board_remove") player.board.push(change);
      player.board.sort((left, right) => left.slot - right.slot);
      break;
    case "player_update":
      Object.assign(player, change.fields);
      break;
  }
}
