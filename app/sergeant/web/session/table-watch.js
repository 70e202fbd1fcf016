/** Keeps the player's tables current in lists and in the activity bar, with one feed for each table. */

import { getAppPath } from "../core/paths.js";
import { scheduleRender } from "../core/renderer.js";
import { routerEvents } from "../core/router.js";
import { followFeed } from "./connection.js";

const MAX_TABLES_PER_LIST = 5;
const POLL_INTERVAL_MS = 4000;

/** Fires `finish` when a watched table ends. */
export const watchEvents = new EventTarget();

/** @type {Map<string, Api.Table[]>} */
const tablesByList = new Map();
/** By table id. @type {Map<string, { table: Api.Table, controller: AbortController }>} */
const watches = new Map();

/** Whether the current page is this table's. @param {string} tableId */
export const isAtTable = (tableId) => getAppPath().replace(/\/$/, "") === `/tables/${tableId}`;

/** Returns `table`, or its feed's version if that is newer. @param {Api.Table} table */
export function getLatestTable(table) {
  const latest = watches.get(table.id)?.table;
  return latest && latest.version >= table.version ? latest : table;
}

/** Watches the first of `tables`, in place of those last given for `listName`. @param {string} listName @param {Api.Table[]} tables */
export function watchTables(listName, tables) {
  tablesByList.set(listName, tables.slice(0, MAX_TABLES_PER_LIST));
  reconcileWatches();
}

function reconcileWatches() {
  const tables = [...tablesByList.values()].flat().filter(({ id }) => !isAtTable(id));
  for (const [id, { controller }] of watches) {
    if (tables.some((table) => table.id === id)) continue;
    controller.abort();
    watches.delete(id);
  }
  for (const table of tables) {
    if (watches.has(table.id)) continue;
    const watch = { table, controller: new AbortController() };
    watches.set(table.id, watch);
    followFeed(`tables/${table.id}`, {
      after: table.version,
      pollIntervalMs: POLL_INTERVAL_MS,
      signal: watch.controller.signal,
      onUpdate: (update) => {
        watch.table = update.table;
        if (update.table.result) watchEvents.dispatchEvent(new Event("finish"));
        scheduleRender();
      },
    });
  }
}

// A table's own page needs its channel.
routerEvents.addEventListener("navigate", reconcileWatches);
