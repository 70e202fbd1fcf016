/** Checks, in the browser, that every card of a match follows from the secret that the server committed to. */

import { SUITS } from "../cards/cards.js";
import { h } from "../core/dom.js";
import { excludeCards, RANKS, SEATS, sortCards } from "../game/cards.js";
import { getHandSize } from "../game/reducer.js";
import { listDealtDeals } from "../game/replay.js";
import { t } from "../i18n/messages.js";
import { getStoredCommitment } from "./commitments.js";
import { computeSha256 } from "./sha256.js";

/** From the aces down. The 30-card pack ends with the sevens of spades and hearts, which are first in `SUITS`. */
const FULL_PACK = RANKS.toReversed().flatMap((rank) => SUITS.map((suit) => rank + suit));

/** @template T @param {T[]} items @param {(item: T) => string} getText */
const sortByHash = (items, getText) =>
  items
    .map((item) => ({ item, hash: computeSha256(getText(item)) }))
    .sort((a, b) => (a.hash < b.hash ? -1 : 1))
    .map(({ item }) => item);

/** @param {Api.MatchRecord} record @param {string} commitment @returns {string | null} The first mismatch. */
function findShuffleError(record, commitment) {
  const { secret } = record;
  const { pack_size, targets, first_packet, exchange } = record.settings.rules;
  const handSize = getHandSize(targets);
  if (computeSha256(secret) !== commitment) return t("shuffle.wrongSecret");
  const [firstDealer] = sortByHash(SEATS, (seat) => `${secret}:dealer:${seat}`);
  for (const [index, deal] of listDealtDeals(record).entries()) {
    const { dealer, hands, talon, first_packets } = deal;
    const number = index + 1;
    const pack = sortByHash(FULL_PACK.slice(0, pack_size), (card) => `${secret}:${number}:${card}`);
    if (dealer !== (firstDealer + index) % 3) return t("shuffle.wrongDealer", { number });
    /** @param {Api.Card[][]} piles @param {number} size */
    const matchesPack = (piles, size) =>
      piles.every(
        (cards, pileIndex) =>
          sortCards(cards).join() === sortCards(pack.slice(handSize * pileIndex).slice(0, size)).join(),
      );
    if (!matchesPack([...hands, talon], handSize) || !matchesPack(first_packets ?? [], first_packet ?? 0))
      return t("shuffle.wrongCards", { number });
    if (exchange === "pull" && !arePullsValid(deal, `${secret}:${number}`)) return t("shuffle.wrongPull", { number });
  }
  return null;
}

/** Whether each pull took the card with the lowest hash. @param {ReturnType<typeof listDealtDeals>[number]} deal @param {string} hashPrefix */
function arePullsValid(deal, hashPrefix) {
  const hands = [...deal.hands];
  for (const [index, { giver, receiver, given, returned }] of deal.exchanges.entries()) {
    const [pulled] = sortByHash(hands[receiver], (card) => `${hashPrefix}:pull:${index + 1}:${card}`);
    if (returned?.join() !== pulled) return false;
    hands[giver] = excludeCards([...hands[giver], pulled], given);
    hands[receiver] = [...excludeCards(hands[receiver], [pulled]), ...(given ?? [])];
  }
  return true;
}

/** Runs the check, against the stored commitment if there is one, and renders its result. @param {Api.MatchRecord} record */
export function renderShuffleCheck(record) {
  const storedCommitment = getStoredCommitment(record.id);
  const commitment = storedCommitment ?? record.commitment;
  const error = findShuffleError(record, commitment);
  return h(
    "section.box",
    h("h2", t("shuffle.title")),
    error
      ? h("p.down", h("strong", t("shuffle.failed")), " ", error)
      : h(
          "p",
          h("strong.up", t("shuffle.passed")),
          " ",
          t("shuffle.method"),
          record.settings.rules.exchange === "pull" && ` ${t("shuffle.pullsChecked")}`,
          " ",
          t(storedCommitment ? "shuffle.storedCommitment" : "shuffle.recordCommitment"),
        ),
    h(
      "details",
      h("summary", t("shuffle.details")),
      h(
        "dl",
        h("dt", t("shuffle.secret")),
        h("dd", h("code", record.secret)),
        h("dt", t("shuffle.commitment")),
        h("dd", h("code", commitment)),
      ),
    ),
  );
}
