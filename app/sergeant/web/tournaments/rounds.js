/** The tables of a tournament's rounds. */

import { h } from "../core/dom.js";
import { Resource } from "../core/resource.js";
import { formatPlayerName, formatSigned } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { loadPagedList, renderResource } from "../shell/lists.js";

/** Returns the panel that lists one round's tables. Call `refresh` after each change to the tournament. @param {() => Api.Tournament} getTournament @param {AbortSignal} signal */
export function createRoundsPanel(getTournament, signal) {
  /** Null follows the latest round. @type {number | null} */
  let selectedRound = null;
  const getShownRound = () => selectedRound ?? getTournament().round;
  const tables = new Resource(async () => {
    const [{ id }, round] = [getTournament(), getShownRound()];
    if (!round) return null;
    return loadPagedList((cursor) => api.get(`/v1/tournaments/${id}/tables`, { query: { round, cursor }, signal }));
  });

  /** @param {number} round */
  function selectRound(round) {
    selectedRound = round === getTournament().round ? null : round;
    tables.load();
  }

  function render() {
    const { round: latestRound, duplicate, status, next_round_at } = getTournament();
    if (!latestRound) return null;
    const isEmbargoed = duplicate && status === "playing" && !next_round_at && selectedRound === null;
    return h(
      "section.box",
      h("h2", t("rounds.title")),
      h(
        "div.chips",
        Array.from({ length: latestRound }, (_, index) => index + 1).map((round) =>
          h(
            "button",
            { "aria-pressed": round === getShownRound(), onclick: () => selectRound(round) },
            t("rounds.round", { round }),
          ),
        ),
      ),
      renderResource(tables, ({ items, renderMoreButton }) => [
        h(
          "ul.rows",
          items.map((table) => renderRow(table, isEmbargoed)),
        ),
        renderMoreButton(),
      ]),
    );
  }
  return { render, refresh: () => tables.refresh() };
}

/** @param {Api.RoundTable} table @param {boolean} isEmbargoed A duplicate round in progress can't be watched. */
const renderRow = ({ id, finished, players, scores, points }, isEmbargoed) =>
  h(
    "li",
    { key: id },
    h(
      "ul.names.grow",
      players.map((player, seat) =>
        h(
          "li",
          h("bdi", formatPlayerName(player)),
          scores && h("b", `\u00a0${formatSigned(scores[seat])}`),
          points && h("small", "\u00a0", t("rounds.points", { count: points[seat] })),
        ),
      ),
    ),
    isEmbargoed
      ? h("span.muted", t(finished ? "rounds.finished" : "rounds.playing"))
      : h("a.button", { href: `/tables/${id}` }, t(finished ? "column.result" : "table.watch")),
  );
