/** What happened before a deal's first card: the first packet, the exchange or pulls, the talon and any cards shown. */

import { renderCardRow } from "../cards/card-views.js";
import { h } from "../core/dom.js";
import { findLastEntry, listDealEntries } from "../game/history.js";
import { t } from "../i18n/messages.js";
import { describeEntry } from "./event-text.js";
import { buildSeatValues } from "./seat-names.js";

/**
 * Renders the notes for the centre of the table. To fit a phone, the talon replaces the exchanges for a viewer who
 * sees it; the history keeps both.
 * @param {Api.Table} table @param {Api.Deal} deal @param {HistoryEntry[]} history
 * @param {{ lastNote?: Child, footer?: Child }} extras
 */
export function renderPrePlayNotes(table, deal, history, { lastNote, footer }) {
  const { rules } = table.settings;
  const entries = listDealEntries(history, deal.number);
  const contractEntry = findLastEntry(entries, "trump_named");
  const talonNotes = entries.flatMap((entry) =>
    (entry.type === "talon_taken" || entry.type === "talon_shown") && entry.cards?.length ? [entry] : [],
  );
  const exchanges = talonNotes.some(({ type }) => type === "talon_taken") ? [] : deal.exchanges;
  const notes = [
    !deal.contract &&
      rules.first_packet &&
      t("notes.firstPacket", { cards: t("count.cards", { count: rules.first_packet }) }),
    contractEntry?.suit === "M" && describeEntry(table, contractEntry),
    ...(rules.exchange === "pull"
      ? renderPulls(table, deal, entries)
      : exchanges.map((exchange) => renderExchange(table, exchange, deal.trump))),
    ...talonNotes.map((entry) => renderEntryCards(table, entry, deal.trump)),
    lastNote,
  ].filter(Boolean);
  return h(
    "div.before-play",
    { tabindex: 0, role: "group", "aria-label": t("notes.label") },
    footer,
    notes.length > 0 &&
      h(
        "ul.notes",
        notes.map((note) => h("li", note)),
      ),
  );
}

/**
 * Renders an exchange, pull, discard, talon or claim as labelled cards. Returns null for any other entry, or hidden cards.
 * @param {Api.Table} table @param {HistoryEntry} entry @param {string | null} [trump]
 */
export function renderEntryCards(table, entry, trump) {
  switch (entry.type) {
    case "card_pulled":
      return renderCardGroup(
        t("notes.pulled", buildSeatValues(table, entry.giver, entry.receiver)),
        entry.returned,
        trump,
      );
    case "exchange_done":
      return table.settings.rules.exchange === "pull"
        ? renderCardGroup(t("notes.gave", buildSeatValues(table, entry.giver, entry.receiver)), entry.given, trump)
        : renderExchange(table, { ...entry, done: true }, trump);
    case "claimed":
      return renderCardGroup(t("notes.claimed", buildSeatValues(table, entry.seat)), entry.cards, trump);
    case "discarded":
      return renderCardGroup(t("notes.discarded", buildSeatValues(table, entry.seat)), entry.cards, trump);
    case "talon_taken":
      return renderCardGroup(t("notes.pickedUp", buildSeatValues(table, entry.seat)), entry.cards, trump);
    case "talon_shown":
      return renderCardGroup(t("notes.showed", buildSeatValues(table, entry.seat, entry.to)), entry.cards, trump);
    default:
      return null;
  }
}

/** Renders `cards` after `label`, or returns null if there are none. @param {string} label @param {string[] | null} cards @param {string | null} [trump] */
export const renderCardGroup = (label, cards, trump) =>
  cards?.length ? h("span.note-part", h("span", label), renderCardRow(cards, trump)) : null;

/** @param {Api.Table} table @param {Api.Exchange} exchange @param {string | null} [trump] */
function renderExchange(table, { giver, receiver, count, done, given, returned }, trump) {
  const values = { ...buildSeatValues(table, giver, receiver), cards: t("count.cards", { count }) };
  if (!given) return t(done ? "notes.traded" : "notes.willTrade", values);
  return [
    renderCardGroup(t("notes.gave", values), given, trump),
    renderCardGroup(t("notes.gotBack", values), returned, trump),
  ];
}

/**
 * Renders one note for all the pulls between two seats, since a deal may have eight.
 * @param {Api.Table} table @param {Api.Deal} deal @param {HistoryEntry[]} entries The deal's.
 */
function renderPulls(table, { exchanges, trump }, entries) {
  /** @param {{ giver: number, receiver: number }} pull */
  const getPairKey = ({ giver, receiver }) => `${giver}${receiver}`;
  return [...Map.groupBy(exchanges, getPairKey)].map(([pairKey, pulls]) => {
    const values = {
      ...buildSeatValues(table, pulls[0].giver, pulls[0].receiver),
      cards: t("count.cards", { count: pulls.length }),
    };
    const pairEntries = entries.filter((entry) => "giver" in entry && getPairKey(entry) === pairKey);
    const pulled = pairEntries.flatMap((entry) => (entry.type === "card_pulled" && entry.returned) || []);
    const given = pairEntries.flatMap((entry) => (entry.type === "exchange_done" && entry.given) || []);
    if (!pulled.length) return t("notes.pulls", values);
    return [
      renderCardGroup(t("notes.pulled", values), pulled, trump),
      renderCardGroup(t("notes.gaveBack", values), given, trump),
    ];
  });
}
