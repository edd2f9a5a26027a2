/** Short messages: shown and spoken, or only spoken. */

import { h } from "./dom.js";

const MOST_TOASTS = 3;
const MOST_SPOKEN = 8;

// A popover, so that it can rise above an open dialog.
const toasts = h("div", { class: "toasts", popover: "manual", "aria-hidden": true });
const spoken = h("div", { class: "visually-hidden", role: "log" });
document.body.append(toasts);
document.body.append(spoken);

/**
 * Shows a message for long enough to read it.
 *
 * @param {string} text
 * @param {"plain" | "good" | "bad"} [tone]
 */
export function toast(text, tone = "plain") {
  for (const shown of [...toasts.children]) if (shown.textContent === text) shown.remove();
  const element = toasts.appendChild(h("p", { class: `toast ${tone}` }, text));
  if (toasts.children.length > MOST_TOASTS) toasts.firstElementChild?.remove();
  toasts.hidePopover();
  toasts.showPopover();
  setTimeout(() => element.remove(), 2500 + 45 * text.length);
  announce(text);
}

/**
 * Tells a screen reader what sighted players can see happening.
 *
 * @param {string} text
 */
export function announce(text) {
  // Everything outside a modal dialog is inert, and so silent.
  const parent = document.querySelector("dialog:modal") ?? document.body;
  if (spoken.parentNode !== parent) {
    spoken.replaceChildren();
    parent.append(spoken);
  }
  spoken.append(h("p", {}, text));
  if (spoken.children.length > MOST_SPOKEN) spoken.firstElementChild?.remove();
}
