import { h } from "../core/dom.js";
import { formatNumber, formatSigned } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { currentPlayer } from "../session/player.js";
import { renderEmptyState, renderPlayerLink, renderTableHead } from "../shell/lists.js";
import { isInProgress } from "./tournament-text.js";

/** Renders the standings, or the entrants before the first round. @param {Api.Tournament} tournament */
export function renderStandings(tournament) {
  const { standings, round, duplicate, applicants } = tournament;
  const applicantsText = applicants > 0 && isInProgress(tournament) && t("standings.applicants", { count: applicants });
  if (!round) {
    return h(
      "section.box",
      h("h2", t("standings.entrants")),
      standings.length
        ? h(
            "ul.names",
            standings.map(({ player }) => h("li", renderPlayerLink(player))),
          )
        : !applicantsText && renderEmptyState(t(isInProgress(tournament) ? "standings.empty" : "standings.none")),
      applicantsText && h("p.muted", applicantsText),
    );
  }
  return h(
    "section.box",
    h("h2", t("standings.title")),
    h(
      "table.data-table",
      renderTableHead("#", t("column.player"), t("column.points"), t("column.opponents"), t("column.score")),
      h("tbody", standings.map(renderRow)),
    ),
    h("p.muted", t("standings.opponentsText")),
    duplicate && h("p.muted", t("standings.duplicateText")),
  );
}

/** @param {Api.Tournament["standings"][number]} standing */
const renderRow = ({ rank, player, points, opponents_points, score, status }) =>
  h(
    "tr",
    { key: player.id, class: { mine: player.id === currentPlayer?.id } },
    h("td.left", rank),
    h(
      "th.truncated.left",
      { scope: "row" },
      renderPlayerLink(player),
      status !== "active" && h("small", " ", t(`entry.status.${status}`)),
    ),
    h("td", h("b", formatNumber(points))),
    h("td", formatNumber(opponents_points)),
    h("td", formatSigned(score)),
  );
