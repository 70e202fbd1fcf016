const SLOW_RESPONSE_MS = 2500;

/** Tracks whether the server is reachable, from the requests that are being retried. Fires `change`. */
export class ConnectionMonitor extends EventTarget {
  /** The `performance.now()` at which the connection failed, or null while it works. @type {number | null} */
  disconnectedAt = null;
  /** @type {Set<symbol>} */
  #failingRequests = new Set();

  /** Records the result of a request's latest attempt. @param {symbol} requestId @param {boolean} isReachable */
  report(requestId, isReachable) {
    if (isReachable) this.#failingRequests.delete(requestId);
    else this.#failingRequests.add(requestId);
    const isFailing = this.#failingRequests.size > 0;
    if (isFailing === (this.disconnectedAt !== null)) return;
    this.disconnectedAt = isFailing ? performance.now() : null;
    this.dispatchEvent(new Event("change"));
  }

  /** Reports the request as failing after `SLOW_RESPONSE_MS`, unless the returned timer is cleared. @param {symbol} requestId */
  startResponseTimer(requestId) {
    return setTimeout(() => this.report(requestId, false), SLOW_RESPONSE_MS);
  }
}
