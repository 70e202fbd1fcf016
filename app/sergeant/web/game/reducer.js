/** The reducer: a Table and an event give the next Table. It validates nothing, and has no side effects. */

/** @import * as Api from "../api/types.js" */
import { excludeCards, SEATS, sortCards } from "./cards.js";

/** @typedef {Api.Table["settings"]["rules"]} Rules */

/**
 * Returns the Table after `event`, for the same viewer, without changing its arguments.
 *
 * Events don't determine every field: `turn` and `deadline` are null, and the clocks and `host` keep their values.
 * @param {Api.Table} before @param {Api.Event} event @returns {Api.Table}
 */
export function applyEvent(before, event) {
  /** @type {Api.Table} */
  const table = { ...structuredClone(before), version: event.seq, turn: null, deadline: null, waiting_for: [] };
  switch (event.type) {
    case "seat_taken":
      table.seats[event.seat].player = event.player;
      return table;
    case "seat_left":
      table.seats[event.seat].player = null;
      return table;
    case "deal_started": {
      const deal = createDeal(event, table);
      return { ...table, status: "playing", deal, waiting_for: listPendingSeats(deal) };
    }
    case "deal_scored": {
      const { seq, at, type, scores, ...scoredDeal } = event;
      table.last_deal = scoredDeal;
      for (const [seat, score] of scores.entries()) table.seats[seat].score = score;
      if (table.deal) table.deal.taken = [...event.taken];
      return table;
    }
    case "match_finished": {
      const { seq, at, type, ...result } = event;
      return { ...table, status: "finished", deal: null, result };
    }
    default:
      if (!table.deal) return table;
      mutateDeal(table.deal, event, table.you, table.settings.rules);
      return { ...table, waiting_for: listPendingSeats(table.deal) };
  }
}

/** Returns the Table before the first event of `table`, for the same viewer. @param {Api.Table} table @returns {Api.Table} */
export const createInitialTable = (table) => ({
  ...table,
  version: 0,
  status: "waiting",
  seats: table.seats.map((seat) => ({ ...seat, player: null, score: 0 })),
  deal: null,
  last_deal: null,
  waiting_for: [],
  deadline: null,
  turn: null,
  result: null,
});

/** Returns the seat whose action `event` reports, or undefined if it reports a consequence. @param {Api.Event} event */
export function getActingSeat(event) {
  switch (event.type) {
    case "cards_given":
      return event.giver;
    case "trump_named":
    case "discarded":
    case "card_played":
    case "claimed":
    case "voted":
      return event.seat;
    default:
      return undefined;
  }
}

/** @param {Api.EventOf<"deal_started">} event @param {Api.Table} table @returns {Api.Deal} */
function createDeal(
  { number, dealer, declarer, targets, hand },
  { deal: previousDeal, last_deal, settings: { rules } },
) {
  const exchanges = last_deal ? planExchanges(rules, last_deal.results, targets) : [];
  const handSize = rules.first_packet ?? getHandSize(targets);
  return {
    number,
    dealer,
    declarer,
    targets,
    phase: rules.exchange === "give" && exchanges.length ? "exchange" : "trump",
    trump: null,
    contract: null,
    used_contracts: previousDeal?.used_contracts ?? [[], [], []],
    taken: [0, 0, 0],
    hand_sizes: [handSize, handSize, handSize],
    hand: hand ?? [],
    discards: [],
    talon: [],
    exchanges,
    shown: [[], [], []],
    tricks: [],
    trick: { leader: rules.declarer_leads ? declarer : (declarer + 1) % 3, cards: [] },
    claim: null,
  };
}

/**
 * Returns the exchanges that settle the previous deal's `results`, with the seats in descending order of target.
 * @param {Rules} rules @param {number[]} results @param {number[]} targets @returns {Api.Exchange[]}
 */
function planExchanges(rules, results, targets) {
  const seats = rules.exchange === "none" ? [] : SEATS.toSorted((a, b) => targets[b] - targets[a]);
  return seats.flatMap((giver) =>
    seats.flatMap((receiver) => {
      const total = Math.min(results[giver], -results[receiver]);
      const counts = total <= 0 ? [] : rules.exchange === "pull" ? Array(total).fill(1) : [total];
      return counts.map((count) => ({ giver, receiver, count, done: false, given: null, returned: null }));
    }),
  );
}

