/** The middle of a table during a deal: the notes before play, the trick, a claim or the deal's summary. */

import { renderCardRow } from "../cards/card-views.js";
import { h } from "../core/dom.js";
import { t } from "../i18n/messages.js";
import { renderContractGrid } from "./contract-grid.js";
import { renderPrePlayNotes } from "./pre-play-notes.js";
import { renderDealSummary } from "./scores.js";
import { formatSeatLabel, formatSeatList } from "./seat-names.js";
import { renderTrick } from "./table-layout.js";

/** @import { LiveTable } from "./live-table.js" */

const VOTE_TIMEOUT_MS = 20_000;

/** Renders the centre for the event that is being shown. @param {LiveTable} live @param {Api.Deal} deal */
export function renderCentre(live, deal) {
  const { table, history, animations } = live;
  const { event } = animations;
  if (event?.type === "deal_scored") {
    return renderPanel(
      "summary",
      t("deal.over", { number: event.number }),
      renderDealSummary(table, event, history),
      h("button.primary", { onclick: () => animations.skipEvent() }, t("deal.next")),
    );
  }
  if (deal.claim) return renderClaimPanel(live, deal, deal.claim);
  if (event?.type === "trick_won") return renderTrick(table, event, animations.durationMs);
  if (deal.tricks.length || deal.trick.cards.length) return renderTrick(table, deal.trick);
  return renderPrePlayNotes(table, deal, history, { footer: !deal.contract && renderContractGrid(table) });
}

/** Renders a titled panel for the centre. @param {string} kind Its CSS class. @param {string} title @param {Child[]} children */
export const renderPanel = (kind, title, ...children) =>
  h(`section.panel.${kind}`, { key: kind, "aria-label": title, tabindex: 0 }, h("h2", title), children);

/** @param {LiveTable} live @param {Api.Deal} deal @param {NonNullable<Api.Deal["claim"]>} claim */
function renderClaimPanel({ table, voteLeftMs }, deal, { seat, accepted }) {
  const remainingMs = Math.max(0, voteLeftMs ?? 0);
  return renderPanel(
    "claim",
    `${formatSeatLabel(table, seat)}: ${t("rules.claimTitle")}`,
    voteLeftMs !== null &&
      h(
        "p.countdown",
        accepted.length > 0 && h("span.truncated", t("claim.acceptedBy", { names: formatSeatList(table, accepted) })),
        h("progress", { max: VOTE_TIMEOUT_MS, value: remainingMs, "aria-hidden": true }),
        h("span", { role: "timer" }, t("claim.countdown", { count: Math.ceil(remainingMs / 1000) })),
      ),
    deal.trick.cards.length > 0 &&
      h(
        "p.already-played",
        t("claim.alreadyPlayed"),
        deal.trick.cards.map((card) => renderCardRow([card], deal.trump)),
      ),
    renderCardRow(deal.shown[seat], deal.trump),
  );
}
