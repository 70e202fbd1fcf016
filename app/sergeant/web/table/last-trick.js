import { renderCard } from "../cards/card-views.js";
import { h } from "../core/dom.js";
import { t } from "../i18n/messages.js";
import { formatSeatLabel } from "./seat-names.js";

/** Renders the latest complete trick, which may be the previous deal's. @param {Api.Table} table */
export function renderLastTrick(table) {
  const trickOfDeal = table.deal?.tricks.at(-1);
  const trick = trickOfDeal ?? table.last_deal?.last_trick;
  if (!trick) return h("p.muted", t("lastTrick.none"));
  const trump = trickOfDeal ? table.deal?.trump : table.last_deal?.trump;
  return [
    !trickOfDeal && table.deal && h("p.muted", t("lastTrick.fromLastDeal")),
    h(
      "ol.last-trick",
      trick.cards.map((card, index) => {
        const seat = (trick.leader + index) % 3;
        const isWinner = seat === trick.winner;
        return h(
          "li",
          { class: { winning: isWinner } },
          renderCard(card, trump),
          h("span.truncated", formatSeatLabel(table, seat)),
          isWinner && h("b", t("lastTrick.won")),
        );
      }),
    ),
  ];
}
