// Bomb on Colyseus. The scoreboard is synchronised state, patched five times a second, which is as
// often as a paced Gamehall table sends its board. Statuses are messages: a patch would delay them.

import { defineRoom, defineServer, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import * as rules from "./bomb-rules.js";

const Player = schema({ name: t.string(), colour: t.string(), score: t.uint32() }, "Player");
const Board = schema({ players: t.map(Player) }, "Board");

class BombRoom extends Room {
  maxClients = 32;
  patchRate = 200;
  state = new Board();
  table = { seats: [], bombs: [] };
  fuses = [];
  arrivals = 0;

  messages = {
    move: (client, [index, action]) => {
      if (rules.mayPass(this.table, client.sessionId, index, action)) {
        rules.pass(this.table, index, action, Date.now());
        this.moved(index, client.sessionId);
      } else if (this.table.bombs[index]) {
        client.send("status", [index, client.userData.sides[index]]);
      }
    },
  };

  onJoin(client, { position }) {
    const { seats, bombs } = this.table;
    const id = client.sessionId;
    const identity = rules.identity(this.arrivals++);
    client.userData = { sides: [] };
    seats.push({ id, position, score: 0 });
    seats.sort((a, b) => a.position - b.position);
    this.state.players.set(id, new Player({ ...identity, score: 0 }));
    client.send("name", identity);
    for (let index = 0; index < rules.BOMBS; index++) {
      bombs[index] ??= { holder: id, since: Date.now() };
      this.fuses[index] ??= this.clock.setInterval(() => this.explode(index), rules.FUSE_MS);
      this.tell(client, index);
    }
  }

  onLeave({ sessionId }) {
    const { seats, bombs } = this.table;
    bombs.forEach((bomb, index) => {
      if (bomb.holder === sessionId && rules.moveOn(this.table, index, 1, Date.now())) {
        this.moved(index, sessionId);
      }
    });
    seats.splice(rules.seatOf(this.table, sessionId), 1);
    this.state.players.delete(sessionId);
  }

  explode(index) {
    const { holder } = this.table.bombs[index];
    rules.explode(this.table, index, Date.now());
    this.moved(index, holder);
  }

  moved(index, from) {
    this.fuses[index].reset();
    this.state.players.get(from).score = this.table.seats[rules.seatOf(this.table, from)].score;
    for (const client of this.clients) this.tell(client, index);
  }

  tell(client, index) {
    const sides = client.userData?.sides;
    if (!sides) return;
    const side = rules.side(this.table, index, rules.seatOf(this.table, client.sessionId));
    if (side === "X" || side !== sides[index]) {
      sides[index] = side;
      client.send("status", [index, side]);
    }
  }
}

const server = defineServer({
  transport: new WebSocketTransport(),
  rooms: { bomb: defineRoom(BombRoom) },
  greet: false,
});
await server.listen(Number(process.argv[2]), "127.0.0.1");
