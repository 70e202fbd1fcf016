/** The score sheet, and the summary of one deal. */

import { renderContract } from "../cards/card-views.js";
import { h } from "../core/dom.js";
import { Resource } from "../core/resource.js";
import { SEATS } from "../game/cards.js";
import { findLastEntry, listDealEntries } from "../game/history.js";
import { formatSigned } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { renderLoadError, renderTableHead } from "../shell/lists.js";
import { renderContractGrid } from "./contract-grid.js";
import { describeAward, describeEntry, joinSentences } from "./event-text.js";
import { formatSeatLabel } from "./seat-names.js";

/** @param {number} value */
const renderSigned = (value) => h("span", { class: { up: value > 0, down: value < 0 } }, formatSigned(value));

/** Formats a seat's tricks and target in a scored deal, as "7 of 8". @param {Api.ScoredDeal} deal @param {number} seat */
export const formatTakenOfTarget = ({ taken, results, contract }, seat) =>
  contract === "M"
    ? t("deal.takenOfLimit", { taken: taken[seat], target: taken[seat] + results[seat] })
    : t("deal.takenOfTarget", { taken: taken[seat], target: taken[seat] - results[seat] });

/** Says how a scored deal ended, or returns "" if it was played out. @param {Api.Table} table @param {Api.ScoredDeal} deal @param {HistoryEntry[]} history */
export function describeEarlyEnd(table, deal, history) {
  const entries = listDealEntries(history, deal.number);
  const [claimEnd, scored] = [findLastEntry(entries, "claim_ended"), findLastEntry(entries, "deal_scored")];
  return joinSentences(
    claimEnd?.outcome === "accepted" && describeEntry(table, claimEnd),
    scored && describeAward(table, scored),
  );
}

/** Renders the latest scored deal's tricks and results. @param {Api.Table} table @param {Api.ScoredDeal} deal @param {HistoryEntry[]} history */
export function renderDealSummary(table, deal, history) {
  const earlyEnd = describeEarlyEnd(table, deal, history);
  /** @param {number} seat */
  const renderRow = (seat) =>
    h(
      "tr",
      h("th.truncated", { scope: "row" }, formatSeatLabel(table, seat)),
      h("td", formatTakenOfTarget(deal, seat)),
      h("td", renderSigned(deal.results[seat])),
      h("td", h("b", formatSigned(table.seats[seat].score))),
    );
  return [
    earlyEnd && h("p", earlyEnd),
    deal.contract === "M" && h("p", t("deal.misereScoring")),
    h(
      "table.data-table",
      renderTableHead(t("column.player"), t("column.tricks"), t("column.result"), t("column.score")),
      h("tbody", SEATS.map(renderRow)),
    ),
  ];
}

/** Returns the render function of a table's score sheet. It fetches the deals only if it has missed one. @param {import("./live-table.js").LiveTable} live */
export function createScoreSheet(live) {
  const { id, invite, signal } = live;
  /** @type {Map<number, Api.ScoredDeal>} */
  const dealsByNumber = new Map();
  let fetchedForDeal = 0;
  const allDeals = new Resource(async () => {
    /** @type {string | null | undefined} */
    let cursor;
    do {
      const page = await api.get(`/v1/tables/${id}/deals`, { query: { invite, cursor: cursor ?? undefined }, signal });
      for (const deal of page.items) dealsByNumber.set(deal.number, deal);
      cursor = page.next;
    } while (cursor);
  });

  return () => {
    const { table } = live;
    const lastDeal = table.last_deal;
    if (!lastDeal) return h("div", h("p.muted", t("scores.empty")), renderContractGrid(table));
    dealsByNumber.set(lastDeal.number, lastDeal);
    const deals = Array.from({ length: lastDeal.number }, (_, index) => dealsByNumber.get(index + 1) ?? []).flat();
    if (deals.length < lastDeal.number && fetchedForDeal < lastDeal.number) {
      fetchedForDeal = lastDeal.number;
      allDeals.load();
    }
    return h(
      "div",
      allDeals.error ? renderLoadError(allDeals.error, () => allDeals.load()) : renderScoreSheet(table, deals),
      renderContractGrid(table),
    );
  };
}

/** @param {Api.Table} table @param {Api.ScoredDeal[]} deals */
const renderScoreSheet = (table, deals) =>
  h(
    "table.data-table.score-sheet",
    renderTableHead(t("column.deal"), ...SEATS.map((seat) => formatSeatLabel(table, seat))),
    h(
      "tbody",
      deals.map((deal) =>
        h(
          "tr",
          h("th", { scope: "row" }, `${deal.number} `, renderContract(deal.contract)),
          SEATS.map((seat) => h("td", renderSigned(deal.results[seat]), h("small", ` (${deal.taken[seat]})`))),
        ),
      ),
    ),
    h(
      "tfoot",
      h(
        "tr",
        h("th", { scope: "row" }, t("column.score")),
        table.seats.map(({ score }) => h("td", formatSigned(score))),
      ),
    ),
  );
