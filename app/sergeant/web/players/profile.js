/** A player's statistics and matches. The current player's own page adds their account. */

import { renderChallengeButton } from "../community/challenge-form.js";
import { loadBlockList, openBlockDialog, openPlayerReportDialog } from "../community/reports.js";
import { h } from "../core/dom.js";
import { Resource } from "../core/resource.js";
import { SEATS } from "../game/cards.js";
import { formatDateTime, formatList, formatPlayerName, formatSigned, joinDetails } from "../i18n/format.js";
import { loadMessages, t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { currentPlayer } from "../session/player.js";
import { getRuleset } from "../session/rulesets.js";
import { loadPagedList, renderEmptyState, renderResource, renderTableHead } from "../shell/lists.js";
import { formatSeatName } from "../table/seat-names.js";
import { formatTableSettings } from "../table/settings-text.js";
import { loadAccountPanels } from "./account.js";
import { renderRating } from "./leaderboards.js";
import { renderProvisionalHelp } from "./provisional-help.js";
import { renderSignInForm } from "./sign-in.js";
import { loadUnfinishedMatches } from "./unfinished-matches.js";

/** Loads `/players/:id`. @type {PageLoader} */
export async function loadProfilePage({ id, signal }) {
  const [profile, matches, blockList] = await Promise.all([
    api.get(`/v1/players/${id}`, { signal }),
    loadPagedList((cursor) => api.get(`/v1/players/${id}/matches`, { query: { cursor, limit: 20 }, signal })),
    loadBlockList(signal),
    loadMessages("community"),
  ]);
  const title = formatPlayerName(profile);
  const render = () =>
    h(
      "div.page.narrow",
      h("div.page-head", renderProfileHeader(profile, title), renderPlayerActions(profile, blockList)),
      h("section.box", renderStatistics(profile)),
      profile.kind !== "ai" && renderMatchesBox(renderMatchList(id, matches, t("profile.noPublicMatches"))),
    );
  return { title, render };
}

/** @param {Api.Player} player @param {Awaited<ReturnType<typeof loadBlockList>>} blockList */
function renderPlayerActions(player, blockList) {
  if (player.kind === "ai" || player.id === currentPlayer?.id) return null;
  const isBlocked = blockList.players.some(({ id }) => id === player.id);
  const toggleBlock = () =>
    isBlocked ? blockList.unblock(player) : openBlockDialog(player, () => blockList.players.push(player));
  return h(
    "div.buttons",
    !isBlocked && renderChallengeButton(player),
    h("button", { onclick: toggleBlock }, t(isBlocked ? "block.undo" : "block.button")),
    h("button", { onclick: () => openPlayerReportDialog(player) }, t("report.button")),
  );
}

/** Loads `/me`. @type {PageLoader} */
export async function loadOwnProfilePage({ signal }) {
  await Promise.all([loadMessages("account"), loadMessages("community")]);
  const title = t("profile.mine");
  if (!currentPlayer) return { title, render: renderSignedOut };
  const { id } = currentPlayer;
  // These two are in SQL, which may be down while the account works.
  const profile = new Resource(() => api.get(`/v1/players/${id}`, { signal }));
  const matches = new Resource(() =>
    loadPagedList((cursor) => api.get("/v1/me/tables", { query: { status: "finished", cursor, limit: 10 }, signal })),
  );
  const [renderUnfinishedMatches, { renderCredentials, renderSettings }] = await Promise.all([
    loadUnfinishedMatches(signal),
    loadAccountPanels(signal),
    profile.load(),
    matches.load(),
  ]);
  const emptyText = renderWithPlayLink(t("profile.noMatches"));
  const render = () =>
    h(
      "div.page",
      renderProfileHeader(profile.value, currentPlayer?.name),
      h(
        "div.columns",
        h(
          "div.stack",
          renderUnfinishedMatches(),
          renderCredentials(),
          h(
            "section.box",
            renderResource(profile, (value) => renderStatistics(value, t("account.statisticsText"))),
          ),
          renderMatchesBox(renderResource(matches, (list) => renderMatchList(id, list, emptyText))),
        ),
        renderSettings(),
      ),
    );
  return { title, render };
}

/** @param {string} text */
const renderWithPlayLink = (text) => [text, " ", h("a", { href: "/" }, t("home.playAi"))];

const renderSignedOut = () =>
  h(
    "div.page.narrow",
    h("h1", t("profile.mine")),
    h("p", renderWithPlayLink(t("profile.signedOut"))),
    h("section.box", h("h2", t("account.haveAccount")), renderSignInForm()),
  );

/** @param {Api.Profile | null} profile @param {string | undefined} name */
const renderProfileHeader = (profile, name) =>
  h("div", h("h1", name), profile && h("p.muted", describeProfile(profile)));

/** @param {Api.Profile} profile */
const describeProfile = ({ kind, online, created_at }) =>
  joinDetails(
    t(`profile.kind.${kind}`, { date: created_at ? formatDateTime(created_at, { dateStyle: "long" }) : "" }),
    online && t("connection.online"),
  );

/** @param {Child} content */
const renderMatchesBox = (content) => h("section.box", h("h2", t("column.matches")), content);

/** @param {Api.Profile} profile @param {string} [note] */
function renderStatistics({ statistics, ratings }, note) {
  const provisionalRatings = ratings.filter(({ provisional }) => provisional);
  /** @param {MessageKey} labelKey @param {Child} value */
  const renderFigure = (labelKey, value) => h("div", h("dt", t(labelKey)), h("dd", value));
  /** @param {Api.Profile["ratings"][number]} rating */
  const renderRow = (rating) =>
    h(
      "tr",
      h("th.truncated", { scope: "row" }, getRuleset(rating.ruleset).name),
      h("td", renderRating(rating)),
      h("td", rating.rank ?? "–"),
      h("td", rating.matches),
    );
  return [
    statistics &&
      h(
        "dl.statistics",
        renderFigure("column.matches", statistics.matches),
        renderFigure("profile.wins", statistics.wins),
        renderFigure("profile.forfeits", statistics.forfeits),
        renderFigure("profile.deals", statistics.deals),
        renderFigure("column.score", formatSigned(statistics.score)),
      ),
    note && h("p.muted.centred", note),
    ratings.length
      ? h(
          "table.data-table",
          renderTableHead(t("rules.ruleset"), t("column.rating"), t("column.rank"), t("column.matches")),
          h("tbody", ratings.map(renderRow)),
        )
      : h("p.muted", t("profile.noRating"), " ", h("a", { href: "/quick-match" }, t("leaderboard.play"))),
    provisionalRatings.map(({ ruleset, matches_until_firm }) =>
      h("p.muted", t("firm.remaining", { ruleset: getRuleset(ruleset).name, count: matches_until_firm })),
    ),
    provisionalRatings.length > 0 && renderProvisionalHelp(),
  ];
}

/** @param {string} playerId @param {import("../shell/lists.js").PagedList<Api.Table>} matches @param {Child} emptyText */
function renderMatchList(playerId, { items, renderMoreButton }, emptyText) {
  /** @param {Api.Table} table */
  function renderRow(table) {
    const seat = table.seats.findIndex(({ player }) => player?.id === playerId);
    const { winners = [], forfeited } = table.result ?? {};
    const outcome = winners.includes(seat)
      ? "won"
      : forfeited === seat
        ? "forfeit"
        : winners.length
          ? "lost"
          : "stopped";
    const opponents = SEATS.filter((other) => other !== seat).map((other) => formatSeatName(table, other));
    return h(
      "li",
      h(
        "p.match-result",
        h("strong", { class: { up: outcome === "won" } }, t(`profile.outcome.${outcome}`)),
        h("span.muted", formatSigned(table.seats[seat]?.score ?? 0)),
      ),
      h(
        "div.grow",
        h("a", { href: `/tables/${table.id}/replay` }, t("profile.against", { names: formatList(opponents) })),
        h(
          "p.muted",
          joinDetails(
            formatTableSettings(table.settings),
            table.origin.rated && t("table.rated"),
            table.settings.private && t("profile.private"),
            formatDateTime(table.created_at),
          ),
        ),
      ),
    );
  }
  return [items.length ? h("ul.rows", items.map(renderRow)) : renderEmptyState(emptyText), renderMoreButton()];
}
