/** The chat at a table. During the match, spectators' messages reach only spectators who have a token. */

import { createIdempotentOptions } from "../api/client.js";
import { h } from "../core/dom.js";
import { scheduleRender } from "../core/renderer.js";
import { t } from "../i18n/messages.js";
import { Chat } from "../lobby/chat.js";
import { api, followFeed } from "../session/connection.js";
import { currentPlayer, ensurePlayer, sessionEvents } from "../session/player.js";

/** Starts following a table's chat. Returns null at a private table against the AI. @param {import("./live-table.js").LiveTable} live */
export function createTableChat(live) {
  const { id, invite, signal, table } = live;
  const otherSeats = table.seats.filter((_, seat) => seat !== table.you);
  if (table.settings.private && otherSeats.every(({ player }) => player?.kind === "ai")) return null;

  const chat = new Chat((text) =>
    api.post(`/v1/tables/${id}/chat`, { query: { invite }, body: { text }, ...createIdempotentOptions() }),
  );
  /** @type {Set<number>} */
  let readMessageIds = new Set();
  let feedController = new AbortController();

  function followFromStart() {
    feedController.abort();
    feedController = new AbortController();
    followFeed(`tables/${id}/chat`, {
      after: 0,
      invite,
      signal: AbortSignal.any([signal, feedController.signal]),
      onUpdate: ({ events }) => {
        for (const event of events) {
          if (event.type === "chat") chat.addMessage(event.message);
          else if (event.type === "chat_removed") chat.removeMessage(event.id);
        }
        scheduleRender();
      },
    });
  }
  followFromStart();
  // Each of these reveals earlier messages.
  sessionEvents.addEventListener("change", followFromStart, { signal });
  live.addEventListener("finish", followFromStart);

  function renderSpectatorNote() {
    const { you, status } = live.table;
    if (you !== null || status !== "playing") return null;
    return h(
      "p.muted",
      t("chat.spectatorNote"),
      !currentPlayer && [" ", h("button.link", { onclick: () => ensurePlayer() }, t("chat.joinSpectators"))],
    );
  }

  return {
    /** Also marks every message as read. */
    render() {
      readMessageIds = new Set(chat.messages.map((message) => message.id));
      return [renderSpectatorNote(), chat.render({ table: id, invite })];
    },
    countUnread: () =>
      chat.messages.filter(({ id, player }) => !readMessageIds.has(id) && player.id !== currentPlayer?.id).length,
  };
}
