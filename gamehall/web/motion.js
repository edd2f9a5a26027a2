/** Animation from scripts. All of it is skipped for people who ask for reduced motion. */

const reduced = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Plays keyframes, and resolves when they have ended or been cancelled.
 *
 * @param {Element} element
 * @param {Keyframe[] | PropertyIndexedKeyframes} keyframes
 * @param {number} duration in milliseconds
 * @param {KeyframeAnimationOptions} [options]
 */
export async function animate(element, keyframes, duration, options = {}) {
  if (reduced.matches || document.hidden) return;
  const animation = element.animate(keyframes, { duration, easing: "ease-out", ...options });
  await Promise.allSettled([animation.finished]);
}

/**
 * Runs `change`, and slides each `[data-key]` under `root` from where its key was before.
 *
 * @param {Element} root
 * @param {() => void} change
 */
export async function glide(root, change, duration = 350) {
  const places = () =>
    [...root.querySelectorAll("[data-key]")].map((element) => ({
      element,
      key: element.getAttribute("data-key"),
      box: element.getBoundingClientRect(),
    }));
  const before = new Map(places().map(({ key, box }) => [key, box]));
  change();
  const slides = places().map(({ element, key, box }) => {
    const old = before.get(key);
    if (!old?.width || !box.width) return null;
    const x = old.x + old.width / 2 - (box.x + box.width / 2);
    const y = old.y + old.height / 2 - (box.y + box.height / 2);
    if (Math.hypot(x, y) < 1) return null;
    const from = `translate(${x}px, ${y}px) scale(${old.width / box.width})`;
    return animate(element, { transform: [from, "none"] }, duration, { easing: "ease-in-out" });
  });
  await Promise.all(slides);
}

/**
 * Shakes its head.
 *
 * @param {Element} element
 */
export function shake(element) {
  return animate(element, { translate: ["0", "-7px", "6px", "-4px", "3px", "0"] }, 380);
}

/**
 * Waits, so that something can be read. A hidden tab has no reader, and does not wait.
 *
 * @param {number} milliseconds
 */
export async function linger(milliseconds) {
  if (!document.hidden) await new Promise((resolve) => setTimeout(resolve, milliseconds));
}
