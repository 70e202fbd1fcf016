/** A finished match: its result, and what to do next. */

import { h } from "../core/dom.js";
import { SEATS } from "../game/cards.js";
import { formatSigned } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { renderIcon } from "../shell/icons.js";
import { renderTableHead } from "../shell/lists.js";
import { renderPanel } from "./centre.js";
import { buildTablePath } from "./create-table.js";
import { describeEndReason, describeWinners, isDissolved, joinSentences } from "./event-text.js";
import { describeEarlyEnd, formatTakenOfTarget } from "./scores.js";
import { formatSeatName } from "./seat-names.js";

/** Renders the result in the centre of the table. @param {import("./live-table.js").LiveTable} live @param {Api.Result} result @param {() => Child} renderRematch */
export function renderResultPanel({ table, history, invite, tournament }, result, renderRematch) {
  const { origin, settings, last_deal } = table;
  const [title, reason] = [describeWinners(table, result), describeEndReason(table, result)];
  if (isDissolved(table)) {
    const lobbyLink = h("a.button.primary", { href: `/rooms/${settings.room}` }, t("result.goToLobby"));
    return renderPanel("result", title, h("p.muted", reason), lobbyLink);
  }
  const endsWithScoredDeal = last_deal && history.at(-2)?.type === "deal_scored";
  const isCompared = settings.duplicate && result.winners.length > 0 && result.forfeited === null;
  const isUnratedForfeit = origin.kind === "quick" && !origin.rated && result.forfeited !== null && !last_deal;
  const hasOtherPlayer = table.seats.some(({ player }, seat) => seat !== table.you && player?.kind !== "ai");
  const openReportDialog = async () => (await import("../community/reports.js")).openMatchReportDialog(table, invite);
  const replayPath = buildTablePath(table.id, invite, "/replay");
  return renderPanel(
    "result",
    title,
    h("p.muted", joinSentences(reason, endsWithScoredDeal && describeEarlyEnd(table, last_deal, history))),
    isUnratedForfeit && h("p.muted", t("result.unratedQuickMatch")),
    renderFinalScores(table, result),
    tournament.title && h("p.muted", tournament.title),
    isCompared &&
      tournament.hasOtherTables !== undefined &&
      h("p.muted", t(tournament.hasOtherTables ? "result.duplicate" : "result.duplicateAlone")),
    origin.kind === "tournament"
      ? h("a.button.primary", { href: `/tournaments/${origin.parent}` }, t("result.backToTournament"))
      : renderRematch(),
    h(
      "a.button",
      { href: table.you === null ? replayPath : `${replayPath}${invite ? "&" : "?"}analyse` },
      t(settings.duplicate && tournament.hasOtherTables ? "result.replayLater" : "result.replay"),
    ),
    hasOtherPlayer && h("button.link", { onclick: openReportDialog }, t("report.button")),
  );
}

/** @param {Api.Table} table @param {Api.Result} result */
function renderFinalScores(table, { winners, forfeited }) {
  const { seats, last_deal } = table;
  /** @param {number} seat */
  const getSortKey = (seat) => Number(winners.includes(seat)) - Number(seat === forfeited);
  const rankedSeats = SEATS.toSorted((a, b) => getSortKey(b) - getSortKey(a) || seats[b].score - seats[a].score);
  /** @param {number} seat */
  const renderRow = (seat) =>
    h(
      "tr",
      h(
        "th.truncated",
        { scope: "row" },
        winners.includes(seat) && renderIcon("trophy"),
        h("a", { href: `/players/${seats[seat].player?.id}` }, formatSeatName(table, seat)),
      ),
      last_deal && h("td", formatTakenOfTarget(last_deal, seat)),
      h("td", h("b", formatSigned(seats[seat].score))),
    );
  return h(
    "table.data-table",
    renderTableHead(t("column.player"), last_deal && t("deal.number", { number: last_deal.number }), t("column.score")),
    h("tbody", rankedSeats.map(renderRow)),
  );
}
