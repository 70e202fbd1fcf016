/** Server-sent events over `fetch`, because `EventSource` can't send a token. */

import { Problem } from "./problem.js";

/** The server sends a keep-alive comment every 15 seconds. */
const IDLE_TIMEOUT_MS = 25_000;

/**
 * Yields each message's JSON, until the server ends the stream.
 * @param {import("./client.js").ApiClient} client @param {string} path @param {object} query @param {AbortSignal} signal
 * @throws {Problem} If the request fails, `signal` aborts, or nothing arrives for `IDLE_TIMEOUT_MS`.
 */
export async function* readEventStream(client, path, query, signal) {
  const controller = new AbortController();
  const startIdleTimer = () => setTimeout(() => controller.abort(), IDLE_TIMEOUT_MS);
  let timer = startIdleTimer();
  try {
    const { body } = await client.sendRequest("get", path, {
      query,
      signal: AbortSignal.any([signal, controller.signal]),
    });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let partialLine = "";
    while (reader) {
      const { value } = await reader.read().catch(() => Promise.reject(Problem.createUnreachable()));
      if (value === undefined) return;
      clearTimeout(timer);
      timer = startIdleTimer();
      const lines = (partialLine + value).split("\n");
      partialLine = lines.pop() ?? "";
      // This server puts each message's JSON on one line.
      for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
    }
  } finally {
    clearTimeout(timer);
    controller.abort();
  }
}
