/** Building and finding elements. Text is only ever added as text, never parsed as HTML. */

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {string | number | boolean | null | undefined | ((event: any) => unknown)} Prop */

/**
 * Makes an element: `h("button", { class: "button", onclick: pass, "--seat": 3 }, name)`.
 *
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, Prop>} [props] as for {@link set}
 * @param {...(Child | Child[])} children as for {@link fill}
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, props = {}, ...children) {
  const element = document.createElement(tag);
  set(element, props);
  fill(element, ...children);
  return element;
}

/**
 * Sets attributes. A function becomes a listener (`onclick`) and `--name` a custom property.
 * `null` and `undefined` remove an attribute; so does `false`, except from `aria-…`.
 *
 * @param {HTMLElement | SVGElement} element
 * @param {Record<string, Prop>} props
 */
export function set(element, props) {
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value ?? ""));
    else if (value === null || value === undefined) element.removeAttribute(name);
    else if (typeof value !== "boolean" || name.startsWith("aria-")) {
      element.setAttribute(name, String(value));
    } else element.toggleAttribute(name, value);
  }
}

/**
 * Replaces an element's children, leaving out `false`, `null` and `undefined`.
 *
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : `${child}`)));
}

/**
 * The element with this id, which must exist and be of this type.
 *
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  /** @type {Element | null} */
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`The page lacks #${id}`);
  return /** @type {T} */ (element);
}

/**
 * Shows the `<main>` with this id, and hides the page's others.
 *
 * @param {string} id
 */
export function showScreen(id) {
  for (const screen of document.querySelectorAll("main")) screen.hidden = screen.id !== id;
}

/** @type {Map<string, Document | Promise<Document>>} */
const sprites = new Map();

/**
 * A symbol from an SVG sprite, hidden from screen readers. It is a copy: `<use>` would fetch the
 * sprite again at each redraw, and stay blank if that failed.
 *
 * @param {string} name
 */
export function icon(name, sprite = "shared/icons.svg", className = "icon") {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  set(svg, { class: className, "aria-hidden": true, "data-icon": name });
  /** @param {Document} symbols */
  const draw = (symbols) => {
    const symbol = symbols.getElementById(name);
    if (!symbol) throw new Error(`${sprite} has no ${name}`);
    set(svg, { viewBox: symbol.getAttribute("viewBox") });
    svg.append(...symbol.cloneNode(true).childNodes);
  };
  const symbols = sprites.get(sprite) ?? fetchSprite(sprite);
  // At once if it can be, so that a redraw equals what is shown. After a failure, the next retries.
  if (symbols instanceof Document) draw(symbols);
  else symbols.then(draw, () => sprites.delete(sprite));
  return svg;
}

/** @param {string} sprite */
function fetchSprite(sprite) {
  const fetched = fetch(sprite).then(async (response) => {
    if (!response.ok) throw new Error(response.statusText);
    const symbols = new DOMParser().parseFromString(await response.text(), "image/svg+xml");
    sprites.set(sprite, symbols);
    return symbols;
  });
  sprites.set(sprite, fetched);
  return fetched;
}
