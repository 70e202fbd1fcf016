/** History entries and results as text. */

import { formatCard, formatCards, formatSuit, isSuit } from "../cards/cards.js";
import { capitalizeText, formatPlayerName, formatSigned } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { getTableRules } from "../session/rulesets.js";
import { buildSeatValues, formatSeatLabel, formatSeatList } from "./seat-names.js";

/** @typedef {Api.Table & { abortReason?: MessageKey }} DescribedTable `abortReason` says who aborted a tournament's match. */

/** Describes `entry` to the viewer of `table`. Returns null if it tells them nothing. @param {DescribedTable} table @param {HistoryEntry} entry */
export function describeEntry(table, entry) {
  /** @param {MessageKey} key @param {number} seat @param {import("../i18n/messages.js").MessageValues} [values] @param {number} [otherSeat] */
  const describeSeat = (key, seat, values, otherSeat) =>
    t(key, { ...buildSeatValues(table, seat, otherSeat), ...values });
  /** @param {Api.Card[] | null} cards @param {number} count */
  const formatKnownCards = (cards, count) => (cards ? formatCards(cards) : t("count.cards", { count }));
  const isPull = table.settings.rules.exchange === "pull";

  switch (entry.type) {
    case "seat_taken":
      return t("history.seatTaken", { name: formatPlayerName(entry.player) });
    case "seat_left":
      return t("history.seatLeft", { name: formatPlayerName(entry.player) });
    case "deal_started":
      return joinSentences(
        describeSeat("history.dealStarted", entry.dealer, { number: entry.number }),
        table.you !== null && t("history.target", { tricks: t("count.tricks", { count: entry.targets[table.you] }) }),
      );
    case "hands_completed":
      return t("history.handsCompleted");
    case "card_pulled":
      return describeSeat(
        "history.pulled",
        entry.giver,
        { cards: formatKnownCards(entry.returned, entry.count) },
        entry.receiver,
      );
    case "cards_given":
      if (isPull) return null;
      return describeSeat(
        "history.cardsChosen",
        entry.giver,
        { cards: t("count.cards", { count: entry.count }) },
        entry.receiver,
      );
    case "exchange_done": {
      const values = {
        given: formatKnownCards(entry.given, entry.count),
        returned: formatKnownCards(entry.returned, entry.count),
      };
      return describeSeat(isPull ? "history.gaveBack" : "history.exchanged", entry.giver, values, entry.receiver);
    }
    case "trump_named":
      return describeContract(table, entry);
    case "discarded":
      return entry.cards
        ? describeSeat("history.discarded", entry.seat, { cards: formatCards(entry.cards) })
        : describeSeat("history.discardedHidden", entry.seat);
    case "talon_taken":
      return entry.cards
        ? describeSeat("history.talonTaken", entry.seat, { cards: formatCards(entry.cards) })
        : describeSeat("history.talonTakenHidden", entry.seat);
    case "talon_shown":
      if (!entry.cards?.length) return null;
      return describeSeat("history.talonShown", entry.seat, { cards: formatCards(entry.cards) }, entry.to);
    case "card_played":
      return describeSeat("history.cardPlayed", entry.seat, { card: formatCard(entry.card) });
    case "trick_won":
      return describeSeat("history.trickWon", entry.winner);
    case "claimed":
      return describeSeat("history.claimed", entry.seat, { cards: formatCards(entry.cards) });
    case "voted":
      // An objection ends the claim, and that entry names the objector.
      return entry.accept ? describeSeat("history.accepted", entry.seat) : null;
    case "claim_ended":
      if (entry.objector !== undefined) return describeSeat("history.claimRefused", entry.objector, {}, entry.claimant);
      return entry.outcome === "accepted"
        ? describeSeat("history.claimAccepted", entry.claimant)
        : describeSeat("history.claimLapsed", entry.claimant, { names: formatSeatList(table, entry.nonVoters) });
    case "deal_scored":
      return joinSentences(
        describeAward(table, entry),
        t("history.dealScored", { number: entry.number, results: formatDealResults(table, entry) }),
      );
    case "match_finished":
      return describeResult(table, entry);
    default:
      return null;
  }
}

/** Says what the declarer named, and for misère the viewer's new target. @param {Api.Table} table @param {Api.EventOf<"trump_named">} event */
function describeContract(table, { seat, suit, targets }) {
  const values = { ...buildSeatValues(table, seat), suit: formatSuit(suit) };
  return joinSentences(
    t(isSuit(suit) ? "history.trumpNamed" : "history.contractNamed", values),
    suit === "M" &&
      table.you !== null &&
      t("history.misereTarget", { tricks: t("count.tricks", { count: targets[table.you] }) }),
  );
}

/** Joins the `sentences` that aren't empty. @param {(string | false | null | undefined)[]} sentences */
export const joinSentences = (...sentences) => sentences.filter(Boolean).join(" ");

/** Says who got tricks without playing them, or returns undefined. @param {Api.Table} table @param {import("../game/history.js").DealScoredEntry} entry */
export const describeAward = (table, { award }) =>
  award &&
  t("history.tricksAwarded", {
    ...buildSeatValues(table, award.seat),
    tricks: t("count.tricks", { count: award.count }),
  });

/** Lists each seat's result in a scored deal. @param {Api.Table} table @param {Api.ScoredDeal} deal */
export const formatDealResults = (table, deal) =>
  deal.results.map((result, seat) => `${formatSeatLabel(table, seat)}\u00a0${formatSigned(result)}`).join(", ");

/** Says who won and why, in two sentences. @param {DescribedTable} table @param {Api.Result} result */
export const describeResult = (table, result) =>
  t("result.summary", { winners: describeWinners(table, result), reason: describeEndReason(table, result) });

/** Whether a finished table closed before its match began. @param {Api.Table} table */
export const isDissolved = (table) => table.seats.some(({ player }) => !player);

/** Says who won, as a heading. @param {Api.Table} table @param {Api.Result} result */
export function describeWinners(table, { winners }) {
  if (isDissolved(table)) return t("result.closed");
  if (!winners.length) return t("result.nobody");
  if (winners.length === 1) return t("result.winner", buildSeatValues(table, winners[0]));
  const text = t("result.winners", { names: formatSeatList(table, winners) });
  return winners.some((seat) => seat === table.you) ? capitalizeText(text) : text;
}

/** Says why the match ended. @param {DescribedTable} table @param {Api.Result} result */
export function describeEndReason(table, { reason, winners, forfeited }) {
  switch (reason) {
    case "twelve_tricks":
      return t("result.winningTricks", {
        ...buildSeatValues(table, winners[0]),
        tricks: t("count.tricks", { count: getTableRules(table).winning_tricks ?? 0 }),
      });
    case "target_score":
      return t("result.winningScore");
    case "deal_limit":
      return t("result.dealLimit", { count: table.settings.max_deals ?? 0 });
    case "timeout":
      return t("result.timeout", buildSeatValues(table, forfeited ?? 0));
    case "left":
      if (table.origin.kind === "retry") return t("result.leftRetry");
      return t("result.left", buildSeatValues(table, forfeited ?? 0));
    case "abandoned":
      return t(isDissolved(table) ? "result.dissolved" : "result.abandoned");
    case "aborted":
      return t(table.abortReason ?? "result.abortedByAdmin");
  }
}
