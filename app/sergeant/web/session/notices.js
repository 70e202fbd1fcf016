/** The current player's own feed: a match found, a rematch offered, a rating changed. */

import { followFeed } from "./connection.js";
import { currentPlayer, resumeSession, sessionEvents } from "./player.js";

/** @typedef {(notices: Api.Notice[], isBacklog: boolean) => void} NoticeListener */

/** @type {Set<NoticeListener>} */
const listeners = new Set();
let feedController = new AbortController();

/**
 * Calls `listener` with each update's notices, which may be none. A session's first update has `isBacklog`, and
 * holds the earlier notices that the server still keeps.
 * @param {NoticeListener} listener @param {AbortSignal} [signal] Unsubscribes.
 */
export function subscribeToNotices(listener, signal) {
  listeners.add(listener);
  signal?.addEventListener("abort", () => listeners.delete(listener));
}

sessionEvents.addEventListener("change", () => {
  feedController.abort();
  feedController = new AbortController();
  if (!currentPlayer) return;
  let isBacklog = true;
  followFeed("me", {
    after: 0,
    onRejected: ({ code }) => code === "banned" && resumeSession(feedController.signal),
    signal: feedController.signal,
    onUpdate: ({ events, more }) => {
      for (const listener of listeners) listener(events, isBacklog);
      isBacklog &&= more;
    },
  });
});
