/** A room's tables, players and chat. */

import { ignoreProblems } from "../api/problem.js";
import { createOnlineBotsSection } from "../community/player-list.js";
import { h } from "../core/dom.js";
import { navigateTo } from "../core/router.js";
import { findMessage, loadMessages, t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { currentPlayer, ensurePlayer } from "../session/player.js";
import { renderIcon } from "../shell/icons.js";
import { renderEmptyState, renderPlayerLink } from "../shell/lists.js";
import { openNewTableDialog } from "./new-table.js";
import { followRoom, MAX_LISTED_ITEMS } from "./room-feed.js";
import { renderTableList } from "./table-list.js";

/** Loads `/rooms/:id`, and makes a visitor a guest. @type {PageLoader} */
export async function loadRoomPage({ id, signal }) {
  await ensurePlayer().catch(ignoreProblems("rate_limited", "banned", "unreachable"));
  const [room, rooms, { tables, players, bots, chat }] = await Promise.all([
    api.get(`/v1/rooms/${id}`, { signal }),
    api.get("/v1/rooms", { signal }),
    followRoom(id, signal),
    loadMessages("community"),
  ]);
  const renderOnlineBots = createOnlineBotsSection(bots);

  /** @param {Api.Table["status"]} status @param {string} title @param {Child} emptyText */
  function renderSection(status, title, emptyText) {
    const newestTables = [...tables.values()]
      .filter((table) => table.status === status)
      .sort((a, b) => b.created_at.localeCompare(a.created_at))
      .slice(0, MAX_LISTED_ITEMS);
    return h(
      "section.box",
      { "aria-label": title },
      h("h2", title),
      newestTables.length ? renderTableList(newestTables, renderJoinButton) : renderEmptyState(emptyText),
    );
  }

  const render = () =>
    h(
      "div.page",
      h(
        "div.page-head",
        h("div", h("h1", translateRoomText(room.name)), h("p.muted", translateRoomText(room.description))),
        h(
          "div.buttons",
          h("a.button", { href: "/quick-match" }, renderIcon("bolt"), t("quickMatch.title")),
          h("button.primary", { onclick: () => openNewTableDialog(id) }, t("newTable.title")),
        ),
      ),
      h(
        "div.page-head",
        h(
          "nav.chips",
          { "aria-label": t("room.list") },
          rooms.items.map((listedRoom) =>
            h(
              "a",
              { href: `/rooms/${listedRoom.id}`, "aria-current": listedRoom.id === id ? "page" : null },
              h("span.truncated", translateRoomText(listedRoom.name)),
            ),
          ),
        ),
        h("a", { href: "/players" }, t("search.title")),
      ),
      h(
        "div.columns",
        h(
          "div.stack",
          renderSection("waiting", t("room.waiting"), t("room.noneWaiting")),
          renderOnlineBots(),
          renderSection("playing", t("room.playing"), [
            t("room.nonePlaying"),
            " ",
            h("a", { href: "/" }, t("home.playAi")),
          ]),
        ),
        h(
          "div.stack",
          h("section.box", h("h2", t("chat.title")), chat.render({ room: id })),
          renderPlayers([...players.values()]),
        ),
      ),
    );
  return { title: translateRoomText(room.name), render };
}

/** The built-in rooms are translated by their English text, so an admin's own wording stays. @param {string} text */
const translateRoomText = (text) => findMessage(`builtInRoom.${text}`) ?? text;

/** @param {Api.Player[]} players */
const renderPlayers = (players) =>
  h(
    "section.box",
    h("h2", t("room.players")),
    h(
      "ul.names",
      players
        .slice(0, MAX_LISTED_ITEMS)
        .map((player) =>
          h(
            "li",
            { key: player.id },
            player.id === currentPlayer?.id
              ? [renderPlayerLink(currentPlayer), ` (${t("seat.youInList")})`]
              : renderPlayerLink(player),
          ),
        ),
    ),
    players.length >= MAX_LISTED_ITEMS && h("p.muted", t("room.morePlayers")),
    players.length < 2 && h("p.muted", t("room.fewPlayers")),
  );

/** @param {Api.Table} table */
function renderJoinButton({ id }) {
  async function joinTable() {
    await ensurePlayer();
    await api.post(`/v1/tables/${id}/seats`, { body: {} }).catch(ignoreProblems("already_seated"));
    await navigateTo(`/tables/${id}`);
  }
  return h("button.primary", { onclick: joinTable }, t("room.join"));
}
