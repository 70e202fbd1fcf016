/** The table's surface, its three seats and the trick. A live table and a replay both render these. */

import { renderCard, renderContract } from "../cards/card-views.js";
import { formatSuit } from "../cards/cards.js";
import { h } from "../core/dom.js";
import { SEATS } from "../game/cards.js";
import { capitalizeText, formatClockTime, formatSigned } from "../i18n/format.js";
import { renderMessage, t } from "../i18n/messages.js";
import { formatSeatLabel, formatSeatName, getScreenPosition } from "./seat-names.js";

const LOW_TIME_MS = 20_000;

/**
 * Renders the table, with the viewer's seat at the bottom.
 * @param {Api.Table} table
 * @param {object} parts
 * @param {Child} parts.centre
 * @param {(seat: number) => Child} parts.renderSeatExtras What goes under a seat's name and score.
 * @param {(seat: number) => number | null} [parts.getTimeLeftMs]
 * @param {string | null} [parts.subtitle] Goes under the deal's number.
 */
export const renderTableLayout = (table, { centre, renderSeatExtras, getTimeLeftMs, subtitle }) =>
  h(
    "div.table-layout",
    renderDealInfo(table, subtitle),
    SEATS.map((seat) =>
      h(
        `div.seat.position-${getScreenPosition(table, seat)}`,
        renderSeatInfo(table, seat, getTimeLeftMs?.(seat) ?? null),
        renderSeatExtras(seat),
      ),
    ),
    h("div.centre", centre),
  );

/** Formats "Deal 2", or "Deal 2 of 9" if there is a limit. @param {number} number @param {number | null} [count] */
export const formatDealNumber = (number, count) =>
  count ? t("deal.numberOf", { number, count }) : t("deal.number", { number });

/** @param {Api.Table} table @param {string | null} [subtitle] */
function renderDealInfo({ deal, settings }, subtitle) {
  if (!deal) return null;
  const { trump, contract } = deal;
  const unnamedKey = settings.rules.no_trump ? "deal.noContractYet" : "deal.noTrumpYet";
  return h(
    "div.deal-info",
    h("span.trump-indicator", { key: contract, "aria-hidden": true }, contract ? renderContract(contract) : "?"),
    h(
      "p",
      trump && h("span.visually-hidden", t("deal.trumps")),
      h("strong", contract ? capitalizeText(formatSuit(contract)) : t(unnamedKey)),
      contract === "M" && h("span", t("deal.misereAim")),
      h("span", formatDealNumber(deal.number, settings.max_deals)),
      subtitle && h("span.truncated", { title: subtitle }, subtitle),
    ),
  );
}

/** @param {Api.Table} table @param {number} seat @param {number | null} timeLeftMs */
function renderSeatInfo(table, seat, timeLeftMs) {
  const { deal } = table;
  const { score, player } = table.seats[seat];
  const isToAct = table.waiting_for.includes(seat);
  const name = formatSeatName(table, seat);
  const isMisere = deal?.contract === "M";
  return h(
    "div.seat-info",
    {
      class: { "to-act": isToAct, free: !player },
      role: "group",
      "aria-label": seat === table.you ? t("seat.ownName", { name }) : name,
    },
    h(
      "div.seat-info-row",
      h("span.name", { title: player?.name }, name),
      isToAct && h("span.visually-hidden", t("seat.toAct")),
      player?.kind === "bot" && h("span.tag", t("player.bot")),
      deal?.dealer === seat
        ? renderRoleMarker(t("seat.dealer"), t("seat.dealerInitial"))
        : deal?.declarer === seat && renderRoleMarker(t("seat.declarer"), "★"),
      deal &&
        timeLeftMs !== null &&
        player?.kind !== "ai" &&
        h("span.clock", { role: "timer", class: { low: timeLeftMs < LOW_TIME_MS } }, formatClockTime(timeLeftMs)),
    ),
    table.status !== "waiting" &&
      h(
        "div.seat-info-row",
        deal &&
          h(
            "span.tricks",
            h("span.visually-hidden", t("column.tricks"), " "),
            renderMessage(isMisere ? "deal.takenOfLimit" : "deal.takenOfTarget", {
              taken: h("b", deal.taken[seat]),
              target: deal.targets[seat],
            }),
          ),
        h("span.score", t("column.score"), " ", h("b", formatSigned(score))),
      ),
    deal && renderTrickMeter(deal.taken[seat], deal.targets[seat], isMisere),
  );
}

/** @param {string} label @param {string} symbol */
const renderRoleMarker = (label, symbol) =>
  h("span.role-marker", { title: label, role: "img", "aria-label": label }, symbol);

/** @param {number} taken @param {number} target @param {boolean} isMisere */
const renderTrickMeter = (taken, target, isMisere) =>
  h(
    "div.meter",
    { "aria-hidden": true, class: { misere: isMisere }, title: t("seat.meter", { taken, target }) },
    Array.from({ length: Math.max(taken, target) }, (_, index) =>
      h("i", { class: { taken: index < taken, extra: index >= target } }),
    ),
  );

/**
 * Renders a trick, with each card in front of its seat.
 * @param {Api.Table} table
 * @param {{ leader: number, cards: string[], winner?: number }} trick
 * @param {number} [collectMs] If given, the cards move to the winner within this time.
 */
export function renderTrick(table, { leader, cards, winner }, collectMs) {
  return h(
    "div.trick",
    {
      role: "group",
      "aria-label": t("deal.trick"),
      class: winner !== undefined && collectMs ? `collecting to-${getScreenPosition(table, winner)}` : "",
      style: { "--collect": `${collectMs ?? 0}ms` },
    },
    cards.map((card, index) => {
      const seat = (leader + index) % 3;
      return h(
        `div.played.position-${getScreenPosition(table, seat)}`,
        { key: card, class: { winning: seat === winner } },
        h("span.visually-hidden", `${formatSeatLabel(table, seat)}: `),
        renderCard(card, table.deal?.trump),
      );
    }),
  );
}
