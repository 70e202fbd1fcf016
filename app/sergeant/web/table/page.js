/** The table's page, for players and spectators, before, during and after the match. */

import { renderCardBacks, renderCardRow } from "../cards/card-views.js";
import { h } from "../core/dom.js";
import { renderPeriodically } from "../core/renderer.js";
import { replaceQueryParameters } from "../core/router.js";
import { formatClockTime } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { storeCommitment } from "../replay/commitments.js";
import { loadHouseRuleMessages } from "../rules/house-rules.js";
import { timedTables } from "../session/activity.js";
import { isConnected } from "../session/connection.js";
import { getTableRules } from "../session/rulesets.js";
import { isDialogOpen } from "../shell/dialog.js";
import { renderCentre } from "./centre.js";
import { createFocusRestorer } from "./focus.js";
import { renderHand } from "./hand.js";
import { createHintControls } from "./hints.js";
import { renderLatestOutcome, renderScreenReaderLog } from "./history-view.js";
import { LiveTable } from "./live-table.js";
import { renderPrompt } from "./prompt.js";
import { createRematchControls } from "./rematch.js";
import { renderResultPanel } from "./result-panel.js";
import { createSidebar } from "./sidebar.js";
import { renderTableLayout } from "./table-layout.js";
import { createTips } from "./tips.js";
import { renderWaitingPanel } from "./waiting-panel.js";

/** Loads `/tables/:id`. @type {PageLoader} */
export async function loadTablePage({ id, query, signal }) {
  const live = await LiveTable.load(id, query.get("invite") ?? undefined, signal);
  if (live.table.status === "waiting") await loadHouseRuleMessages(live.table.settings);
  const hints = createHintControls(live);
  const sidebar = createSidebar(live, hints.renderButton);
  const renderRematch = createRematchControls(live);
  const renderTip = createTips(live);
  const restoreFocus = createFocusRestorer(live);
  const title = t("table.title", { ruleset: getTableRules(live.table).name });
  // With the invite, the URL can be shared, and still opens the table after its player has lost their seat.
  if (live.invite) replaceQueryParameters({ invite: live.invite });
  storeCommitment(live.table);
  renderPeriodically(signal);
  live.addEventListener("finish", () => timedTables.refresh());

  /** A phone has room for one note, besides any warning of a forfeit. @param {Api.Deal} deal */
  function renderNote(deal) {
    if (!isConnected() && live.table.settings.clock) return h("p.tip", t("connection.clocksPaused"));
    const { moveLimitLeftMs } = live;
    const moveLimitNote =
      moveLimitLeftMs !== null &&
      h("p.latest-outcome.down", { role: "timer" }, t("table.moveLimit", { time: formatClockTime(moveLimitLeftMs) }));
    const note =
      hints.renderText() ??
      renderTip() ??
      renderLatestOutcome(live.table, deal, live.history, sidebar.openScoresDialog);
    return [moveLimitNote, note];
  }

  function render() {
    const { table } = live;
    const { deal, result } = table;
    return h(
      "div.table-page",
      { updated: restoreFocus, "data-version": table.version, class: { disconnected: !isConnected() } },
      h("h1.visually-hidden", title),
      h(
        "div.play-area",
        renderTableLayout(table, {
          centre: result
            ? renderResultPanel(live, result, renderRematch)
            : deal
              ? renderCentre(live, deal)
              : renderWaitingPanel(live),
          renderSeatExtras: (seat) => renderOpponentCards(table, seat),
          getTimeLeftMs: (seat) => live.getTimeLeftMs(seat),
          subtitle: table.origin.kind === "retry" ? t("table.retry") : live.tournament.title,
        }),
        deal && [
          h("div.table-note", { "aria-live": "polite" }, renderNote(deal)),
          renderPrompt(live, deal),
          table.you !== null && renderHand(live, deal, hints.getCardLabels()),
        ],
      ),
      sidebar.render(),
      renderScreenReaderLog(table, live.history),
    );
  }

  const wasFinishedOnLoad = live.table.result !== null;
  function getAlertText() {
    const { turn, result } = live.animations.latest;
    if (turn) return t("table.yourTurn");
    return result && !wasFinishedOnLoad && isDialogOpen() ? t("table.matchOver") : null;
  }
  function isInTimedMatch() {
    const { you, status, settings } = live.animations.latest;
    return you !== null && status === "playing" && settings.clock !== null;
  }
  return { title, render, isFullScreen: true, getAlertText, isInTimedMatch };
}

/** An opponent's hand: face down, except for the cards that the viewer has been shown. @param {Api.Table} table @param {number} seat */
function renderOpponentCards({ deal, you }, seat) {
  if (!deal || seat === you) return null;
  const shownCards = deal.claim?.seat === seat ? [] : deal.shown[seat];
  return h(
    "div.seat-cards",
    renderCardBacks(deal.hand_sizes[seat] - deal.shown[seat].length),
    shownCards.length > 0 && renderCardRow(shownCards, deal.trump),
  );
}
