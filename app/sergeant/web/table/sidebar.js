/** The panels beside the table on a wide screen, and the toolbar that opens them as dialogs on a narrow one. */

import { h } from "../core/dom.js";
import { scheduleRender } from "../core/renderer.js";
import { joinDetails } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { openRulesDialog } from "../rules/how-to-play.js";
import { api } from "../session/connection.js";
import { openConfirmDialog, openDialog } from "../shell/dialog.js";
import { renderIcon } from "../shell/icons.js";
import { renderHistory } from "./history-view.js";
import { renderLastTrick } from "./last-trick.js";
import { createScoreSheet, renderDealSummary } from "./scores.js";
import { formatTableSettings } from "./settings-text.js";
import { createTableChat } from "./table-chat.js";
import { leaveWaitingTable, renderInviteLink } from "./waiting-panel.js";

/** @import { LiveTable } from "./live-table.js" */

const wideScreen = matchMedia("(min-width: 1060px)");
wideScreen.addEventListener("change", scheduleRender);

/** Returns the sidebar's render function, and one that opens the last deal's summary. @param {LiveTable} live @param {() => Child} renderHintButton */
export function createSidebar(live, renderHintButton) {
  const renderScoreSheet = createScoreSheet(live);
  const chat = createTableChat(live);
  const renderHistoryPanel = () => renderScrollable(t("history.title"), renderHistory(live.table, live.history));

  /** @param {MessageKey} titleKey @param {() => Child} renderBody */
  const openTableDialog = (titleKey, renderBody) => openDialog(t(titleKey), renderBody, createStatusCheck(live));

  const openHistoryDialog = () =>
    openTableDialog("history.title", () => [
      h("h3", t("lastTrick.title")),
      renderLastTrick(live.table),
      renderHistoryPanel(),
    ]);

  const openScoresDialog = () =>
    openTableDialog("scores.title", () => {
      const { table, history } = live;
      return [
        table.last_deal && [
          h("h3", t("deal.number", { number: table.last_deal.number })),
          renderDealSummary(table, table.last_deal, history),
          h("h3", t("scores.sheet")),
        ],
        renderScoreSheet(),
      ];
    });

  const openInviteDialog = () =>
    openDialog(t("invite.button"), () => [h("p", t("invite.text")), renderInviteLink(live)]);

  function render() {
    const { table } = live;
    const { settings, origin, you, status } = table;
    const hasStarted = live.history.some(({ type }) => type === "deal_started");
    return h(
      "div.sidebar",
      wideScreen.matches && [
        h(
          "p.table-settings",
          joinDetails(
            formatTableSettings(settings),
            origin.rated && t("table.rated"),
            you === null && t("table.watching"),
          ),
        ),
        hasStarted && [
          h(
            "section.side-panel",
            h(
              "div.page-head",
              h("h2", t("scores.sheet")),
              table.last_deal && h("button.link", { onclick: openScoresDialog }, t("scores.lastDeal")),
            ),
            renderScrollable(t("scores.sheet"), renderScoreSheet()),
          ),
          h(
            "section.side-panel.history-panel",
            h(
              "div.page-head",
              h("h2", t("history.title")),
              h("button.link", { onclick: openHistoryDialog }, t("lastTrick.title")),
            ),
            renderHistoryPanel(),
          ),
        ],
        chat && h("section.side-panel.chat-panel", h("h2", t("chat.title")), chat.render()),
      ],
      h(
        "div.tools",
        !wideScreen.matches && [
          hasStarted && renderToolButton("cards", "history.title", openHistoryDialog),
          hasStarted && renderToolButton("scores", "scores.title", openScoresDialog),
          // This dialog outlasts the match, since it may hold a half-typed message.
          chat &&
            renderToolButton("chat", "chat.title", () => openDialog(t("chat.title"), chat.render), chat.countUnread()),
        ],
        renderHintButton(),
        hasStarted && table.invite && renderToolButton("link", "invite.button", openInviteDialog),
        renderToolButton("help", "nav.rules", () => openRulesDialog(settings, createStatusCheck(live))),
        you !== null && status !== "finished" && renderToolButton("leave", "leave.button", () => leaveTable(live)),
      ),
    );
  }
  return { render, openScoresDialog };
}

/** Returns a function that is true until the match starts or ends. @param {LiveTable} live */
function createStatusCheck(live) {
  const { status } = live.table;
  return () => live.table.status === status;
}

/** @param {string} label @param {Child} content */
const renderScrollable = (label, content) =>
  h("div.scrollable.from-end", { tabindex: 0, role: "group", "aria-label": label }, content);

/** @param {import("../shell/icons.js").IconName} iconName @param {MessageKey} labelKey @param {() => unknown} onclick */
const renderToolButton = (iconName, labelKey, onclick, unreadCount = 0) =>
  h(
    "button.tool",
    { onclick },
    renderIcon(iconName),
    h("span", t(labelKey)),
    unreadCount > 0 && h("span.badge", unreadCount, h("span.visually-hidden", " ", t("chat.unread"))),
  );

/** @param {LiveTable} live */
function leaveTable(live) {
  if (live.animations.latest.status === "waiting") return leaveWaitingTable(live);
  openConfirmDialog({
    title: t("leave.title"),
    text: t(live.table.origin.kind === "retry" ? "leave.retryText" : "leave.text"),
    confirmLabel: t(live.table.origin.kind === "retry" ? "leave.button" : "leave.confirm"),
    onConfirm: () => api.delete(`/v1/tables/${live.id}/seats/me`).then(() => live.pollNow()),
    isRelevant: () => !live.animations.latest.result,
  });
}
