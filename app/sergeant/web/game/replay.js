/** Replays one deal of a finished match from its events, with every hand open. */

/** @import * as Api from "../api/types.js" */
import { getRankIndex, getSuit, SEATS } from "./cards.js";
import { appendEvent } from "./history.js";
import { applyEvent, getActingSeat } from "./reducer.js";

/**
 * @typedef {import("./history.js").HistoryEntry} HistoryEntry
 * @typedef {object} Frame
 * @property {Api.Table} table
 * @property {Api.Card[][]} hands By seat.
 * @property {HistoryEntry[]} history The deal's entries up to this frame.
 * @property {HistoryEntry[]} newEntries Those that this frame added.
 * @property {number | null} actionIndex The index in `record.actions` of the action that led to this frame.
 */

/** Returns every deal that was dealt, including one that the match's end cut short. @param {Api.MatchRecord} record */
export const listDealtDeals = ({ deals, unfinished_deal }) => (unfinished_deal ? [...deals, unfinished_deal] : deals);

/**
 * Fetches one deal's events, from its `deal_started` up to the next one or the end of the match.
 * @param {import("../api/client.js").ApiClient} client @param {Api.MatchRecord} record @param {number} dealNumber
 * @param {{ invite?: string, signal?: AbortSignal }} options
 * @throws {import("../api/problem.js").Problem}
 */
export async function fetchDealEvents(client, record, dealNumber, { invite, signal }) {
  /** @type {Api.Event[]} */
  const events = [];
  let after = record.actions.findLast(({ deal }) => deal < dealNumber)?.seq ?? 0;
  for (let more = true; more; ) {
    const update = await client.get(`/v1/tables/${record.id}/events`, { query: { after, invite }, signal });
    for (const event of update.events) {
      if (event.type === "deal_started" && event.number > dealNumber) return events;
      if (events.length || event.type === "deal_started") events.push(event);
      after = event.seq;
    }
    more = update.more;
  }
  return events;
}

/**
 * Returns a frame for the cards as dealt, for each action, for a lapsed vote, and for the end of the deal or match.
 * @param {Api.Table} finishedTable @param {Api.MatchRecord} record
 * @param {Api.Event[]} events From `fetchDealEvents`, for any viewer.
 */
export function buildFrames(finishedTable, record, events) {
  const { number } = /** @type {Api.EventOf<"deal_started">} */ (events[0]);
  const dealt = listDealtDeals(record)[number - 1];
  const seats = finishedTable.seats.map((seatState, seat) => ({
    ...seatState,
    score: record.deals.slice(0, number - 1).reduce((sum, { results }) => sum + results[seat], 0),
  }));
  const last_deal = record.deals[number - 2] ?? null;
  /** @type {Api.Table[]} */
  let views = SEATS.map((you) => ({ ...finishedTable, status: "waiting", you, seats, last_deal, result: null }));
  /** @type {HistoryEntry[]} */
  let history = [];
  /** @type {Frame[]} */
  const frames = [];

  const groups = groupByFrame(events);
  for (const [index, group] of groups.entries()) {
    const previousLength = history.length;
    for (const event of group) {
      const revealed = revealEvent(event, dealt, record, history);
      history = appendEvent(history, revealed);
      // The last frame keeps its cards, which `match_finished` would clear.
      if (revealed.type === "match_finished") continue;
      const hands = (revealed.type === "deal_started" && dealt.first_packets) || dealt.hands;
      views = views.map((view, seat) =>
        applyEvent(view, "hand" in revealed ? { ...revealed, hand: hands[seat] } : revealed),
      );
      if (revealed.type === "deal_started" && record.settings.rules.contracts)
        for (const { deal } of views) if (deal) deal.used_contracts = listUsedContracts(record, number);
    }
    const nextSeat = groups[index + 1] && getActingSeat(groups[index + 1][0]);
    const actionIndex = record.actions.findIndex(({ seq }) => seq === group[0].seq);
    frames.push({
      table: { ...views[0], you: finishedTable.you, waiting_for: nextSeat === undefined ? [] : [nextSeat] },
      hands: views.map(({ deal }) => deal?.hand ?? []),
      history,
      newEntries: history.slice(previousLength),
      actionIndex: actionIndex < 0 ? null : actionIndex,
    });
  }
  return frames;
}

/** Returns each seat's contracts before deal `dealNumber`. @param {Api.MatchRecord} record @param {number} dealNumber */
const listUsedContracts = ({ deals }, dealNumber) =>
  SEATS.map((seat) =>
    deals.filter(({ number, declarer }) => number < dealNumber && declarer === seat).map(({ contract }) => contract),
  );

/** @param {Api.Event[]} events */
function groupByFrame(events) {
  /** @type {Api.Event[][]} */
  const groups = [];
  for (const [index, event] of events.entries()) {
    const startsFrame =
      index === 0 ||
      getActingSeat(event) !== undefined ||
      event.type === "deal_scored" ||
      (event.type === "claim_ended" && event.outcome === "lapsed") ||
      (event.type === "match_finished" && events[index - 1].type !== "deal_scored");
    if (startsFrame) groups.push([]);
    groups[groups.length - 1].push(event);
  }
  return groups;
}

/**
 * Returns `event` with its private cards filled in from the record.
 * @param {Api.Event} event @param {ReturnType<typeof listDealtDeals>[number]} dealt @param {Api.MatchRecord} record
 * @param {HistoryEntry[]} history The deal's entries before `event`.
 * @returns {Api.Event}
 */
function revealEvent(event, dealt, record, history) {
  const getActionCards = () => {
    const action = record.actions.find(({ seq }) => seq === event.seq);
    return action && "cards" in action ? action.cards : null;
  };
  switch (event.type) {
    case "cards_given":
      return { ...event, given: getActionCards() };
    case "card_pulled":
    case "exchange_done": {
      const { given, returned } = dealt.exchanges[history.filter(({ type }) => type === "exchange_done").length];
      return event.type === "card_pulled" ? { ...event, returned } : { ...event, given, returned };
    }
    case "discarded":
      return { ...event, cards: getActionCards() };
    case "talon_taken":
      return { ...event, cards: dealt.talon };
    case "talon_shown": {
      const exchange = dealt.exchanges.find(({ giver, receiver }) => giver === event.to && receiver === event.seat);
      const cards = dealt.talon.filter((card) =>
        exchange?.returned?.some(
          (other) => getSuit(other) === getSuit(card) && getRankIndex(other) < getRankIndex(card),
        ),
      );
      return { ...event, cards };
    }
    default:
      return event;
  }
}