/** @param {Api.Deal} deal @returns {number[]} */
function listPendingSeats({ phase, declarer, exchanges, claim, trick, hand_sizes }) {
  if (claim) return SEATS.filter((seat) => seat !== claim.seat && !claim.accepted.includes(seat));
  if (phase === "exchange")
    return exchanges
      .filter(({ done }) => !done)
      .map(({ giver }) => giver)
      .slice(0, 1);
  if (phase !== "play") return [declarer];
  const seat = (trick.leader + trick.cards.length) % 3;
  return trick.cards.length < 3 && hand_sizes[seat] ? [seat] : [];
}

/** Returns the size of a complete hand, which is the number of tricks. @param {number[]} targets */
export const getHandSize = (targets) => targets.reduce((sum, target) => sum + target);

/** @param {Api.Deal} deal @param {Api.Event} event @param {number | null} viewer @param {Rules} rules */
function mutateDeal(deal, event, viewer, rules) {
  const talonSize = rules.pack_size - 3 * getHandSize(deal.targets);
  /** @param {number} seat @param {Api.Card[] | null} cards */
  function addCards(seat, cards, count = cards?.length ?? talonSize) {
    deal.hand_sizes[seat] += count;
    if (seat === viewer) deal.hand = sortCards([...deal.hand, ...(cards ?? [])]);
  }
  /** @param {number} seat @param {Api.Card[] | null} cards */
  function removeCards(seat, cards, count = cards?.length ?? talonSize) {
    deal.hand_sizes[seat] -= count;
    if (seat === viewer) deal.hand = excludeCards(deal.hand, cards);
  }
  /** @param {{ giver: number, receiver: number }} seats @param {Partial<Api.Exchange>} fields */
  function updateExchange({ giver, receiver }, fields) {
    const exchange = deal.exchanges.find(
      (other) => !other.done && other.giver === giver && other.receiver === receiver,
    );
    Object.assign(exchange ?? {}, fields);
  }

  switch (event.type) {
    case "hands_completed":
      deal.hand = event.hand ?? [];
      deal.hand_sizes = deal.hand_sizes.map(() => getHandSize(deal.targets));
      break;
    case "card_pulled":
      removeCards(event.receiver, event.returned, event.count);
      addCards(event.giver, event.returned, event.count);
      updateExchange(event, { returned: event.returned });
      break;
    case "cards_given":
      removeCards(event.giver, event.given, event.count);
      updateExchange(event, { given: event.given });
      break;
    case "exchange_done":
      addCards(event.receiver, event.given, event.count);
      // A pulled card has already moved.
      if (rules.exchange !== "pull") {
        removeCards(event.receiver, event.returned, event.count);
        addCards(event.giver, event.returned, event.count);
      }
      updateExchange(event, { given: event.given, returned: event.returned, done: true });
      if (deal.exchanges.every(({ done }) => done)) deal.phase = rules.exchange === "pull" ? "play" : "trump";
      break;
    case "trump_named":
      deal.contract = event.suit;
      deal.trump = event.suit === "N" || event.suit === "M" ? null : event.suit;
      deal.targets = event.targets;
      if (rules.contracts) deal.used_contracts[event.seat].push(event.suit);
      deal.phase = talonSize ? "discard" : deal.exchanges.every(({ done }) => done) ? "play" : "exchange";
      break;
    case "discarded":
      removeCards(event.seat, event.cards);
      deal.discards = event.cards ?? [];
      deal.phase = "play";
      break;
    case "talon_taken":
      addCards(event.seat, event.cards);
      deal.talon = event.cards ?? [];
      break;
    case "talon_shown":
      if (event.to === viewer) deal.shown[event.seat] = event.cards ?? [];
      break;
    case "card_played":
      removeCards(event.seat, [event.card]);
      deal.shown[event.seat] = excludeCards(deal.shown[event.seat], [event.card]);
      deal.trick.cards.push(event.card);
      break;
    case "trick_won":
      deal.tricks.push({ leader: event.leader, cards: event.cards, winner: event.winner });
      deal.taken[event.winner]++;
      deal.trick = { leader: event.winner, cards: [] };
      break;
    case "claimed":
      deal.shown[event.seat] = event.cards;
      deal.claim = { seat: event.seat, accepted: [] };
      deal.phase = "claim";
      break;
    case "voted":
      if (event.accept) deal.claim?.accepted.push(event.seat);
      break;
    case "claim_ended":
      deal.claim = null;
      deal.phase = "play";
      break;
  }
}
