/** Follows a table one event at a time. */

/** @import * as Api from "../api/types.js" */
import { applyEvent, createInitialTable } from "./reducer.js";

/**
 * An event and the Table after it. `event` is null for an Update that has none, as after a rename or a reconnection.
 * @typedef {{ event: Api.Event | null, table: Api.Table }} TableStep
 */

/**
 * Returns a step for each event of `update`. The latest event has the server's own Table, which alone has a `turn`.
 * @param {Api.Table | undefined} before The Table before the first event. It is ignored if that event's `seq` is 1.
 * @param {Api.Update} update @returns {TableStep[]}
 * @throws {RangeError} If the events don't directly follow `before`.
 */
export function listTableSteps(before, { events, table: latest }) {
  if (!events.length) return [{ event: null, table: latest }];
  const [{ seq }] = events;
  if (seq > 1 && before?.version !== seq - 1)
    throw new RangeError(`update starts at seq ${seq}, but before.version is ${before?.version}`);
  let table = before && seq > 1 ? before : createInitialTable(latest);
  return events.map((event) => {
    table = event.seq === latest.version ? latest : applyEvent(table, event);
    return { event, table };
  });
}

/**
 * Yields each event of a table with the Table after it, through any outage, until the match ends or `signal` aborts.
 * It starts after the Table `from`, or else at the first event. After a failover it may start again at `seq` 1.
 * @param {import("../api/client.js").ApiClient} client @param {string} tableId
 * @param {{ from?: Api.Table, invite?: string, signal?: AbortSignal }} [options]
 * @returns {AsyncGenerator<TableStep, void>}
 * @throws {import("../api/problem.js").Problem} If the table can't be watched.
 */
export async function* followTable(client, tableId, { from, invite, signal } = {}) {
  const controller = new AbortController();
  /** @type {(Api.Update | Error)[]} */
  const queue = [];
  let resume = () => {};
  /** @param {Api.Update | Error} item */
  function enqueueItem(item) {
    queue.push(item);
    resume();
  }
  signal?.addEventListener("abort", () => resume(), { signal: controller.signal });
  client.subscribe(`tables/${tableId}`, {
    after: from?.version,
    invite,
    signal: AbortSignal.any([controller.signal, signal ?? controller.signal]),
    onUpdate: enqueueItem,
    onRejected: enqueueItem,
  });
  try {
    for (let table = from; !signal?.aborted; ) {
      const item = queue.shift();
      if (item instanceof Error) throw item;
      if (!item)
        await new Promise((resolve) => {
          resume = () => resolve(undefined);
        });
      for (const step of item ? listTableSteps(table, item) : []) {
        table = step.table;
        yield step;
        if (signal?.aborted || table.status === "finished") return;
      }
    }
  } finally {
    controller.abort();
  }
}
