import { h } from "../core/dom.js";
import { scheduleRender } from "../core/renderer.js";
import { Resource } from "../core/resource.js";
import { joinDetails } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { api, followFeed } from "../session/connection.js";
import { loadPagedList, renderEmptyState, renderResource } from "../shell/lists.js";
import { openNewTournamentDialog } from "./new-tournament.js";
import { describeProgress, formatTournamentSettings } from "./tournament-text.js";

const STATUSES = /** @type {const} */ (["waiting", "playing", "finished"]);

/** Loads `/tournaments`. @type {PageLoader} */
export async function loadTournamentsPage({ signal }) {
  // The cursor is read before the lists, so the feed repeats any change that they miss.
  const { last } = await api.get("/v1/tournaments/events", { signal });
  // Each list fails alone, since the finished tournaments are in SQL, which may be down.
  const lists = STATUSES.map(
    (status) =>
      new Resource(() =>
        loadPagedList((cursor) => api.get("/v1/tournaments", { query: { status, cursor, limit: 20 }, signal })),
      ),
  );
  await Promise.all(lists.map((list) => list.load()));

  /** Moves `tournament` to the list of its status, unless it belongs on a later page. @param {Api.TournamentSummary} tournament */
  function updateLists(tournament) {
    for (const [index, { value: list }] of lists.entries()) {
      if (!list) continue;
      const isLoaded = !list.renderMoreButton() || tournament.created_at >= (list.items.at(-1)?.created_at ?? "");
      list.items = list.items
        .filter(({ id }) => id !== tournament.id)
        .concat(STATUSES[index] === tournament.status && isLoaded ? [tournament] : [])
        .sort((a, b) => b.created_at.localeCompare(a.created_at));
    }
  }
  followFeed("tournaments", {
    after: last,
    signal,
    onUpdate: ({ events, reset }) => {
      for (const { tournament } of events) updateLists(tournament);
      if (reset) Promise.allSettled(lists.map((list) => (list.value ?? list).refresh())).then(scheduleRender);
      scheduleRender();
    },
  });

  const render = () =>
    h(
      "div.page.narrow",
      h(
        "div.page-head",
        h("h1", t("nav.tournaments")),
        h("button.primary", { onclick: openNewTournamentDialog }, t("newTournament.title")),
      ),
      STATUSES.map((status, index) => {
        if (lists[index].value?.items.length === 0 && status !== "waiting") return null;
        return h(
          "section.box",
          h("h2", t(`tournaments.${status}`)),
          renderResource(lists[index], ({ items, renderMoreButton }) => [
            items.length ? h("ul.rows", items.map(renderRow)) : renderEmptyState(t("tournaments.empty")),
            renderMoreButton(),
          ]),
        );
      }),
    );
  return { title: t("nav.tournaments"), render };
}

/** @param {Api.TournamentSummary} tournament */
const renderRow = (tournament) =>
  h(
    "li",
    { key: tournament.id },
    h(
      "div.grow",
      h("a", { href: `/tournaments/${tournament.id}` }, h("strong", tournament.name)),
      h("p.muted", formatTournamentSettings(tournament)),
      h(
        "p.muted",
        joinDetails(
          t("tournament.entrantCount", { count: tournament.entrants }),
          tournament.status !== "finished" &&
            tournament.applicants &&
            t("tournament.applicantCount", { count: tournament.applicants }),
          describeProgress(tournament),
        ),
      ),
    ),
  );
