/** The scoreboard, and the player's own name and score above the bombs. */

/** @import { Standing } from "./protocol.js" */

import { byId, fill, h, set } from "../shared/dom.js";
import { animate, glide } from "../shared/motion.js";

/** @type {Standing | null} */
let me = null;
let order = "";

/**
 * @param {string} name
 * @param {string} colour
 */
export function showMe(name, colour) {
  me = { name, colour, score: 0 };
  fill(byId("my-name"), name);
  fill(byId("my-token"), name.charAt(0));
  set(byId("my-token"), { "--colour": colour });
}

/** @param {Standing[]} standings best first */
export function showScores(standings) {
  const best = Math.max(standings[0].score, 1);
  const rows = standings.map(({ name, colour, score }) =>
    h(
      "li",
      {
        "data-key": name,
        "aria-current": name === me?.name,
        "--colour": colour,
        "--share": score / best,
      },
      h("span", { class: "token", "aria-hidden": true }, name.charAt(0)),
      h("span", { class: "name" }, name),
      name === me?.name && h("span", { class: "chip accent" }, "you"),
      h("b", {}, score.toLocaleString()),
    ),
  );
  const list = byId("scores");
  const before = order;
  order = standings.map(({ name }) => name).join();
  if (order === before) fill(list, rows);
  else glide(list, () => fill(list, rows), 200);

  const place = standings.findIndex(({ name }) => name === me?.name);
  if (!me || place < 0) return;
  const { score } = standings[place];
  fill(byId("my-place"), `Place ${place + 1} of ${standings.length}`);
  fill(byId("my-score"), score.toLocaleString());
  if (score !== me.score) showGain(score - me.score);
  me.score = score;
}

/** @param {number} points */
function showGain(points) {
  const gain = byId("gain");
  fill(gain, points.toLocaleString(undefined, { signDisplay: "always" }));
  set(gain, { "data-loss": points < 0 });
  animate(gain, { opacity: [1, 1, 0], translate: ["0 0.6rem", "0 0", "0 -0.2rem"] }, 1100);
}
