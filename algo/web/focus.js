/** The keyboard on the table, whose buttons are replaced each time that it is drawn. */

import { byId } from "../shared/dom.js";

const table = byId("table");
let byKeyboard = false;

addEventListener("pointerdown", () => {
  byKeyboard = false;
});

addEventListener("keydown", (event) => {
  byKeyboard = true;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!direction || event.altKey || event.metaKey || !atTable()) return;
  const buttons = [...table.querySelectorAll("button")];
  const place = buttons.findIndex((button) => button.matches(":focus"));
  buttons.at((place + direction) % buttons.length)?.focus();
});

/** Whether keys are meant for the table, rather than a dialog or a control beside it. */
export function atTable() {
  return document.activeElement === document.body || table.contains(document.activeElement);
}

/**
 * Moves the focus, for those who play by keyboard.
 *
 * @param {HTMLElement | null} element
 */
export function lead(element) {
  if (byKeyboard) element?.focus();
}

/**
 * Redraws, and gives the focus to the button that had it, or else the first, or else the table.
 *
 * @param {() => void} redraw
 */
export function keepingFocus(redraw) {
  const before = document.activeElement;
  const hadFocus = table.contains(before);
  redraw();
  if (!before || !hadFocus) return;
  const buttons = byKeyboard ? [...table.querySelectorAll("button")] : [];
  const key = before.getAttribute("data-key");
  const same = buttons.find((button) =>
    key ? button.dataset.key === key : button.textContent === before.textContent,
  );
  (same ?? buttons[0] ?? table).focus({ preventScroll: true });
}
