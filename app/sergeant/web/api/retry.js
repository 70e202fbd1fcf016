/** Delays between the attempts of a request. */

/**
 * Resolves after `ms`, or as soon as `signal` aborts. Never rejects.
 * @param {number} ms @param {AbortSignal} [signal] @returns {Promise<void>}
 */
export function sleep(ms, signal) {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", finish);
    function finish() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", finish);
      resolve();
    }
  });
}

/** Returns an exponential backoff of at most 5 s, with jitter. @param {number} failureCount Consecutive failures. */
export const computeBackoffMs = (failureCount) => Math.min(250 * 2 ** failureCount, 4000) * (0.75 + Math.random() / 2);
