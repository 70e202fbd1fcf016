/** The AI's advice in words, with small cards in them. It needs the section `coaching`. */

import { renderCardRow } from "../cards/card-views.js";
import { formatCard, formatSuit, isSuit } from "../cards/cards.js";
import { h } from "../core/dom.js";
import { renderMessage, t } from "../i18n/messages.js";
import { formatSeatName } from "./seat-names.js";

/** @param {Api.Card[]} cards */
const renderInlineCards = (cards) => h("span.inline-cards", renderCardRow(cards));

/** Renders a phrase for an advised action, such as "play the 4 of spades". @param {Api.Hint["choices"][number]["action"]} action */
export function renderAction(action) {
  switch (action.type) {
    case "give":
    case "discard":
      return renderMessage(`action.${action.type}`, { cards: renderInlineCards(action.cards) });
    case "trump":
      return t(isSuit(action.suit) ? "action.trump" : "action.contract", { suit: formatSuit(action.suit) });
    case "play":
      return t("action.play", { card: formatCard(action.card) });
    case "claim":
      return t("action.claim");
    case "vote":
      return t(action.accept ? "action.accept" : "action.object");
  }
}

/** Renders the reason of a hint or a mistake as a sentence. @param {Api.Table} table @param {Api.Hint["choices"][number]["reason"]} reason */
export function renderReason(table, reason) {
  if (!reason) return null;
  const { code, cards, suit, seat } = reason;
  const values = {
    cards: renderInlineCards(cards),
    suit: suit && formatSuit(suit),
    name: seat !== null && formatSeatName(table, seat),
  };
  return h("span.reason", renderMessage(`reason.${code}`, values));
}
