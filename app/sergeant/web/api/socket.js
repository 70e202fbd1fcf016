/** The WebSocket that carries all of a client's feeds and moves. */

import { Problem } from "./problem.js";

/** A connection is closed if nothing arrives for this long after a request. */
const RESPONSE_TIMEOUT_MS = 5000;
/** A script can't see the server's pings, so it sends its own after this much silence. */
const PING_INTERVAL_MS = 15_000;
/** A connection with no requests stays open for this long, so that the next can reuse it. */
const IDLE_TIMEOUT_MS = 1000;
const MAX_RETRY_DELAY_MS = 60_000;

/**
 * @typedef {{ onMessage: (message: any) => unknown, finish: (error?: unknown) => void }} Handler
 * @typedef {ReturnType<typeof setTimeout>} Timer
 */

/** One WebSocket, with one identity. */
class SocketConnection {
  isClosed = false;
  #webSocket;
  #opened;
  #lastRequestId = 0;
  /** By request id until the first reply, and then by channel. @type {Map<number | string, Handler>} */
  #handlers = new Map();
  /** @type {Set<string>} */
  #channels = new Set();
  /** @type {{ response?: Timer, ping?: Timer, idle?: Timer }} */
  #timers = {};

  /** @param {string} url */
  constructor(url) {
    this.#webSocket = new WebSocket(url);
    this.#opened = new Promise((resolve) => this.#webSocket.addEventListener("open", resolve));
    this.#webSocket.onmessage = ({ data }) => this.#dispatchMessage(JSON.parse(data));
    this.#webSocket.onclose = this.#webSocket.onerror = () => this.close();
  }

  /** Whether `subscribe` can take this channel. The server allows one subscription to each. @param {string} channel */
  canSubscribe(channel) {
    return !this.#channels.has(channel);
  }

  /**
   * Calls `onUpdate` with each update, and resolves after the last.
   * @param {string} channel @param {object} parameters @param {(update: any) => void} onUpdate @param {AbortSignal} signal
   * @throws {Problem} If the server refuses or ends the subscription, the connection closes, or `signal` aborts.
   */
  async subscribe(channel, parameters, onUpdate, signal) {
    const unsubscribe = () => {
      this.#channels.delete(channel);
      this.sendRequest({ type: "unsubscribe", channel }).catch(() => {});
    };
    if (signal.aborted) throw Problem.createUnreachable();
    this.#channels.add(channel);
    signal.addEventListener("abort", unsubscribe);
    try {
      await this.sendRequest({ type: "subscribe", channel, ...parameters }, signal, (message) => {
        const { type, id, channel: _, ended, ...update } = message;
        // A request's id takes the place of the Tournament's.
        onUpdate(channel.startsWith("tournaments/") ? { id: channel.split("/")[1], ...update } : update);
        return ended;
      });
    } finally {
      signal.removeEventListener("abort", unsubscribe);
      if (!signal.aborted) this.#channels.delete(channel);
    }
  }

