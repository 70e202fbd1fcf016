/** The player's cards. A tap selects one, and a second tap plays it. Arrow keys move along the hand. */

import { renderCard } from "../cards/card-views.js";
import { sortForDisplay } from "../cards/cards.js";
import { h } from "../core/dom.js";
import { excludeCards, getSuit } from "../game/cards.js";
import { t } from "../i18n/messages.js";

/** @import { LiveTable } from "./live-table.js" */

/** On a phone, more would be too narrow to tap. */
const MAX_CARDS_PER_ROW = 8;

/** Renders the hand as a toolbar with one tab stop. @param {LiveTable} live @param {Api.Deal} deal @param {Map<string, string>} hintLabels Expected tricks by card. */
export function renderHand(live, deal, hintLabels) {
  const { turn, selectedCards, isActionPending } = live;
  const cards = sortForDisplay(deal.hand);
  const legalCards = turn && "cards" in turn ? turn.cards : cards;
  const pulledCards = deal.exchanges.find(({ done, giver }) => !done && giver === live.table.you)?.returned;
  const receivedCards = pulledCards ?? (deal.tricks.length ? [] : listReceivedCards(deal, live.table.you));
  const focusedCard = cards.find((card) => card === document.activeElement?.getAttribute("data-card"));
  const tabStop = focusedCard ?? selectedCards.at(-1) ?? cards.find((card) => legalCards.includes(card));
  const rowCount = Math.ceil(cards.length / MAX_CARDS_PER_ROW);
  return h(
    "div.hand",
    {
      role: "toolbar",
      "aria-label": t("hand.label"),
      tabindex: -1,
      class: { pending: isActionPending },
      style: { "--count": cards.length, "--row": Math.ceil(cards.length / rowCount) || 1 },
      onkeydown: (/** @type {KeyboardEvent} */ event) => handleHandKey(live, event),
    },
    cards.map((card, index) =>
      h(
        "button.hand-card",
        {
          key: card,
          "data-card": card,
          "data-repeatable": true,
          "aria-pressed": selectedCards.includes(card),
          "aria-disabled": !legalCards.includes(card),
          tabindex: card === tabStop ? 0 : -1,
          style: { "--index": index },
          onclick: () => legalCards.includes(card) && !isActionPending && void selectOrPlayCard(live, card),
        },
        renderCard(card, deal.trump),
        getSuit(card) === deal.trump && h("span.visually-hidden", t("hand.trump")),
        hintLabels.has(card)
          ? h("span.badge.hint", hintLabels.get(card), h("span.visually-hidden", " ", t("hand.expectedTricks")))
          : receivedCards.includes(card) && h("span.badge", t(pulledCards ? "hand.pulled" : "hand.new")),
      ),
    ),
  );
}

/** The cards that came by an exchange or from the talon. @param {Api.Deal} deal @param {number | null} you */
const listReceivedCards = ({ exchanges, talon }, you) => [
  ...talon,
  ...exchanges.flatMap(({ giver, given, returned }) =>
    giver === you ? excludeCards(returned ?? [], given) : (given ?? []),
  ),
];

/** @param {LiveTable} live @param {Api.Card} card */
function selectOrPlayCard(live, card) {
  const { turn, selectedCards } = live;
  const maxCount = turn && "count" in turn ? turn.count : 1;
  if (!selectedCards.includes(card)) live.selectedCards = [...selectedCards, card].slice(-maxCount);
  else if (turn?.type === "play") return live.submitAction({ type: "play", card });
  else live.selectedCards = excludeCards(selectedCards, [card]);
}

/** @param {LiveTable} live @param {KeyboardEvent} event */
function handleHandKey(live, event) {
  const buttons = [.../** @type {Element} */ (event.currentTarget).querySelectorAll("button")];
  const focusedIndex = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  /** @type {Record<string, number>} */
  const indexByKey = { ArrowLeft: focusedIndex - 1, ArrowRight: (focusedIndex + 1) % buttons.length, Home: 0, End: -1 };
  if (event.key === "Escape") live.selectedCards = [];
  if (!(event.key in indexByKey) || event.altKey || event.metaKey) return;
  event.preventDefault();
  buttons.at(indexByKey[event.key])?.focus();
}
