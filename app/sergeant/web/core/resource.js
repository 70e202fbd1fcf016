/** Data that a page loads after it has opened, and may load again. */

import { scheduleRender } from "./renderer.js";

/** Whether `error` only says that the page was left. @param {unknown} error */
export const isAbortError = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * Holds the result of the latest call to `fetchValue`, and ignores the results of earlier calls.
 * @template T
 */
export class Resource {
  /** @type {T | null} */
  value = null;
  /** @type {unknown} */
  error = null;
  #fetchValue;
  #requestCount = 0;

  /** @param {() => Promise<T>} fetchValue */
  constructor(fetchValue) {
    this.#fetchValue = fetchValue;
  }

  /** Clears the value and fetches another, as when its parameters have changed. Never rejects. */
  load() {
    this.setValue(null);
    return this.refresh();
  }

  /** Fetches the value again, and keeps the old one meanwhile. A failure sets `error`. Never rejects. */
  async refresh() {
    const requestNumber = ++this.#requestCount;
    try {
      const value = await this.#fetchValue();
      if (requestNumber === this.#requestCount) this.setValue(value);
    } catch (error) {
      if (requestNumber === this.#requestCount && !isAbortError(error)) this.error = error;
      scheduleRender();
    }
  }

  /** Replaces the value, and discards any fetch in progress. @param {T | null} value */
  setValue(value) {
    this.#requestCount++;
    this.value = value;
    this.error = null;
    scheduleRender();
  }
}

/** Calls `listener` when the tab is shown, unfrozen or restored by Back. @param {() => void} listener @param {AbortSignal} [signal] */
export function subscribeToWakeUp(listener, signal) {
  document.addEventListener("visibilitychange", () => document.hidden || listener(), { signal });
  document.addEventListener("resume", listener, { signal });
  addEventListener("pageshow", (event) => event.persisted && listener(), { signal });
}

/**
 * For data that has no feed: calls `refresh` every `intervalMs` while the tab is visible, and when it wakes up.
 * Calls don't overlap, and a failed one is ignored, since the next repeats it.
 * @param {() => unknown} refresh @param {number} intervalMs @param {AbortSignal} [signal] Stops it.
 */
export function refreshPeriodically(refresh, intervalMs, signal) {
  let isRunning = false;
  async function runRefresh() {
    if (isRunning || document.hidden || signal?.aborted) return;
    isRunning = true;
    await Promise.allSettled([refresh()]);
    isRunning = false;
    scheduleRender();
  }
  const timer = setInterval(runRefresh, intervalMs);
  signal?.addEventListener("abort", () => clearInterval(timer));
  subscribeToWakeUp(runRefresh, signal);
}
