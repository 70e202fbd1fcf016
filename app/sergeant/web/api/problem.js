/** @import { Schemas } from "./types.js" */

/** A failed request. `message` is the server's English `detail`, which may be empty. */
export class Problem extends Error {
  /**
   * @param {number} status The HTTP status, or 0 if there was no response.
   * @param {Partial<Omit<Schemas["Problem"], "code">> & { code?: string }} body
   * @param {number} retryAfterMs
   */
  constructor(status, { code = "", detail = "", fields = {}, sanction, subsystem }, retryAfterMs = 0) {
    super(detail);
    this.status = status;
    this.code = code;
    this.fields = fields;
    this.sanction = sanction;
    /** Whether only the archive is down, so that play goes on. */
    this.isArchiveOutage = subsystem === "archive";
    this.retryAfterMs = retryAfterMs;
  }

  /** Returns the Problem for a request that got no response. */
  static createUnreachable() {
    return new Problem(0, { code: "unreachable" });
  }

  /** Parses an error response. One that isn't problem+json, as from a proxy, has an empty `code`. @param {Response} response */
  static async fromResponse(response) {
    const body = await response.json().catch(() => ({}));
    return new Problem(response.status, body, 1000 * Number(response.headers.get("Retry-After")) || 0);
  }

  /** Whether the server is unavailable, as opposed to rejecting the request. */
  get isOutage() {
    return this.status === 0 || this.status > 500;
  }

  /** Whether a prompt retry may succeed. It can't while the server is draining. */
  get isRetryable() {
    return this.isOutage && this.retryAfterMs <= 5000;
  }
}

/** Returns a `catch` handler that gives null for a Problem with one of `codes`, and rethrows anything else. @param {string[]} codes */
export const ignoreProblems =
  (...codes) =>
  (/** @type {unknown} */ error) => {
    if (error instanceof Problem && codes.includes(error.code)) return null;
    throw error;
  };
