/**
 * The event history of a table, for play, the replay and the screen reader's log. An entry is an event with the facts
 * that only earlier events hold, so that it can be described on its own.
 */

/** @import * as Api from "../api/types.js" */
import { SEATS } from "./cards.js";

/**
 * @typedef {Api.EventOf<"claim_ended"> & { claimant: number, objector?: number, nonVoters: number[] }} ClaimEndedEntry
 * @typedef {Api.EventOf<"deal_scored"> & { award?: { seat: number, count: number } }} DealScoredEntry `award` has the
 *   tricks that a seat got without playing them, after an accepted claim or a winning trick.
 * @typedef {Exclude<Api.Event, { type: "claim_ended" | "deal_scored" }> | ClaimEndedEntry | DealScoredEntry} HistoryEntry
 */

/** More than the events of any two deals, so this many of a table's latest events rebuild its history. */
export const HISTORY_EVENT_COUNT = 250;

/**
 * Returns a new history that ends with `event`. It keeps the current deal and the one before.
 * @param {HistoryEntry[]} history @param {Api.Event} event @returns {HistoryEntry[]}
 */
export function appendEvent(history, event) {
  switch (event.type) {
    case "deal_started":
      return [...listDealEntries(history, event.number - 1), event];
    case "claim_ended": {
      const entries = sliceFromLast(history, "claimed");
      const claimant = findLastEntry(entries, "claimed")?.seat;
      // The history began during the vote.
      if (claimant === undefined) return history;
      const votes = entries.filter((entry) => entry.type === "voted");
      const nonVoters = SEATS.filter((seat) => seat !== claimant && !votes.some((vote) => vote.seat === seat));
      return [...history, { ...event, claimant, objector: votes.find((vote) => !vote.accept)?.seat, nonVoters }];
    }
    case "deal_scored": {
      const entries = listDealEntries(history, event.number);
      const tricks = entries.filter((entry) => entry.type === "trick_won");
      const award = SEATS.map((seat) => ({
        seat,
        count: event.taken[seat] - tricks.filter(({ winner }) => winner === seat).length,
      })).find(({ count }) => entries.length > 0 && count > 0);
      return [...history, { ...event, award }];
    }
    default:
      return [...history.slice(-HISTORY_EVENT_COUNT), event];
  }
}

/**
 * Returns the entries of one deal from its `deal_started` on, or none if the history lacks that.
 * @param {HistoryEntry[]} history @param {number} dealNumber
 */
export function listDealEntries(history, dealNumber) {
  const start = history.findIndex((entry) => entry.type === "deal_started" && entry.number === dealNumber);
  if (start < 0) return [];
  const end = history.findIndex((entry, index) => index > start && entry.type === "deal_started");
  return history.slice(start, end < 0 ? undefined : end);
}

/**
 * Returns the latest entry of `type`, or undefined.
 * @template {HistoryEntry["type"]} T
 * @param {HistoryEntry[]} history @param {T} type
 */
export const findLastEntry = (history, type) =>
  /** @type {Extract<HistoryEntry, { type: T }> | undefined} */ (history.findLast((entry) => entry.type === type));

/** @param {HistoryEntry[]} history @param {HistoryEntry["type"]} type */
function sliceFromLast(history, type) {
  const index = history.findLastIndex((entry) => entry.type === type);
  return index < 0 ? [] : history.slice(index);
}
