/** The visible history, the screen reader's log, and the latest outcome. */

import { renderCard } from "../cards/card-views.js";
import { h } from "../core/dom.js";
import { findLastEntry, listDealEntries } from "../game/history.js";
import { t } from "../i18n/messages.js";
import { describeEntry, formatDealResults, joinSentences } from "./event-text.js";
import { renderCardGroup, renderEntryCards } from "./pre-play-notes.js";

const MAX_LOG_ENTRIES = 12;

/** Renders `history` as a list, with one line for each complete trick. @param {Api.Table} table @param {HistoryEntry[]} history */
export function renderHistory(table, history) {
  const lastTrickSeq = findLastEntry(history, "trick_won")?.seq ?? 0;
  /** @type {string | null} */
  let trump = null;
  const items = history.map((entry) => {
    if (entry.type === "deal_started") trump = null;
    if (entry.type === "trump_named") trump = entry.suit;
    if (entry.type === "cards_given" || (entry.type === "card_played" && entry.seq < lastTrickSeq)) return null;
    const content = renderEntry(table, entry, trump);
    return content && h("li", { key: entry.seq, "data-type": entry.type }, content);
  });
  return h("ol.history", items);
}

/** @param {Api.Table} table @param {HistoryEntry} entry @param {string | null} trump */
function renderEntry(table, entry, trump) {
  if (entry.type !== "trick_won") return renderEntryCards(table, entry, trump) ?? describeEntry(table, entry);
  const cards = entry.cards.map((card) => renderCard(card, trump));
  return h("span.note-part", h("span.card-row", cards), h("span", describeEntry(table, entry)));
}

/** Renders the latest entries in a live region that only screen readers present. @param {Api.Table} table @param {HistoryEntry[]} history */
export const renderScreenReaderLog = (table, history) =>
  h(
    "div.visually-hidden",
    { role: "log", "aria-label": t("history.logLabel") },
    history.slice(-MAX_LOG_ENTRIES).map((entry) => h("p", { key: entry.seq }, describeEntry(table, entry))),
  );

/**
 * Renders what must stay in view after its animation: how this deal's claim ended, or
 * else, until two tricks have been played, a face-up talon or the last deal's results.
 * @param {Api.Table} table @param {Api.Deal} deal @param {HistoryEntry[]} history @param {() => void} openSummary
 */
export function renderLatestOutcome(table, deal, history, openSummary) {
  if (deal.claim || table.last_deal?.number === deal.number) return null;
  const entries = listDealEntries(history, deal.number);
  const claimEnd = findLastEntry(entries, "claim_ended");
  if (claimEnd) {
    const hasClaimed = entries.some((entry) => entry.type === "claimed" && entry.seat === table.you);
    return h("p.latest-outcome", joinSentences(describeEntry(table, claimEnd), hasClaimed && t("claim.handStaysOpen")));
  }
  if (deal.tricks.length >= 2) return null;
  if (table.settings.rules.talon_face_up && (deal.tricks.length || deal.trick.cards.length))
    return h("p.latest-outcome", renderCardGroup(t("notes.talon"), deal.talon, deal.trump));
  if (!table.last_deal) return null;
  const results = formatDealResults(table, table.last_deal);
  return h(
    "p.latest-outcome",
    h("span.truncated", `${t("deal.number", { number: table.last_deal.number })}: ${results}`),
    h("button.link", { onclick: openSummary }, t("deal.summary")),
  );
}
