/** The bar under every page's header: a running search, timed matches on other pages, banners and alerts. */

import { h } from "../core/dom.js";
import { getAppPath } from "../core/paths.js";
import { t } from "../i18n/messages.js";
import { isAtTable, isSearching, listUnattendedTables, missedTableIds, ticket } from "../session/activity.js";
import { api } from "../session/connection.js";
import { renderBanners } from "./banners.js";
import { renderIconButton } from "./icons.js";
import { dismissAlert, listAlerts } from "./notice-handlers.js";

/** Cancels the quick-match search. If it has already matched, a notice opens the table. */
export async function cancelSearch() {
  ticket.setValue(await api.delete("/v1/matchmaking"));
}

/** Renders the bar, which takes no space while it is empty. */
export function renderActivityBar() {
  const tables = listUnattendedTables();
  const table = tables.find(({ turn }) => turn) ?? tables[0];
  for (const id of missedTableIds) if (isAtTable(id)) missedTableIds.delete(id);
  return h(
    "section.activity-bar",
    { "aria-label": t("activity.label"), "aria-live": "polite" },
    table &&
      h(
        "p.urgent",
        h("span", t(table.turn ? "activity.yourTurn" : "activity.timedMatch")),
        h("a.button.primary", { href: `/tables/${table.id}` }, t("activity.goToMatch")),
      ),
    isSearching() &&
      getAppPath() !== "/quick-match" &&
      h(
        "p",
        h("a", { href: "/quick-match" }, t("activity.searching")),
        h("button", { onclick: cancelSearch }, t("quickMatch.stop")),
      ),
    renderBanners(),
    [...missedTableIds].map((id) =>
      renderAlert(id, t("activity.matchEnded"), `/tables/${id}`, () => missedTableIds.delete(id)),
    ),
    listAlerts().map((alert) => renderAlert(alert.id, t(alert.key), alert.href, () => dismissAlert(alert))),
  );
}

/** @param {string} key @param {string} text @param {string} href @param {() => unknown} onDismiss */
const renderAlert = (key, text, href, onDismiss) =>
  h(
    "p",
    { key },
    h("span", text),
    h("a.button", { href, onclick: onDismiss }, t("activity.open")),
    renderIconButton("close", t("toast.dismiss"), onDismiss),
  );