  /**
   * Sends `request`, and passes its messages to `onMessage` until that returns true. Throws as `subscribe` does.
   * @param {{ type: string, channel?: string } & Record<string, unknown>} request @param {AbortSignal} [signal]
   * @param {Handler["onMessage"]} onMessage @returns {Promise<void>}
   */
  sendRequest(request, signal, onMessage = () => true) {
    if (this.isClosed || signal?.aborted) return Promise.reject(Problem.createUnreachable());
    const id = ++this.#lastRequestId;
    clearTimeout(this.#timers.idle);
    this.#timers.response ??= setTimeout(() => this.close(), RESPONSE_TIMEOUT_MS);
    this.#opened.then(() => this.isClosed || this.#webSocket.send(JSON.stringify({ ...request, id })));
    return new Promise((resolve, reject) => {
      const abort = () => finish(Problem.createUnreachable());
      /** @type {Handler["finish"]} */
      const finish = (error) => {
        signal?.removeEventListener("abort", abort);
        for (const key of [id, request.channel ?? id])
          if (this.#handlers.get(key) === handler) this.#handlers.delete(key);
        if (!this.#handlers.size && !this.isClosed) {
          clearTimeout(this.#timers.idle);
          this.#timers.idle = setTimeout(() => this.close(), IDLE_TIMEOUT_MS);
        }
        return error ? reject(error) : resolve();
      };
      const handler = { onMessage, finish };
      this.#handlers.set(id, handler);
      signal?.addEventListener("abort", abort);
    });
  }

  /** Closes the WebSocket, and fails every request as unreachable. */
  close() {
    if (this.isClosed) return;
    this.isClosed = true;
    Object.values(this.#timers).forEach(clearTimeout);
    this.#webSocket.onmessage = null;
    this.#webSocket.close();
    for (const { finish } of this.#handlers.values()) finish(Problem.createUnreachable());
  }

  /** @param {any} message */
  #dispatchMessage(message) {
    clearTimeout(this.#timers.response);
    clearTimeout(this.#timers.ping);
    this.#timers.response = undefined;
    this.#timers.ping = setTimeout(() => this.sendRequest({ type: "ping" }).catch(() => {}), PING_INTERVAL_MS);

    const key = message.id ?? message.channel;
    const handler = this.#handlers.get(key);
    if (!handler) return;
    if (message.type === "update") {
      this.#handlers.delete(key);
      this.#handlers.set(message.channel, handler);
    }
    try {
      if (message.type === "error")
        throw new Problem(message.problem.status, message.problem, 1000 * (message.retry_after_s ?? 0));
      if (handler.onMessage(message)) handler.finish();
    } catch (error) {
      handler.finish(error);
    }
  }
}

/** Opens a connection when one is needed, with a backoff after failures. */
export class SocketConnector {
  /** @type {{ token: string | null, connection: SocketConnection, ready: Promise<SocketConnection | null>, isReady: boolean } | undefined} */
  #current;
  #failureCount = 0;
  #retryAt = 0;
  #options;

  /** @param {import("./client.js").ClientOptions} options */
  constructor(options) {
    this.#options = options;
  }

  /** The connection, if it is open and has the current token. */
  get openConnection() {
    const current = this.#findUsable();
    return current?.isReady ? current.connection : null;
  }

  /**
   * Returns an open connection, or null if the caller should use HTTP. After a failure, it doesn't wait for a retry.
   * @throws {Problem} If the server rejects the token.
   */
  async connect() {
    if (this.#options.useSocket === false || performance.now() < this.#retryAt) return null;
    const { ready } = this.#findUsable() ?? this.#openConnection();
    return this.#failureCount ? null : ready;
  }

  /** Closes the connection, and ends any backoff. */
  reset() {
    this.#current?.connection.close();
    this.#current = undefined;
    this.#retryAt = 0;
  }

  #findUsable() {
    const current = this.#current;
    return current?.token === (this.#options.getToken?.() ?? null) && !current.connection.isClosed ? current : null;
  }

  #openConnection() {
    this.reset();
    const { baseUrl, getToken, onTokenRejected } = this.#options;
    const token = getToken?.() ?? null;
    const connection = new SocketConnection(`${baseUrl.replace(/^http/i, "ws")}/v1/socket`);
    const ready = connection.sendRequest(token ? { type: "authenticate", token } : { type: "ping" }).then(
      () => {
        current.isReady = true;
        this.#failureCount = 0;
        return connection;
      },
      (/** @type {Problem} */ problem) => {
        connection.close();
        if (problem.status === 401 && token) onTokenRejected?.(token);
        if (problem.status === 401 || problem.status === 403) throw problem;
        if (current === this.#current)
          this.#retryAt = performance.now() + Math.min(500 * 2 ** this.#failureCount++, MAX_RETRY_DELAY_MS);
        return null;
      },
    );
    // A retry has no caller.
    ready.catch(() => {});
    const current = { token, connection, ready, isReady: false };
    this.#current = current;
    return current;
  }
}
