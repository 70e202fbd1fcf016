/** What a tournament's table needs to know about its tournament. */

import { Resource } from "../core/resource.js";
import { t } from "../i18n/messages.js";
import { api } from "../session/connection.js";

/** For a table of any other origin, this makes no request and has nothing to say. */
export class TournamentInfo {
  #origin;
  #resource;

  /** Starts loading. @param {() => Api.Table} getTable @param {AbortSignal} signal */
  constructor(getTable, signal) {
    this.#origin = getTable().origin;
    this.#resource = new Resource(() => fetchTournamentInfo(getTable(), signal));
    this.refresh();
  }

  /** Loads it again, as when the match has ended. */
  refresh() {
    return this.#resource.refresh();
  }

  /** The tournament's name and this table's round, or null. */
  get title() {
    const { round } = this.#origin;
    const name = this.#resource.value?.name ?? t("tournament.unnamed");
    return round === null ? null : t("tournament.tableTitle", { name, round });
  }

  /** Whether the round has other tables. Undefined until that is known. */
  get hasOtherTables() {
    return this.#resource.value?.hasOtherTables;
  }

  /** Returns `table` with its `abortReason`. @param {Api.Table} table @returns {import("./event-text.js").DescribedTable} */
  annotateTable(table) {
    if (this.#origin.kind !== "tournament") return table;
    return { ...table, abortReason: this.#resource.value?.abortReason ?? "result.aborted" };
  }
}

/** @param {Api.Table} table @param {AbortSignal} signal */
async function fetchTournamentInfo(table, signal) {
  const { kind, parent, round } = table.origin;
  if (kind !== "tournament") return null;
  const [tournament, tables] = await Promise.all([
    api.get(`/v1/tournaments/${parent}`, { signal }),
    api.get(`/v1/tournaments/${parent}/tables`, { query: { round: round ?? 1, limit: 2 }, signal }),
  ]);
  const abortReason =
    table.result?.reason === "aborted" ? await fetchAbortReason(table, tournament, signal) : undefined;
  return { name: tournament.name, hasOtherTables: tables.items.length > 1, abortReason };
}

/** @param {Api.Table} table @param {Api.Tournament} tournament @param {AbortSignal} signal @returns {Promise<MessageKey>} */
async function fetchAbortReason({ id, version }, { status, cancellation }, signal) {
  if (!cancellation) return status === "cancelled" ? "result.aborted" : "result.abortedByAdmin";
  const { events } = await api.get(`/v1/tables/${id}/events`, { query: { after: version - 1 }, signal });
  return events[0].at < cancellation.at ? "result.abortedByAdmin" : `cancellation.${cancellation.reason}`;
}
