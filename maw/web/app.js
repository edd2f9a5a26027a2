/**
 * Reads the address and opens what it names:
 *
 * - nothing: the entrance
 * - `?play=bots`, `?play=quick`: a new match, at once
 * - `?room=CODE`: this tab's seat in that room, or else an invitation to it
 * - `?match=ID`: this browser's seat in that match, or else a view of it
 * - `?watch=ID`, `?room=CODE&watch`: a view of a match
 * - `?replay=ID`: a finished match
 */

/** @import { Entry } from "./link.js" */
/** @import { Refused } from "./protocol.js" */
/** @import { Seat, Way } from "./seats.js" */

import { Refusal, sentence } from "../shared/api.js";
import { byId, fill, icon } from "../shared/dom.js";
import { furnishHeader } from "../shared/hall.js";
import { address } from "./address.js";
import { loadCatalogue } from "./catalogue.js";
import { entrance, invitation } from "./entrance.js";
import { Match } from "./match.js";
import { button, linkButton, show, showNotice } from "./parts.js";
import { showReplay } from "./replay.js";
import { knownSeats, ownSeat, takenElsewhere } from "./seats.js";

/** @type {Match | undefined} */
let match;

/** @param {Entry} entry */
function enter(entry) {
  match?.close();
  fill(byId("tools"));
  match = new Match(entry, {
    enter,
    onReplaced: showReplaced,
    onTurnedAway: (refusal) => showTurnedAway(refusal, entry),
  });
}

const doors = {
  /** @param {Way} way */
  join: (way) => enter({ way }),
  /** @param {Seat} seat */
  resume: (seat) => enter({ seat }),
};

/** @param {Seat} seat */
function showReplaced(seat) {
  match?.close();
  showNotice(
    "Your seat is in another tab",
    "A seat can be played from one place at a time. You can take it back.",
    button("primary", () => doors.resume(seat), icon("play"), "Play here"),
  );
}

/**
 * @param {Refused} refusal
 * @param {Entry} entry
 */
function showTurnedAway({ code, message }, { way, watch }) {
  const room = way?.room;
  match?.close();
  if (code === "ROOM_FULL" && room) {
    const view = linkButton("primary", address({ room, watch: "" }), icon("eye"), "Watch");
    showNotice("They have started", sentence(message), view);
  } else if (code === "AUTH_FAILED") {
    showNotice("That seat is gone", "The server no longer has the match that you were in.");
  } else showNotice(watch ? "Nothing to watch" : "You cannot join", sentence(message));
}

/** @param {URLSearchParams} query */
async function open(query) {
  const [play, room, id, watch, replay] = ["play", "room", "match", "watch", "replay"].map((name) =>
    query.get(name),
  );
  /** @param {Seat | null} seat */
  const isHere = (seat) => (room ? seat?.way.room === room : id && seat?.match === id);
  const own = ownSeat();
  const known = knownSeats().find(isHere);
  if (replay) await showReplay(replay);
  else if (watch) enter({ watch: { match_id: watch } });
  else if (room && watch === "") enter({ watch: { room } });
  else if (own && isHere(own)) (takenElsewhere(own) ? showReplaced : doors.resume)(own);
  else if (room) show(invitation(room, doors));
  else if (known) showReplaced(known);
  else if (id) enter({ watch: { match_id: id } });
  else if (play === "bots") doors.join({ bots: 3 });
  else if (play === "quick") doors.join({});
  else show(entrance(doors));
}

furnishHeader();
try {
  await loadCatalogue();
  await open(new URLSearchParams(location.search));
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  const retry = button("primary", () => location.reload(), icon("again"), "Try again");
  showNotice("That did not open", error.message, retry);
}
