/** Lists of players to challenge. */

import { h } from "../core/dom.js";
import { t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { loadPagedList, renderEmptyState, renderPlayerLink } from "../shell/lists.js";
import { renderChallengeButton } from "./challenge-form.js";

/** A filtered page can be empty before the last. This many are read to find a player. */
const MAX_EMPTY_PAGE_COUNT = 5;
const BOTS_PER_PAGE = 5;

/** Loads the first page of the players who match `query`. @param {Api.Query<"get", "/v1/players">} query @param {AbortSignal} signal */
export const findPlayers = (query, signal) =>
  loadPagedList(async (cursor) => {
    for (let pageCount = 1; ; pageCount++) {
      const page = await api.get("/v1/players", { query: { ...query, cursor }, signal });
      if (page.items.length || page.next === null || pageCount === MAX_EMPTY_PAGE_COUNT) return page;
      cursor = page.next;
    }
  });

/**
 * Renders a row with a Challenge button for each player.
 * @param {{ items: (Api.Player & { online: boolean })[], renderMoreButton: () => Child }} players @param {Child} emptyText
 */
export const renderPlayerList = ({ items, renderMoreButton }, emptyText) => [
  items.length
    ? h(
        "ul.rows",
        items.map((player) =>
          h(
            "li",
            { key: player.id },
            h(
              "div.grow",
              renderPlayerLink(player),
              h("p.muted", t(player.online ? "connection.online" : "search.offline")),
            ),
            renderChallengeButton(player),
          ),
        ),
      )
    : renderEmptyState(emptyText),
  renderMoreButton(),
];

/** Returns the render function of the section of online bots. @param {Map<string, Api.Player>} bots Kept current by the caller. */
export function createOnlineBotsSection(bots) {
  let visibleCount = BOTS_PER_PAGE;
  function expandList() {
    visibleCount += BOTS_PER_PAGE;
  }
  const renderMoreButton = () => bots.size > visibleCount && h("button", { onclick: expandList }, t("list.more"));
  return () => {
    const items = [...bots.values()].slice(0, visibleCount).map((bot) => ({ ...bot, online: true }));
    return h(
      "section.box",
      { "aria-label": t("bots.title") },
      h("h2", t("bots.title")),
      renderPlayerList({ items, renderMoreButton }, t("bots.none")),
    );
  };
}
