/** JSON over HTTP, with every failure put into words. */

const PATIENCE_MS = 15_000;

export class Refusal extends Error {
  /**
   * @param {number} status 0 when the server could not be reached
   * @param {string} code
   * @param {string} message
   */
  constructor(status, code, message) {
    super(sentence(message));
    this.status = status;
    this.code = code;
  }
}

/**
 * Makes a request relative to the page's root, and gives its JSON answer, or null if it has none.
 *
 * @param {"GET" | "POST"} method
 * @param {string} path
 * @param {unknown} [body]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>}
 * @throws {Refusal}
 */
export async function request(method, path, body, headers = {}) {
  const unreachable = () => {
    throw new Refusal(0, "unreachable", "The server cannot be reached. Check your connection.");
  };
  const response = await fetch(path, {
    method,
    signal: AbortSignal.timeout(PATIENCE_MS),
    body: JSON.stringify(body),
    headers: body === undefined ? headers : { "Content-Type": "application/json", ...headers },
  }).catch(unreachable);
  if (response.ok) {
    const text = await response.text().catch(unreachable);
    return text ? JSON.parse(text) : null;
  }
  // A proxy's error page is not JSON.
  const refusal = await response.json().catch(() => ({}));
  const message = refusal.message ?? `The server answered with error ${response.status}.`;
  throw new Refusal(response.status, refusal.error ?? "http_error", message);
}

/**
 * Gives a server's reason a capital letter and a full stop.
 *
 * @param {string} text
 */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?…]$/.test(text) ? "" : ".");
}
