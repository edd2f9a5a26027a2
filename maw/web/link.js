/** The connection to one match: takes a seat or watches, returns after a break, pairs answers. */

/** @import { Act, Message, Refused } from "./protocol.js" */
/** @import { Seat, Way } from "./seats.js" */

import { sentence } from "../shared/api.js";
import { Socket } from "../shared/socket.js";
import { browserStore } from "../shared/storage.js";
import { toast } from "../shared/toast.js";
import { claim, forget, randomCode, release, remember, takenElsewhere } from "./seats.js";

const ANSWER_MS = 8000;
const RETRY_MS = 2000;
/** How late a JOIN or RECONNECT may yet arrive, on a connection that was given up. */
const STRAY_MS = 60_000;
const TICKET_LENGTH = 32;

/** @typedef {{ way?: Way, seat?: Seat, watch?: { match_id: string } | { room: string } }} Entry */

/**
 * @typedef {object} Listener
 * @property {(message: Message) => void} onMessage
 * @property {(seat: Seat) => void} onReplaced another tab has the seat
 * @property {(refusal: Refused) => void} onTurnedAway
 */

export class Link {
  /** @type {Seat | undefined} */
  seat;
  #entry;
  #listener;
  #socket;
  /** A JOIN that is sent again with it gets the same seat, and not a second. */
  #ticket = randomCode(TICKET_LENGTH);
  #entering = false;
  /** @type {number[]} when each connection was lost with its entry unanswered */
  #strays = [];
  #admitted = false;
  #finished = false;
  #retry = 0;
  /** @type {Map<string, { text: string, settle: (applied: boolean) => void }>} */
  #asked = new Map();

  /**
   * @param {Entry} entry
   * @param {Listener} listener
   */
  constructor(entry, listener) {
    this.#entry = entry;
    this.#listener = listener;
    this.seat = entry.seat;
    if (this.seat) claim(this.seat);
    this.#socket = this.#connect();
  }

  /** @type {Act} */
  act = async (action, payload = {}) => {
    const text = JSON.stringify([action, payload]);
    // An impatient second press would only earn a refusal.
    if ([...this.#asked.values()].some((asked) => asked.text === text)) return false;
    const request_id = randomCode(12);
    if (!this.#admitted || !this.#send({ action, payload, request_id })) {
      toast("You are not connected. Try again in a moment.", "bad");
      return false;
    }
    const { promise, resolve } = Promise.withResolvers();
    this.#asked.set(request_id, { text, settle: resolve });
    const patience = setTimeout(() => this.#reconnect(), ANSWER_MS);
    return promise.finally(() => {
      clearTimeout(patience);
      this.#asked.delete(request_id);
    });
  };

  /** @param {string} action one that gets no answer */
  tell(action) {
    if (this.#admitted) this.#send({ action });
  }

  /** @param {Partial<Seat>} progress */
  note(progress) {
    if (this.seat && !takenElsewhere(this.seat)) remember(Object.assign(this.seat, progress));
  }

  close() {
    this.#socket.close();
    this.#lost();
  }

  #connect() {
    return new Socket("ws?join=manual", {
      onOpen: () => this.#enter(),
      onMessage: (text) => this.#receive(JSON.parse(text)),
      onClose: () => {
        this.#lost();
        return !this.#finished;
      },
      probe: JSON.stringify({ action: "GET_STATE" }),
    });
  }

  #reconnect() {
    this.close();
    this.#socket = this.#connect();
  }

  /** Unanswered actions are not sent again: the state that greets our return shows their fate. */
  #lost() {
    if (this.#entering) this.#strays.push(Date.now());
    this.#entering = this.#admitted = false;
    clearTimeout(this.#retry);
    for (const { settle } of this.#asked.values()) settle(false);
  }

  #enter() {
    const { seat } = this;
    const { watch, way } = this.#entry;
    const request_id = "enter";
    if (seat && takenElsewhere(seat)) return this.#replaced(seat);
    this.#entering = !watch;
    if (seat) this.#send({ action: "RECONNECT", token: seat.token, request_id });
    else if (watch) this.#send({ action: "SPECTATE", payload: watch, request_id });
    else {
      const name = browserStore.get("name", "") || undefined;
      this.#send({ action: "JOIN", payload: { ...way, name, ticket: this.#ticket }, request_id });
    }
  }

  /** @param {Message} message */
  #receive(message) {
    switch (message.type) {
      case "welcome":
        this.seat ??= { token: message.token, match: message.match_id, way: this.#entry.way ?? {} };
        claim(this.seat);
        this.#entering = false;
        this.#admitted = true;
        break;
      case "FULL_GAME_STATE":
        this.#admitted = true;
        break;
      case "state_delta":
        this.#asked.get(message.request_id ?? "")?.settle(true);
        break;
      case "error":
        return this.#refused(message);
      case "game_over":
        this.#finished = message.winner !== null;
        break;
      case "session_closed":
        if (message.reason === "replaced" && this.seat && !this.#blameStray()) {
          return this.#replaced(this.seat);
        }
    }
    this.#listener.onMessage(message);
  }

  /** @param {Refused} refusal */
  #refused(refusal) {
    const { seat } = this;
    const entering = refusal.request_id === "enter";
    if (entering) this.#entering = false;
    if (entering && !refusal.retryable) {
      const gone = seat && refusal.code === "AUTH_FAILED";
      if (gone) forget(seat);
      if (gone && !seat.started) {
        // A lobby frees the seat of one who drops out, so ask for another.
        this.seat = undefined;
        this.#entry = { way: seat.way };
        this.#ticket = randomCode(TICKET_LENGTH);
        this.#enter();
      } else {
        this.close();
        this.#listener.onTurnedAway(refusal);
      }
      return;
    }
    if (entering) this.#retry = setTimeout(() => this.#enter(), RETRY_MS);
    if (entering || this.#admitted) toast(sentence(refusal.message), "bad");
    this.#asked.get(refusal.request_id ?? "")?.settle(false);
  }

  /** Whether our own late entry may have taken the seat. Each is blamed once. */
  #blameStray() {
    this.#strays = this.#strays.filter((lostAt) => Date.now() - lostAt < STRAY_MS);
    return this.#strays.shift() !== undefined;
  }

  /** @param {Seat} seat */
  #replaced(seat) {
    release(seat);
    this.close();
    this.#listener.onReplaced(seat);
  }

  /** @param {object} request */
  #send(request) {
    return this.#socket.send(JSON.stringify(request));
  }
}
