/** Cards in the API's notation: a rank and a suit, as in `AS` or `TD`. */

/** @import * as Api from "../api/types.js" */

/** From lowest to highest. */
export const RANKS = [..."23456789TJQKA"];

export const SEATS = [0, 1, 2];

/** Returns the suit letter of `card`. @param {string} card */
export const getSuit = (card) => /** @type {Api.Suit} */ (card[1]);

/** Returns the index of the rank of `card` in `RANKS`. @param {string} card */
export const getRankIndex = (card) => RANKS.indexOf(card[0]);

/**
 * Returns a copy in the API's order: clubs, diamonds, hearts, spades, each from the 2 up.
 * @template {string} T
 * @param {T[]} cards
 */
export const sortCards = (cards) =>
  cards.toSorted((a, b) => a.charCodeAt(1) - b.charCodeAt(1) || getRankIndex(a) - getRankIndex(b));

/** Returns the `cards` that aren't in `excluded`. @param {Api.Card[]} cards @param {Api.Card[] | null} excluded */
export const excludeCards = (cards, excluded) => cards.filter((card) => !excluded?.includes(card));
