/** Says whose turn it is, and has the buttons that answer the player's own. */

import { renderSuit } from "../cards/card-views.js";
import { CONTRACTS, formatCard, formatCards, formatSuit, isSuit } from "../cards/cards.js";
import { h } from "../core/dom.js";
import { getSuit } from "../game/cards.js";
import { capitalizeText } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { openConfirmDialog } from "../shell/dialog.js";
import { describeEntry } from "./event-text.js";
import { formatSeatList, formatSeatName } from "./seat-names.js";

/** @import { LiveTable } from "./live-table.js" */

/** Renders the line above the hand. @param {LiveTable} live @param {Api.Deal} deal */
export function renderPrompt(live, deal) {
  const { turn } = live;
  return h(
    "div.prompt",
    { "data-turn": turn?.type },
    h(
      "p",
      h("span", { "aria-live": "polite" }, turn && describeTurn(live, deal, turn)),
      !turn && describeWaiting(live, deal),
    ),
    turn && h("div.buttons", { key: turn.id }, renderTurnButtons(live, deal, turn)),
  );
}

/** @param {LiveTable} live @param {Api.Deal} deal @param {Api.Turn} turn */
function describeTurn({ table }, deal, turn) {
  const { rules } = table.settings;
  switch (turn.type) {
    case "give":
      return rules.exchange === "pull"
        ? describePull(table, deal, turn.to)
        : t("prompt.give", { count: turn.count, name: formatSeatName(table, turn.to) });
    case "trump":
      return t(rules.contracts ? "prompt.contract" : "prompt.trump");
    case "discard":
      return t(deal.talon.length ? "prompt.discard" : "prompt.discardBeforeTalon", {
        cards: t("count.cards", { count: turn.count }),
      });
    case "vote":
      return t("prompt.vote");
    case "play": {
      const [ledCard] = deal.trick.cards;
      if (!ledCard) return t("prompt.lead");
      const suit = getSuit(turn.cards[0]);
      if (turn.cards.length < countSuit(deal.hand, suit)) return t("prompt.mustBeat", { suit: formatSuit(suit) });
      if (suit === getSuit(ledCard)) return t("prompt.follow", { suit: formatSuit(suit) });
      return t(turn.cards.length < deal.hand.length ? "prompt.mustTrump" : "prompt.anyCard");
    }
  }
}

/** @param {Api.Card[]} cards @param {string} suit */
const countSuit = (cards, suit) => cards.filter((card) => getSuit(card) === suit).length;

/** @param {Api.Table} table @param {Api.Deal} deal @param {number} receiver */
function describePull(table, { exchanges }, receiver) {
  const pulls = exchanges.filter(({ giver }) => giver === table.you);
  const index = pulls.findIndex(({ done }) => !done);
  return t("prompt.pull", {
    number: index + 1,
    total: pulls.length,
    card: formatCards(pulls[index]?.returned ?? []),
    name: formatSeatName(table, receiver),
  });
}

/** @param {LiveTable} live @param {Api.Deal} deal */
function describeWaiting({ table, history, animations, isActionPending }, deal) {
  if (isActionPending) return t("prompt.sending");
  if (animations.event?.type === "deal_scored") return "";
  const otherSeats = table.waiting_for.filter((seat) => seat !== table.you);
  const phase = deal.phase === "trump" && table.settings.rules.contracts ? "contract" : deal.phase;
  if (otherSeats.length) return t(`waitingFor.${phase}`, { names: formatSeatList(table, otherSeats) });
  const entry = history.at(-1);
  return animations.event && entry && entry.type !== "claimed" && describeEntry(table, entry);
}

/** @param {LiveTable} live @param {Api.Deal} deal @param {Api.Turn} turn */
function renderTurnButtons(live, deal, turn) {
  const { selectedCards } = live;
  switch (turn.type) {
    case "trump":
      // A used contract keeps its button, disabled, so that the others don't move from deal to deal.
      return CONTRACTS.filter((contract) => live.table.settings.rules.contracts || turn.suits.includes(contract)).map(
        (contract) => renderContractButton(live, deal, contract, turn.suits.includes(contract)),
      );
    case "give":
    case "discard":
      return h(
        "button.primary",
        {
          disabled: selectedCards.length !== turn.count,
          onclick: () => live.submitAction({ type: turn.type, cards: selectedCards }),
        },
        t(`prompt.confirm.${turn.type}`, { selected: selectedCards.length, count: turn.count }),
      );
    case "vote":
      return [
        h("button", { onclick: () => live.submitAction({ type: "vote", accept: false }) }, t("prompt.object")),
        h("button.primary", { onclick: () => live.submitAction({ type: "vote", accept: true }) }, t("prompt.accept")),
      ];
    case "play":
      return [
        turn.can_claim && h("button", { onclick: () => openClaimDialog(live, turn) }, t("claim.button")),
        h(
          "button.primary",
          {
            disabled: !selectedCards.length,
            "aria-label": selectedCards.length ? t("prompt.playCard", { card: formatCard(selectedCards[0]) }) : null,
            onclick: () => live.submitAction({ type: "play", card: selectedCards[0] }),
          },
          t("prompt.play"),
        ),
      ];
  }
}

/** @param {LiveTable} live @param {Api.Deal} deal @param {typeof CONTRACTS[number]} suit @param {boolean} isLegal */
function renderContractButton(live, deal, suit, isLegal) {
  const [name, count] = [capitalizeText(formatSuit(suit)), countSuit(deal.hand, suit)];
  const label = isSuit(suit) ? t("prompt.suitLabel", { name, count }) : name;
  return h(
    "button.name-suit",
    {
      class: { worded: !isSuit(suit) },
      disabled: !isLegal,
      "aria-label": isLegal ? label : `${name}: ${t("contracts.used")}`,
      title: name,
      onclick: () => live.submitAction({ type: "trump", suit }),
    },
    isSuit(suit) ? [renderSuit(suit), h("small", `×${count}`)] : name,
  );
}

/** @param {LiveTable} live @param {Api.Turn} turn */
const openClaimDialog = (live, turn) =>
  openConfirmDialog({
    title: t("claim.confirmTitle"),
    text: t("claim.confirmText"),
    confirmLabel: t("claim.confirm"),
    onConfirm: () => live.submitAction({ type: "claim" }),
    isRelevant: () => live.turn?.id === turn.id,
  });
