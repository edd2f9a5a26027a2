// Bomb and Algo on boardgame.io, with its default store, which is in memory.

import { ActivePlayers, INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { Origins, Server } from "boardgame.io/dist/cjs/server.js";
import * as algo from "./algo-rules.js";
import * as bomb from "./bomb-rules.js";

// boardgame.io has no timers on the server, so this Bomb is spared the fuse.
const Bomb = {
  name: "bomb",
  disableUndo: true,
  setup: ({ ctx }) => ({
    seats: ctx.playOrder.map((id, seat) => ({ id, ...bomb.identity(seat), score: 0 })),
    bombs: Array.from({ length: bomb.BOMBS }, () => ({ holder: "0", since: Date.now() })),
  }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: {
    pass: {
      client: false,
      ignoreStaleStateID: true,
      move: ({ G, playerID }, index, action) => {
        if (!bomb.mayPass(G, playerID, index, action)) return INVALID_MOVE;
        bomb.pass(G, index, action, Date.now());
      },
    },
  },
};

/** A move that needs secrets, and so runs only on the server. */
function secretMove(rule) {
  return {
    client: false,
    move: ({ G, events }, ...details) => {
      const turn = G.turn;
      if (!rule(G, ...details)) return INVALID_MOVE;
      if (G.turn !== turn) events.endTurn({ next: String(G.turn - 1) });
    },
  };
}

const Algo = {
  name: "algo",
  disableUndo: true,
  setup: ({ ctx, random }) => algo.deal(ctx.numPlayers, random.Shuffle),
  moves: {
    attack: secretMove(algo.attack),
    stay: secretMove(algo.stay),
    choose: secretMove(algo.choose),
  },
  endIf: ({ G }) => G.winner && { winner: G.winner },
  playerView: ({ G, playerID }) => algo.board(G, playerID === null ? null : Number(playerID) + 1),
};

const server = Server({ games: [Bomb, Algo], origins: [Origins.LOCALHOST] });
// Server.run() would listen on every interface.
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, listening) => listen(port, "127.0.0.1", listening);
await server.run(Number(process.argv[2]));
