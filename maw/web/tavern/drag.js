/** Dragging, by mouse, pen or finger. A press that hardly moves stays a click. */

const SLACK_PX = 8;

/**
 * @typedef {object} Handlers
 * @property {(piece: HTMLElement) => boolean} onLift returns whether the piece may be dragged
 * @property {(piece: HTMLElement, place: HTMLElement | undefined) => void} onDrop gets the
 *   innermost `[data-drop]` under the pointer. The piece stays there until {@link letGo}.
 */

/**
 * Lets each `[data-key]` under `root` be dragged.
 *
 * @param {HTMLElement} root
 * @param {Handlers} handlers
 */
export function enableDragging(root, handlers) {
  root.addEventListener("pointerdown", (press) => {
    const piece = /** @type {Element} */ (press.target).closest("[data-key]");
    if (piece instanceof HTMLElement && press.isPrimary && press.button === 0) {
      follow(piece, press, handlers);
    }
  });
}

/**
 * Puts a dropped piece back in the flow of the page.
 *
 * @param {HTMLElement} piece
 */
export function letGo(piece) {
  piece.classList.remove("dropped");
  piece.style.translate = "";
}

/**
 * @param {HTMLElement} piece
 * @param {PointerEvent} press
 * @param {Handlers} handlers
 */
function follow(piece, press, { onLift, onDrop }) {
  const listening = new AbortController();
  const options = { signal: listening.signal };
  let lifted = false;
  /** @type {HTMLElement | undefined} */
  let place;

  /** @param {PointerEvent} event */
  function move(event) {
    if (event.pointerId !== press.pointerId) return;
    const x = event.pageX - press.pageX;
    const y = event.pageY - press.pageY;
    if (!lifted) {
      if (Math.hypot(x, y) < SLACK_PX) return;
      if (!onLift(piece)) return listening.abort();
      lifted = true;
      piece.classList.add("lifted");
    }
    piece.style.translate = `${x}px ${y}px`;
    place?.classList.remove("hovered");
    const under = document.elementFromPoint(event.clientX, event.clientY);
    place = /** @type {HTMLElement | null} */ (under?.closest("[data-drop]")) ?? undefined;
    place?.classList.add("hovered");
  }

  /** @param {PointerEvent} event */
  function end(event) {
    if (event.pointerId !== press.pointerId) return;
    listening.abort();
    if (!lifted) return;
    // A mouse clicks as it lets go, and that click is not a choice.
    const soon = { capture: true, once: true, signal: AbortSignal.timeout(0) };
    addEventListener("click", (click) => click.stopPropagation(), soon);
    place?.classList.remove("hovered");
    piece.classList.replace("lifted", "dropped");
    onDrop(piece, event.type === "pointerup" ? place : undefined);
  }

  // Else a quick drag ends in an unseen fling, and the next tap only stops that.
  piece.addEventListener("touchmove", (touch) => lifted && touch.preventDefault(), options);
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", end, options);
  addEventListener("pointercancel", end, options);
}
