/** Tables and their addresses: `room/NAME/?bombs=5&alone=wait`, or the root for the public one. */

import { byId } from "../shared/dom.js";
import { toast } from "../shared/toast.js";
import { MOST_BOMBS } from "./protocol.js";

const OPTIONS = [
  {
    key: "bombs",
    allowed: Array.from({ length: MOST_BOMBS }, (_, index) => `${index + 1}`),
    rule: `from 1 to ${MOST_BOMBS}`,
  },
  { key: "alone", allowed: ["bot", "wait"], rule: "bot or wait" },
];

/** The table that this page's address names. */
export function readAddress() {
  const here = location.pathname.slice(new URL(document.baseURI).pathname.length);
  const name = /^room\/([^/]+)/.exec(here)?.[1];
  if (!name) return { name, path: "", query: "" };

  // A browser cannot read why an upgrade was refused, so a bad option is caught here.
  const asked = new URLSearchParams(location.search);
  const query = new URLSearchParams();
  for (const { key, allowed, rule } of OPTIONS) {
    const value = asked.get(key);
    if (value === null) continue;
    if (allowed.includes(value)) query.set(key, value);
    else toast(`“${key}” in this link must be ${rule}, so it was ignored.`, "bad");
  }
  return { name, path: `room/${name}/`, query: query.size ? `?${query}` : "" };
}

/** Readies the form that makes a private table. */
export function offerNewTable() {
  const form = byId("setup-form", HTMLFormElement);
  const [random] = crypto.getRandomValues(new Uint32Array(1));
  form.table.value = `fuse-${random.toString(36)}`;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const query = new URLSearchParams({ bombs: form.bombs.valueAsNumber, alone: form.alone.value });
    location.assign(`room/${form.table.value}/?${query}`);
  });
}
