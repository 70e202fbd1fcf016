/** The names of cards, and their order on screen. */

import { getRankIndex, getSuit } from "../game/cards.js";
import { formatList } from "../i18n/format.js";
import { findMessage, t } from "../i18n/messages.js";

/** In display order, in which black and red alternate. */
export const SUITS = /** @type {const} */ (["S", "H", "C", "D"]);

/** What a declarer can name: a suit, no-trump or misère. */
export const CONTRACTS = /** @type {const} */ ([...SUITS, "N", "M"]);

/** Whether `contract` has trumps. @param {string} contract */
export const isSuit = (contract) => SUITS.some((suit) => suit === contract);

/** Returns the rank as printed on the card. @param {string} card */
export const getRankLabel = (card) => (card[0] === "T" ? "10" : card[0]);

/** Returns a suit's or contract's name, in lower case. @param {string} suit */
export const formatSuit = (suit) => findMessage(`suit.${suit}`) ?? suit;

/** Returns a card's name, such as "queen of spades". @param {string} card */
export const formatCard = (card) =>
  t(`card.${/** @type {typeof SUITS[number]} */ (getSuit(card))}`, {
    rank: findMessage(`rank.${card[0]}`) ?? getRankLabel(card),
  });

/** Returns the names of `cards` as one list, in display order. @param {string[]} cards */
export const formatCards = (cards) => formatList(sortForDisplay(cards).map(formatCard));

/**
 * Returns a copy sorted by suit, and from the ace down.
 * @template {string} T
 * @param {T[]} cards
 */
export const sortForDisplay = (cards) =>
  cards.toSorted((a, b) => getSuitIndex(a) - getSuitIndex(b) || getRankIndex(b) - getRankIndex(a));

/** @param {string} card */
const getSuitIndex = (card) => SUITS.join("").indexOf(getSuit(card));
