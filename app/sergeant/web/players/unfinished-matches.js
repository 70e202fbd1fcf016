import { h } from "../core/dom.js";
import { scheduleRender } from "../core/renderer.js";
import { subscribeToWakeUp } from "../core/resource.js";
import { t } from "../i18n/messages.js";
import { renderTableList } from "../lobby/table-list.js";
import { api } from "../session/connection.js";
import { subscribeToNotices } from "../session/notices.js";
import { currentPlayer } from "../session/player.js";
import { getLatestTable, watchEvents, watchTables } from "../session/table-watch.js";

const COLLAPSED_ROW_COUNT = 3;

/**
 * Loads the current player's unfinished tables, and keeps them current until `signal` aborts.
 * Returns their render function, which renders nothing if there are none.
 * @param {AbortSignal} signal
 */
export async function loadUnfinishedMatches(signal) {
  /** @type {Api.Table[]} */
  let tables = [];
  let isExpanded = false;
  async function refreshTables() {
    if (!currentPlayer) return;
    const pages = await Promise.all(
      /** @type {const} */ (["playing", "waiting"]).map((status) =>
        api.get("/v1/me/tables", { query: { status }, signal }),
      ),
    );
    tables = pages.flatMap((page) => page.items);
    if (!signal.aborted) watchTables("unfinished", tables);
    scheduleRender();
  }
  function expandList() {
    isExpanded = true;
  }
  signal.addEventListener("abort", () => watchTables("unfinished", []));
  await refreshTables();
  // A failure leaves the list as it was.
  const refreshSilently = () => refreshTables().catch(() => {});
  subscribeToWakeUp(refreshSilently, signal);
  watchEvents.addEventListener("finish", refreshSilently, { signal });
  subscribeToNotices(
    (notices) => notices.some(({ type }) => type === "match_started" || type === "seat_freed") && refreshSilently(),
    signal,
  );

  return () =>
    tables.length > 0 &&
    h(
      "section.box",
      h("h2", t("profile.unfinished")),
      renderTableList((isExpanded ? tables : tables.slice(0, COLLAPSED_ROW_COUNT)).map(getLatestTable)),
      !isExpanded && tables.length > COLLAPSED_ROW_COUNT && h("button", { onclick: expandList }, t("list.more")),
    );
}
