/** Parts that the lists and data tables of many pages share. */

import { h } from "../core/dom.js";
import { describeError } from "../i18n/errors.js";
import { formatPlayerName } from "../i18n/format.js";
import { t } from "../i18n/messages.js";

/** @template T @typedef {{ items: T[], renderMoreButton: () => Child, refresh: () => Promise<void> }} PagedList */

/**
 * Loads the first page of a list. Its button appends the next page, and `refresh` fetches as many items again.
 * Rejects as `fetchPage` does.
 * @template T
 * @param {(cursor: string | undefined) => Promise<{ items: T[], next: string | null }>} fetchPage
 * @returns {Promise<PagedList<T>>}
 */
export async function loadPagedList(fetchPage) {
  /** @type {string | null} */
  let nextCursor = null;
  let pageCount = 1;
  let requestCount = 0;

  /** @param {T[]} items @param {string | null | undefined} cursor @param {number} newPageCount */
  async function fetchPages(items, cursor, newPageCount) {
    const requestNumber = ++requestCount;
    for (let index = 0; index < newPageCount && cursor !== null; index++) {
      const page = await fetchPage(cursor);
      [items, cursor] = [[...items, ...page.items], page.next];
    }
    if (requestNumber === requestCount) [list.items, nextCursor] = [items, cursor ?? null];
  }
  function loadNextPage() {
    pageCount++;
    return fetchPages(list.items, nextCursor, 1);
  }

  /** @type {PagedList<T>} */
  const list = {
    items: [],
    renderMoreButton: () => nextCursor !== null && h("button", { onclick: loadNextPage }, t("list.more")),
    refresh: () => fetchPages([], undefined, pageCount),
  };
  await list.refresh();
  return list;
}

/**
 * Renders a Resource's value, or else that it is loading, or its error with a button to retry.
 * @template T
 * @param {import("../core/resource.js").Resource<T>} resource @param {(value: NonNullable<T>) => Child} renderValue
 */
export function renderResource(resource, renderValue) {
  if (resource.value) return renderValue(resource.value);
  return resource.error ? renderLoadError(resource.error, () => resource.load()) : h("p.muted", t("list.loading"));
}

/** Renders an error in place of the content that failed to load. @param {unknown} error @param {() => unknown} onRetry */
export const renderLoadError = (error, onRetry) =>
  h(
    "div.empty.stack",
    { role: "alert" },
    h("p", describeError(error)),
    h("button", { type: "button", onclick: onRetry }, t("error.retry")),
  );

/** Renders the placeholder for an empty list. @param {Child[]} content What to do next. */
export const renderEmptyState = (...content) => h("p.empty", content);

/** Renders a player's name as a link to their profile. @param {Api.Player} player */
export const renderPlayerLink = (player) => [
  h("a", { href: `/players/${player.id}` }, h("bdi", formatPlayerName(player))),
  player.kind === "bot" && [" ", h("span.tag", t("player.bot"))],
];

/** Renders a data table's header row. Empty titles are skipped. @param {(string | false | null)[]} titles */
export const renderTableHead = (...titles) =>
  h(
    "thead",
    h(
      "tr",
      titles.map((title) => title && h("th", { scope: "col", class: { left: title === t("column.player") } }, title)),
    ),
  );
