import { h } from "../core/dom.js";
import { preferences } from "../core/preferences.js";
import { Resource } from "../core/resource.js";
import { replaceQueryParameters } from "../core/router.js";
import { loadMessages, t } from "../i18n/messages.js";
import { renderRulesetPicker } from "../rules/ruleset-picker.js";
import { api } from "../session/connection.js";
import { currentPlayer } from "../session/player.js";
import { getRuleset } from "../session/rulesets.js";
import { renderRadioGroup } from "../shell/forms.js";
import { loadPagedList, renderEmptyState, renderPlayerLink, renderResource, renderTableHead } from "../shell/lists.js";
import { renderProvisionalHelp } from "./provisional-help.js";

/** Renders a rating, with a question mark if it is provisional. @param {{ rating: number, provisional: boolean }} playerRating */
export const renderRating = ({ rating, provisional }) =>
  h("b", { title: provisional ? t("rating.provisional") : null }, Math.round(rating), provisional && "?");

/** Loads `/leaderboards`. The URL keeps the filters. @type {PageLoader} */
export async function loadLeaderboardsPage({ query, signal }) {
  const filters = { ruleset: query.get("ruleset") ?? preferences.ruleset, kind: query.get("kind") ?? "human" };

  const board = new Resource(async () => {
    const ruleset = getRuleset(filters.ruleset).id;
    const kind = filters.kind === "bot" ? "bot" : "human";
    /** @type {Api.Leaderboard["landmarks"]} */
    let landmarks = [];
    const leaders = await loadPagedList(async (cursor) => {
      const page = await api.get("/v1/leaderboards", { query: { ruleset, kind, cursor }, signal });
      landmarks = page.landmarks;
      return page;
    });
    return { leaders, landmarks };
  });
  await Promise.all([board.load(), loadMessages("community")]);

  /** @param {Partial<typeof filters>} changes */
  function changeFilters(changes) {
    replaceQueryParameters(Object.assign(filters, changes));
    board.load();
  }

  const render = () =>
    h(
      "div.page.narrow",
      h("div.page-head", h("h1", t("leaderboard.title")), h("a.button", { href: "/players" }, t("search.title"))),
      h(
        "div.filters",
        renderRulesetPicker(filters.ruleset, (ruleset) => changeFilters({ ruleset })),
        renderRadioGroup(
          t("leaderboard.players"),
          "kind",
          [
            ["human", t("players.humans")],
            ["bot", t("players.bots")],
          ],
          filters.kind,
          (kind) => changeFilters({ kind }),
        ),
      ),
      renderResource(board, ({ leaders, landmarks }) => [
        h(
          "section.box",
          leaders.items.length
            ? [renderRatingsTable(leaders.items, "#"), h("p.muted", t("leaderboard.provisionalText"))]
            : renderEmptyState(
                t("leaderboard.empty"),
                " ",
                h("a", { href: `/quick-match?ruleset=${getRuleset(filters.ruleset).id}` }, t("leaderboard.play")),
              ),
          leaders.renderMoreButton(),
          renderProvisionalHelp(),
        ),
        landmarks.length > 0 && h("section.box", h("h2", t("leaderboard.ai")), renderRatingsTable(landmarks, null)),
      ]),
    );
  return { title: t("leaderboard.title"), render };
}

/** @param {(Api.Leaderboard["landmarks"][number] & { rank?: number | null })[]} entries @param {string | null} rankTitle */
const renderRatingsTable = (entries, rankTitle) =>
  h(
    "table.data-table",
    renderTableHead(rankTitle, t("column.player"), t("column.rating"), t("column.matches")),
    h(
      "tbody",
      entries.map((entry) =>
        h(
          "tr",
          { class: { mine: entry.player.id === currentPlayer?.id } },
          rankTitle && h("td.left", entry.rank),
          h("th.truncated.left", { scope: "row" }, renderPlayerLink(entry.player)),
          h("td", renderRating(entry)),
          h("td", entry.matches),
        ),
      ),
    ),
  );
