/** Follows a channel by the socket, or else by a stream or by polling, and resumes it after any outage. */

/** @import * as Api from "./types.js" */
import { Problem } from "./problem.js";
import { computeBackoffMs, sleep } from "./retry.js";
import { readEventStream } from "./sse.js";

const PUSH_RETRY_AFTER_429_MS = 60_000;
const SOCKET_RETRY_INTERVAL_MS = 1000;

/**
 * @template {Api.Channel} C
 * @typedef {object} FeedOptions
 * @property {(update: Api.ChannelUpdate<C>) => void} onUpdate Called at once, after each change, and on reconnecting.
 * @property {(problem: Problem) => void} [onRejected] Called for a permanent error, which ends the feed. Without it,
 *   the error is an unhandled rejection.
 * @property {number} [after] The last `seq` that the caller has. By default, a table starts from its first event and
 *   other channels from now.
 * @property {string} [invite] For a private table and its chat.
 * @property {number} [pollIntervalMs] With no socket, poll at this interval instead of holding a stream open.
 * @property {AbortSignal} [signal] Ends the feed.
 */

/**
 * Returns what differs between kinds of channel. `getCursor` gives the parameters that resume after an update.
 * @param {string} channel
 * @returns {{ pollPath: string, pollIntervalMs: number, getCursor: (update: any) => object | undefined, isLast?: (update: any) => boolean }}
 */
function describeChannel(channel) {
  const pollPath = `/v1/${channel}/events`;
  if (/^tables\/[^/]+$/.test(channel))
    return {
      pollPath,
      pollIntervalMs: 1000,
      getCursor: ({ events }) => events.at(-1) && { after: events.at(-1).seq, at: events.at(-1).at },
      isLast: ({ table, more }) => table.status === "finished" && !more,
    };
  if (channel.startsWith("tournaments/"))
    return {
      pollPath: `/v1/${channel}`,
      pollIntervalMs: 4000,
      getCursor: () => ({}),
      isLast: ({ status }) => status === "finished" || status === "cancelled",
    };
  return { pollPath, pollIntervalMs: 4000, getCursor: ({ last }) => ({ after: last }) };
}

/**
 * Starts the feed, and returns its controls. Outages are reported to `client.connection`.
 * @template {Api.Channel} C
 * @param {import("./client.js").ApiClient} client @param {C} channel @param {FeedOptions<C>} options
 * @param {() => unknown} onEnd
 */
export function startFeed(client, channel, options, onEnd) {
  const { pollPath, pollIntervalMs, getCursor, isLast } = describeChannel(channel);
  const endController = new AbortController();
  const signal = AbortSignal.any([endController.signal, options.signal ?? endController.signal]);
  const requestId = Symbol();
  let attemptController = new AbortController();
  /** @type {"socket" | "stream" | "poll"} */
  let transport = "socket";
  /** @type {object} */
  let cursor = { after: options.after };
  let pushRetryAt = 0;
  let failureCount = 0;

  /** Reads one subscription's updates, one stream's, or one poll's. @param {AbortSignal} attemptSignal */
  async function readUpdates(attemptSignal) {
    const query = { ...cursor, invite: options.invite };
    const responseTimer = client.connection.startResponseTimer(requestId);
    let hasUpdate = false;
    /** @param {any} update */
    function handleUpdate(update) {
      if (attemptSignal.aborted) return;
      clearTimeout(responseTimer);
      client.connection.report(requestId, true);
      [cursor, failureCount, hasUpdate] = [getCursor(update) ?? cursor, 0, true];
      options.onUpdate(update);
      if (isLast?.(update)) endController.abort();
    }
    try {
      transport = "socket";
      const canPush = performance.now() >= pushRetryAt;
      const connection = canPush ? await client.socket.connect() : null;
      if (connection?.canSubscribe(channel))
        return await connection.subscribe(channel, query, handleUpdate, attemptSignal);
      if (canPush && !options.pollIntervalMs && (client.options.canStream?.() ?? true)) {
        transport = "stream";
        for await (const update of readEventStream(client, `/v1/${channel}/stream`, query, attemptSignal))
          handleUpdate(update);
        // A stream that resumes at its end has no message, so a poll fetches the last update.
        if (hasUpdate) return;
      }
      transport = "poll";
      handleUpdate(await client.fetchJson("get", pollPath, { query, signal: attemptSignal }));
    } finally {
      clearTimeout(responseTimer);
    }
  }

  async function runLoop() {
    while (!signal.aborted) {
      attemptController = new AbortController();
      const attemptSignal = AbortSignal.any([signal, attemptController.signal]);
      try {
        await readUpdates(attemptSignal);
        await sleep(
          transport === "poll" ? (options.pollIntervalMs ?? pollIntervalMs) : computeBackoffMs(failureCount++),
          attemptSignal,
        );
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        if (attemptSignal.aborted) continue;
        if (error.status === 429 && transport !== "poll") {
          pushRetryAt = performance.now() + PUSH_RETRY_AFTER_429_MS;
        } else if (error.isOutage || error.status === 429 || error.status === 500) {
          client.connection.report(requestId, false);
          await sleep(Math.max(computeBackoffMs(failureCount++), error.retryAfterMs), attemptSignal);
        } else {
          if (!options.onRejected) throw error;
          // The delay stops a tight loop if `onRejected` starts the feed again.
          await sleep(1000, signal);
          return signal.aborted || options.onRejected(error);
        }
      }
    }
  }

  const restart = () => attemptController.abort();
  const socketTimer = setInterval(async () => {
    if (transport === "socket" || performance.now() < pushRetryAt) return;
    const connection = await client.socket.connect().catch(() => null);
    if (connection?.canSubscribe(channel)) restart();
  }, SOCKET_RETRY_INTERVAL_MS);
  runLoop().finally(() => {
    onEnd();
    clearInterval(socketTimer);
    client.connection.report(requestId, true);
  });
  return {
    /** If the feed is polling, skips the wait before the next poll. */
    pollNow: () => void (transport === "poll" && restart()),
    /** Drops the subscription or stream, and resumes on a new one. */
    reconnect: restart,
  };
}
