// `node firestone.js FILE FIGHTS`: a match-up's odds, as `gamehall maw odds --json` gives them.
// Firestone fetches its card list from the web. Here it is handed the few cards in play instead;
// what each card does is in its own code.

import { readFileSync } from "node:fs";
import { AllCardsService } from "@firestone-hs/reference-data";
import { simulateBattle } from "@firestone-hs/simulate-bgs-battle";
import { CardsData } from "@firestone-hs/simulate-bgs-battle/dist/cards/cards-data.js";

const PLAIN = "CS2_122";
const CARDS = [
  // Firestone's id, attack, health, mechanics
  [PLAIN, 1, 1],
  ["BG_KAR_005", 1, 1, "DEATHRATTLE"],
  ["BG_KAR_005a", 3, 2],
  ["BG_CFM_316", 2, 2, "DEATHRATTLE"],
  ["BG_CFM_316t", 1, 1],
  ["BG_OG_256", 2, 2, "DEATHRATTLE"],
  ["BG28_300", 1, 1, "DEATHRATTLE"],
  ["BG_ICC_026t", 1, 1],
  ["BG25_010", 2, 1, "DEATHRATTLE"],
  ["BG25_010t", 2, 1, "REBORN"],
  ["BG25_354", 1, 7],
];
const FIRESTONE_IDS = { KAR_004: "BG_KAR_005", KAR_005: "BG_CFM_316", OG_256: "BG_OG_256" };

const cards = new AllCardsService();
cards.initializeCardsDbFromCards(
  CARDS.map(([id, attack, health, ...mechanics], index) => {
    return {
      id,
      dbfId: index + 1,
      name: id,
      type: "Minion",
      techLevel: 1,
      attack,
      health,
      mechanics,
    };
  }),
);

let entities = 0;
const side = (minions) => ({
  player: {
    cardId: "TB_BaconShop_HERO_PH",
    hpLeft: 40,
    tavernTier: 1,
    heroPowers: [],
    questEntities: [],
  },
  board: minions.map(({ card_id, attack, health }) => ({
    entityId: ++entities,
    cardId: FIRESTONE_IDS[card_id] ?? card_id ?? PLAIN,
    attack,
    health,
  })),
});

const { a, b } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const battle = {
  playerBoard: side(a),
  opponentBoard: side(b),
  gameState: { currentTurn: 8 },
  options: {
    numberOfSimulations: Number(process.argv[3]),
    maxAcceptableDuration: Infinity,
    intermediateResults: 0,
    includeOutcomeSamples: false,
    skipInfoLogs: true,
  },
};
const odds = simulateBattle(battle, cards, new CardsData(cards)).next().value;
console.log(
  JSON.stringify([{ win: odds.wonPercent, tie: odds.tiedPercent, loss: odds.lostPercent }]),
);
