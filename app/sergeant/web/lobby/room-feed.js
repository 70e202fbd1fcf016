/** Keeps a room's tables, players and chat, and the online bots, current. */

import { createIdempotentOptions } from "../api/client.js";
import { ignoreProblems } from "../api/problem.js";
import { scheduleRender } from "../core/renderer.js";
import { openCurrentPage } from "../core/router.js";
import { api, followFeed } from "../session/connection.js";
import { Chat } from "./chat.js";

/** A room of bots can have thousands of tables. */
export const MAX_LISTED_ITEMS = 50;

/**
 * Loads a room's lists, and updates them in place until `signal` aborts.
 * @param {string} id @param {AbortSignal} signal
 * @throws {import("../api/problem.js").Problem}
 */
export async function followRoom(id, signal) {
  /** @type {Map<string, Api.Table>} */
  const tables = new Map();
  /** @type {Map<string, Api.Player>} */
  const players = new Map();
  /** @type {Map<string, Api.Player>} */
  const bots = new Map();
  const chat = new Chat((text) => api.post(`/v1/rooms/${id}/chat`, { body: { text }, ...createIdempotentOptions() }));
  let feedController = new AbortController();

  /** @param {Api.RoomEvent} event */
  function applyRoomEvent(event) {
    switch (event.type) {
      case "table_changed":
        return event.table && !event.table.result ? tables.set(event.id, event.table) : tables.delete(event.id);
      case "player_entered":
        return players.set(event.player.id, event.player);
      case "player_left":
        return players.delete(event.player.id);
      case "bot_entered":
        return bots.set(event.player.id, event.player);
      case "bot_left":
        return bots.delete(event.player.id);
      case "chat":
        return chat.addMessage(event.message);
      case "chat_removed":
        return chat.removeMessage(event.id);
    }
  }

  async function loadAndFollow() {
    // The cursor is read before the lists, so the feed repeats any change that they miss.
    const { last } = await api.get(`/v1/rooms/${id}/events`, { signal });
    const [waiting, playing, present, messages, botRoom] = await Promise.all([
      api.get("/v1/tables", { query: { room: id, status: "waiting", limit: MAX_LISTED_ITEMS }, signal }),
      api.get("/v1/tables", { query: { room: id, status: "playing", limit: MAX_LISTED_ITEMS }, signal }),
      api.get(`/v1/rooms/${id}/players`, { query: { limit: MAX_LISTED_ITEMS }, signal }),
      api.get(`/v1/rooms/${id}/chat`, { signal }),
      // An admin may have removed the room.
      api
        .get("/v1/rooms/bots/players", { query: { limit: MAX_LISTED_ITEMS }, signal })
        .catch(ignoreProblems("not_found")),
    ]);
    tables.clear();
    players.clear();
    bots.clear();
    for (const table of [...waiting.items, ...playing.items]) tables.set(table.id, table);
    for (const player of present.items) players.set(player.id, player);
    for (const player of botRoom?.items ?? []) if (player.kind === "bot") bots.set(player.id, player);
    for (const message of messages.items) chat.addMessage(message);

    feedController.abort();
    feedController = new AbortController();
    followFeed(`rooms/${id}`, {
      after: last,
      signal: AbortSignal.any([signal, feedController.signal]),
      onRejected: openCurrentPage,
      onUpdate: ({ events, reset }) => {
        events.forEach(applyRoomEvent);
        scheduleRender();
        if (reset) loadAndFollow();
      },
    });
  }

  await loadAndFollow();
  return { tables, players, bots, chat };
}
