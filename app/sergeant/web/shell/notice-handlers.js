/** Acts on the player's notices, whichever page is open. */

import { h } from "../core/dom.js";
import { getAppPath } from "../core/paths.js";
import { scheduleRender } from "../core/renderer.js";
import { navigateTo, routerState } from "../core/router.js";
import { StoredSet } from "../core/storage.js";
import { formatSigned } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { isAtTable } from "../session/activity.js";
import { currentPlayer, sessionEvents, setCurrentPlayer } from "../session/player.js";
import { hasStreamLease } from "../session/stream-lease.js";
import { buildTablePath } from "../table/create-table.js";
import { playChime } from "./tab-status.js";
import { dismissToast, showToast } from "./toasts.js";

/** @typedef {{ id: string, key: MessageKey, href: string }} Alert A notice that stays until it is dismissed. */

/** The latest alert about each subject. @type {Map<string, Alert>} */
const alerts = new Map();
const dismissedAlertIds = new StoredSet("dismissedAlerts", 200);
sessionEvents.addEventListener("change", () => alerts.clear());

/** Returns the alerts that no tab has dismissed. One about the table that is open is dismissed, since its page says the same. */
export function listAlerts() {
  const alertAboutTable = getAppPath().startsWith("/tables/") && alerts.get(getAppPath());
  if (alertAboutTable && alertAboutTable.href === getAppPath() + location.search && !document.hidden)
    dismissAlert(alertAboutTable);
  return [...alerts.values()].filter(({ id }) => !dismissedAlertIds.has(id));
}

/** Hides `alert` in all tabs, for good. @param {Alert} alert */
export const dismissAlert = (alert) => dismissedAlertIds.add(alert.id);

/** Opens a table's page, unless it is already open. @param {string} tableId */
export const navigateToTable = (tableId) => (isAtTable(tableId) ? undefined : navigateTo(`/tables/${tableId}`));

/** Updates the alerts. A notice that isn't backlog may also show a toast or open a table. @param {Api.Notice[]} notices @param {boolean} isBacklog */
export function handleNotices(notices, isBacklog) {
  for (const notice of notices) {
    updateAlerts(notice);
    if (!isBacklog) handleNewNotice(notice);
  }
  scheduleRender();
}

/** @param {Api.Notice} notice */
function updateAlerts(notice) {
  /** @param {string} path The subject's page. @param {MessageKey | false} key False clears the subject's alert. */
  function setAlert(path, key, href = path) {
    if (key) alerts.set(path, { id: `${notice.seq}`, key, href });
    else alerts.delete(path);
  }
  switch (notice.type) {
    case "seat_freed":
      return setAlert(
        `/tables/${notice.table}`,
        `alert.seatFreed.${notice.reason}`,
        buildTablePath(notice.table, notice.invite),
      );
    case "match_started":
      setAlert(`/tables/${notice.table}`, false);
      return setAlert(`/tournaments/${notice.origin.parent}`, false);
    case "round_skipped":
      return setAlert(`/tournaments/${notice.tournament}`, "alert.roundSkipped");
    case "tournament_cancelled":
      return setAlert(`/tournaments/${notice.tournament}`, "alert.tournamentCancelled");
    case "entry_changed":
      return setAlert(
        `/tournaments/${notice.tournament}`,
        notice.status !== "pending" && `alert.entry.${notice.status}`,
      );
    case "queue_changed":
      return setAlert("/quick-match", notice.status === "lapsed" && "alert.searchLapsed");
  }
}

/** @param {Api.Notice} notice */
function handleNewNotice(notice) {
  switch (notice.type) {
    case "match_started":
      if (!hasStreamLease) return;
      if (!document.hasFocus()) playChime();
      // Only another running clock is a reason to stay. The activity bar then links to the new match.
      if (currentPlayer?.kind === "human" && !routerState.page?.isInTimedMatch?.()) navigateToTable(notice.table);
      return;
    case "rematch_offered":
      if (isAtTable(notice.table) || notice.player.id === currentPlayer?.id) return;
      return showToast(t("rematch.offerToast", { name: notice.player.name }), {
        key: notice.table,
        link: h("a", { href: `/tables/${notice.table}` }, t("rematch.answer")),
      });
    case "player_changed":
      return setCurrentPlayer(notice.player);
    case "rematch_declined":
    case "rematch_lapsed":
      return dismissToast(notice.table);
    case "rating_changed":
      return showToast(
        t("rating.changed", { rating: `${notice.after}`, change: formatSigned(notice.after - notice.before) }),
      );
  }
}
