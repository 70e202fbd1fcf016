/** Cards and suits on screen. CSS sets their size, and swaps in the bold face where a card is small. */

import { h } from "../core/dom.js";
import { getSuit } from "../game/cards.js";
import { findMessage } from "../i18n/messages.js";
import { renderCardPicture, renderMirrored, renderPip, SUIT_SHAPES } from "./artwork.js";
import { formatCard, formatSuit, getRankLabel, isSuit, sortForDisplay } from "./cards.js";

/** @type {Map<string, Child>} */
const artworkCache = new Map();

/** @param {string} card */
function renderArtwork(card) {
  const [rank, suit] = [getRankLabel(card), getSuit(card)];
  const narrow = rank === "10" ? { lengthAdjust: "spacingAndGlyphs", textLength: 23 } : {};
  return h(
    "svg",
    { viewBox: "0 0 100 140", "aria-hidden": true },
    h(
      "g.full",
      renderMirrored([h("text", { x: 14, y: 26, ...narrow }, rank), renderPip(suit, 14, 38, 14.5)]),
      renderCardPicture(card[0], suit),
    ),
    h("g.bold", h("text", { x: 50, y: 57 }, rank), renderPip(suit, 50, 96, 56)),
  );
}

/** Renders one card face up, marked if it is a trump. @param {string} card @param {string | null} [trump] */
export function renderCard(card, trump = null) {
  if (!artworkCache.has(card)) artworkCache.set(card, renderArtwork(card));
  const props = { key: card, class: { trump: getSuit(card) === trump }, role: "img", "aria-label": formatCard(card) };
  return h(`span.card.suit-${getSuit(card)}`, props, artworkCache.get(card));
}

/** Renders small cards in display order. @param {string[]} cards @param {string | null} [trump] */
export const renderCardRow = (cards, trump) =>
  h(
    "span.card-row",
    sortForDisplay(cards).map((card) => renderCard(card, trump)),
  );

/** Renders `count` cards face down, hidden from screen readers. @param {number} count */
export const renderCardBacks = (count) =>
  h(
    "span.backs",
    { "aria-hidden": true },
    Array.from({ length: count }, () => h("span.back")),
  );

/** Renders a suit's symbol, labelled with its name. @param {string} suit */
export const renderSuit = (suit) =>
  h(
    `svg.suit.suit-${suit}`,
    { viewBox: "0 0 100 100", role: "img", "aria-label": formatSuit(suit) },
    h("path", { d: SUIT_SHAPES[suit] }),
  );

/** Renders a suit's symbol, or the initials of no-trump or misère, labelled with its name. @param {string} contract */
export const renderContract = (contract) =>
  isSuit(contract)
    ? renderSuit(contract)
    : h(
        "span.contract-initials",
        { role: "img", "aria-label": formatSuit(contract), title: formatSuit(contract) },
        findMessage(`contractInitials.${contract}`),
      );
