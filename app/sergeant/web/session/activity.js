/** What can cost the current player a match while they are on another page: a search, and timed matches. */

import { ignoreProblems } from "../api/problem.js";
import { Resource, subscribeToWakeUp } from "../core/resource.js";
import { routerEvents } from "../core/router.js";
import { api } from "./connection.js";
import { subscribeToNotices } from "./notices.js";
import { currentPlayer, sessionEvents } from "./player.js";
import { getLatestTable, isAtTable, watchEvents, watchTables } from "./table-watch.js";

export { isAtTable };

/** The player's latest quick-match ticket, in any status. */
export const ticket = new Resource(
  async () => currentPlayer && api.get("/v1/matchmaking").catch(ignoreProblems("not_found")),
);

/** The timed matches that ended while the player was on another page. @type {Set<string>} */
export const missedTableIds = new Set();

/** @type {string[]} */
let unattendedTableIds = [];

/** The player's timed matches in progress. */
export const timedTables = new Resource(async () => {
  if (!currentPlayer) return [];
  const { items } = await api.get("/v1/me/tables", { query: { status: "playing" } });
  const tables = items.filter(({ settings }) => settings.clock);
  const tableIds = tables.map(({ id }) => id);
  for (const id of unattendedTableIds) if (!tableIds.includes(id) && !isAtTable(id)) missedTableIds.add(id);
  unattendedTableIds = tableIds.filter((id) => !isAtTable(id));
  watchTables("activity", tables);
  return tables;
});

/** Whether the player is queued for a quick match. */
export const isSearching = () => ticket.value?.status === "waiting";

/** Returns the player's timed matches in progress, except the one on this page. */
export const listUnattendedTables = () =>
  timedTables.value?.filter(({ id }) => !isAtTable(id)).map(getLatestTable) ?? [];

/** Keeps `ticket` and `timedTables` current from now on. */
export function startActivityTracking() {
  const refreshAll = () => Promise.all([ticket.refresh(), timedTables.refresh()]);
  sessionEvents.addEventListener("change", () => {
    unattendedTableIds = [];
    missedTableIds.clear();
    watchTables("activity", []);
    ticket.load();
    timedTables.load();
  });
  subscribeToNotices((notices, isBacklog) => {
    if (isBacklog || notices.some(({ type }) => type === "match_started" || type === "queue_changed")) refreshAll();
    // An empty update is a reconnection or a poll. A poll, unlike a socket or a stream, doesn't renew the ticket.
    else if (!notices.length && (isSearching() || ticket.error || timedTables.error)) refreshAll();
  });
  // A match that the player starts against the AI sends no notice.
  routerEvents.addEventListener("load", () => timedTables.refresh());
  watchEvents.addEventListener("finish", () => timedTables.refresh());
  subscribeToWakeUp(refreshAll);
}
