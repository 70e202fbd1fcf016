import { renderContract } from "../cards/card-views.js";
import { CONTRACTS } from "../cards/cards.js";
import { h } from "../core/dom.js";
import { t } from "../i18n/messages.js";
import { formatSeatLabel } from "./seat-names.js";

/** Renders the contracts that each seat has named, or nothing if the rules have no `contracts`. @param {Api.Table} table */
export function renderContractGrid(table) {
  if (!table.deal || !table.settings.rules.contracts) return null;
  /** @param {boolean} isUsed */
  const renderCell = (isUsed) =>
    h(
      "td",
      h("span", { role: "img", "aria-label": t(isUsed ? "contracts.used" : "contracts.unused") }, isUsed ? "✓" : "·"),
    );
  /** @param {string[]} used @param {number} seat */
  const renderRow = (used, seat) =>
    h(
      "tr",
      h("th.truncated", { scope: "row" }, formatSeatLabel(table, seat)),
      CONTRACTS.map((contract) => renderCell(used.includes(contract))),
    );
  return h(
    "table.data-table.contract-grid",
    h(
      "thead",
      h(
        "tr",
        h("th", { scope: "col" }, t("contracts.title")),
        CONTRACTS.map((contract) => h("th", { scope: "col" }, renderContract(contract))),
      ),
    ),
    h("tbody", table.deal.used_contracts.map(renderRow)),
  );
}
