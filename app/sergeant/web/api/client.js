/** Calls to the API. `tsc` checks each path, query, body and reply against the spec. */

/** @import * as Api from "./types.js" */
import { ConnectionMonitor } from "./connection-monitor.js";
import { startFeed } from "./feed.js";
import { Problem } from "./problem.js";
import { computeBackoffMs, sleep } from "./retry.js";
import { SocketConnector } from "./socket.js";

const DEFAULT_TIMEOUT_MS = 15_000;
const ACTION_TIMEOUT_MS = 5000;
const ACTION_RETRY_DURATION_MS = 60_000;

/**
 * @typedef {object} RequestOptions
 * @property {object} [query] Null and undefined values are omitted.
 * @property {unknown} [body]
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 * @property {number} [timeoutMs] For each attempt.
 */

/**
 * @typedef {object} ClientOptions
 * @property {string} baseUrl The server's absolute URL, with any path prefix.
 * @property {() => string | null | undefined} [getToken] Called for each request. Call `reconnect` after it changes.
 * @property {(token: string) => void} [onTokenRejected] Called when a request with that token gets 401.
 * @property {boolean} [useSocket] False uses only HTTP.
 * @property {() => boolean} [canStream] Checked when a feed has no socket. It polls while this is false.
 */

export class ApiClient {
  connection = new ConnectionMonitor();
  get = this.#createMethod("get");
  post = this.#createMethod("post");
  put = this.#createMethod("put");
  patch = this.#createMethod("patch");
  delete = this.#createMethod("delete");
  /** @type {Set<{ reconnect: () => void }>} */
  #feeds = new Set();

  /** @param {ClientOptions} options */
  constructor(options) {
    this.options = { ...options, baseUrl: options.baseUrl.replace(/\/$/, "") };
    this.socket = new SocketConnector(this.options);
  }

  /**
   * Follows `channel` through any outage, until its last update or until `options.signal` aborts.
   * @template {Api.Channel} const C
   * @param {C} channel @param {import("./feed.js").FeedOptions<C>} options
   */
  subscribe(channel, options) {
    const feed = startFeed(this, channel, options, () => {
      this.#feeds.delete(feed);
    });
    this.#feeds.add(feed);
    return feed;
  }

  /**
   * Answers a turn, by the socket if it is open, and resolves once the action is durable. Its turn id makes it
   * idempotent, so it is retried through an outage until `signal` aborts, by default after a minute.
   * @param {string} tableId @param {Api.Action} action @param {{ signal?: AbortSignal }} [options]
   * @throws {Problem} Or the reason of `signal`.
   */
  async submitAction(tableId, action, { signal = AbortSignal.timeout(ACTION_RETRY_DURATION_MS) } = {}) {
    const options = { body: action, signal, timeoutMs: ACTION_TIMEOUT_MS };
    await this.#retryThroughOutage(
      () =>
        this.socket.openConnection?.sendRequest({ type: "act", table: tableId, action }, signal) ??
        this.fetchJson("post", `/v1/tables/${tableId}/actions`, options),
      signal,
    );
  }

  /** Drops the socket and every stream, and resumes all feeds, as after a change of token or network. */
  reconnect() {
    for (const feed of this.#feeds) feed.reconnect();
    this.socket.reset();
  }

  /**
   * Sends one request, with no timeout, and returns its successful Response.
   * @param {string} method @param {string} path @param {RequestOptions} options
   * @throws {Problem}
   */
  async sendRequest(method, path, { query = {}, body, signal, headers }) {
    const { baseUrl, getToken, onTokenRejected } = this.options;
    const fields = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
    const token = headers?.Authorization ? null : getToken?.();
    const response = await fetch(baseUrl + (fields.length ? `${path}?${new URLSearchParams(fields)}` : path), {
      method: method.toUpperCase(),
      body: JSON.stringify(body),
      headers: {
        ...(body !== undefined && { "Content-Type": "application/json" }),
        ...(token && { Authorization: `Bearer ${token}` }),
        ...headers,
      },
      // The HTTP cache would block one tab's request behind another tab's stream of the same URL.
      cache: "no-store",
      signal,
    }).catch(() => Promise.reject(Problem.createUnreachable()));
    if (response.ok) return response;
    if (response.status === 401 && token) onTokenRejected?.(token);
    throw await Problem.fromResponse(response);
  }

  /**
   * Sends one request, and returns its JSON body, or null for 204.
   * @param {string} method @param {string} path @param {RequestOptions} options
   * @throws {Problem}
   */
  async fetchJson(method, path, options) {
    const timeout = AbortSignal.timeout(options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    const signal = options.signal ? AbortSignal.any([timeout, options.signal]) : timeout;
    const response = await this.sendRequest(method, path, { ...options, signal });
    return response.status === 204 ? null : response.json().catch(() => Promise.reject(Problem.createUnreachable()));
  }

  /** @template {Api.Method} M @param {M} method */
  #createMethod(method) {
    /**
     * With a `signal`, the call is retried through an outage until the signal aborts, so pass one only for an
     * idempotent call. Without one, it is tried once. Rejects with a Problem, or with the signal's reason.
     * @template {string} const P
     * @param {P & Api.Known<M, P>} path
     * @param {Omit<RequestOptions, "query" | "body"> & { query?: Api.Query<M, P>, body?: Api.Body<M, P> }} [options]
     * @returns {Promise<Api.Reply<M, P>>}
     */
    return (path, options = {}) => {
      const sendOnce = () => this.fetchJson(method, path, /** @type {RequestOptions} */ (options));
      return options.signal ? this.#retryThroughOutage(sendOnce, options.signal, method === "get") : sendOnce();
    };
  }

  /** A read isn't retried through an archive outage, since the rest of a page works meanwhile. @param {() => Promise<any>} sendOnce @param {AbortSignal} signal */
  async #retryThroughOutage(sendOnce, signal, isRead = false) {
    const requestId = Symbol();
    const responseTimer = this.connection.startResponseTimer(requestId);
    try {
      for (let failureCount = 0; ; failureCount++) {
        try {
          return await sendOnce();
        } catch (error) {
          signal.throwIfAborted();
          if (!(error instanceof Problem && error.isRetryable) || (isRead && error.isArchiveOutage)) throw error;
          this.connection.report(requestId, false);
          await sleep(computeBackoffMs(failureCount), signal);
        }
      }
    } finally {
      clearTimeout(responseTimer);
      this.connection.report(requestId, true);
    }
  }
}

/** Returns options that give a POST an `Idempotency-Key`, and retry it for up to `DEFAULT_TIMEOUT_MS`. */
export const createIdempotentOptions = () => ({
  headers: { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") },
  signal: AbortSignal.timeout(DEFAULT_TIMEOUT_MS),
});
