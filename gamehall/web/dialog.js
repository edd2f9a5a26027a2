/** @import { Child } from "./dom.js" */

import { h, icon } from "./dom.js";

/**
 * Opens a modal dialog, which Escape, its cross or a click outside closes and removes.
 *
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
export function openDialog(title, ...content) {
  const close = h(
    "button",
    { class: "button quiet", "aria-label": "Close", onclick: () => dialog.close() },
    icon("close"),
  );
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "dialog", "aria-label": title, closedby: "any", onclose: () => dialog.remove() },
    h("header", {}, h("h2", {}, title), close),
    ...content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
