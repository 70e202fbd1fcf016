import { h } from "../core/dom.js";
import { SEATS } from "../game/cards.js";
import { formatList, joinDetails } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { listHouseRules } from "../rules/house-rules.js";
import { currentPlayer } from "../session/player.js";
import { formatSeatName } from "../table/seat-names.js";
import { formatTableSettings } from "../table/settings-text.js";

const SEAT_CENTRES = [
  [20, 33],
  [7, 9],
  [33, 9],
];

/** Renders a row for each table, with a button to return to it, join it or watch it. @param {Api.Table[]} tables @param {(table: Api.Table) => Child} [renderJoinButton] */
export const renderTableList = (tables, renderJoinButton) =>
  h(
    "ul.rows",
    tables.map((table) => {
      const names = SEATS.filter((seat) => table.seats[seat].player).map((seat) => formatSeatName(table, seat));
      const details = joinDetails(
        formatTableSettings(table.settings),
        // A room's feed doesn't report the deals of a table that has only bots.
        table.deal &&
          table.seats.some(({ player }) => player?.kind === "human") &&
          t("deal.number", { number: table.deal.number }),
      );
      const href = `/tables/${table.id}`;
      // The table's page lists its house rules above its own button to join.
      const joinButton =
        table.status === "waiting" &&
        (listHouseRules(table.settings).length
          ? h("a.button.primary", { href }, t("houseRules.see"))
          : renderJoinButton?.(table));
      return h(
        "li",
        { key: table.id },
        renderSeatMap(table),
        h("div.grow", h("strong", formatList(names)), h("p.muted", details)),
        table.seats.some(({ player }) => player && player.id === currentPlayer?.id)
          ? h("a.button.primary", { href }, t(table.turn ? "table.yourTurn" : "table.return"))
          : joinButton || h("a.button", { href }, t("table.watch")),
      );
    }),
  );

/** An icon of the table, with its occupied seats filled. @param {Api.Table} table */
const renderSeatMap = ({ seats }) =>
  h(
    "svg.seat-map",
    {
      viewBox: "0 0 40 40",
      role: "img",
      "aria-label": t("table.seatsTaken", { count: seats.filter(({ player }) => player).length }),
    },
    h("circle.table-surface", { cx: 20, cy: 17, r: 13 }),
    SEAT_CENTRES.map(([cx, cy], seat) => h("circle", { cx, cy, r: 5.5, class: { taken: seats[seat].player } })),
  );
