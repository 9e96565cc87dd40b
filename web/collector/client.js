/** @import * as T from "./types/core.js" */

const ATTEMPT_MS = 8000; // a minute of motion, about 200 kB, at 200 kbit/s
const PAUSES_MS = [250, 750];
const PATIENCE_MS = 10_000; // no retry starts later, since a customer is waiting

/** @implements {T.TacitError} */
export class TacitError extends Error {
  /** @param {T.Problem} problem */
  constructor(problem) {
    super(problem.detail ?? problem.code);
    this.name = "TacitError";
    this.code = problem.code;
    this.status = problem.status;
    this.field = problem.field;
    this.attemptsLeft = problem.attempts_left;
    this.retryAfter = problem.retry_after;
    this.verificationStatus = problem.verification_status;
  }
}

/**
 * Whether a failed call may have taken effect, or may work if repeated.
 * @param {TacitError} error
 */
export const inDoubt = ({ code, status }) => code === "offline" || code === "unavailable" || status >= 500;

/**
 * Returns a function that calls the device API, and throws only TacitError.
 * @param {string} url
 * @param {string} token
 * @returns {T.Call}
 */
export function createClient(url, token) {
  /** @type {T.Call} */
  async function attempt(action, { body, headers } = {}) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), ATTEMPT_MS);
    let reply, text;
    try {
      reply = await fetch(`${url.replace(/\/+$/, "")}/v1/device/${action}`, {
        method: action === "status" ? "GET" : "POST",
        headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json", ...headers },
        body,
        credentials: "omit",
        signal: abort.signal,
      });
      text = await reply.text();
    } catch {
      throw new TacitError({ code: "offline", status: 0, detail: "Tacit could not be reached" });
    } finally {
      clearTimeout(timer);
    }
    let parsed;
    try {
      parsed = JSON.parse(text);
    } catch {
      // A 204 has no body, and a proxy or a captive portal answers in HTML.
    }
    if (reply.status === 204 || (reply.ok && parsed?.status)) return parsed;
    throw new TacitError({ code: "unavailable", ...parsed, status: reply.status });
  }

  return async (action, request = {}) => {
    const deadline = performance.now() + PATIENCE_MS;
    for (const pause of request.once ? [] : PAUSES_MS) {
      try {
        return await attempt(action, request);
      } catch (error) {
        if (!inDoubt(/** @type {TacitError} */ (error)) || performance.now() > deadline) throw error;
      }
      await new Promise((resume) => setTimeout(resume, pause));
    }
    return attempt(action, request);
  };
}
