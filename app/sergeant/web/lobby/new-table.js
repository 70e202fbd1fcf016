/** The dialog that creates a table, and the clock options that quick matches and tournaments share with it. */

import { h } from "../core/dom.js";
import { formatTimeControl } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { createRulesField } from "../rules/rules-field.js";
import { openDialog } from "../shell/dialog.js";
import { readFormValues, renderCheckbox, renderField, renderSelect } from "../shell/forms.js";
import { createAndOpenTable, LEVELS } from "../table/create-table.js";

/** @typedef {import("../shell/forms.js").Options} Options */

/** The clocks at which the server rates matches, as seconds and increment. */
export const RATED_CLOCKS = ["600+5", "180+2", "60+1"];
export const CLOCKS = [...RATED_CLOCKS, "1800+15", "86400+86400"];

/** Parses an option's value, such as "600+5". @param {string} value */
export function parseClock(value) {
  const [initial_s, increment_s] = value.split("+").map(Number);
  return { initial_s, increment_s };
}

/** Returns `clocks` with their labels. @param {string[]} clocks @returns {Options} */
export const listClockOptions = (clocks) => clocks.map((value) => [value, formatTimeControl(parseClock(value))]);

/** Renders the optional field `deals`, with the rule set's default and maximum. @param {Api.Ruleset} ruleset */
export const renderDealLimitField = ({ default_max_deals, max_deals_limit }) =>
  renderField(
    t("newTable.dealLimit"),
    h("input", {
      name: "deals",
      type: "number",
      min: 1,
      max: max_deals_limit ?? 300,
      placeholder: default_max_deals ?? t("newTable.noLimit"),
    }),
  );

/** Opens the form that creates a table in `room`. @param {string} room */
export function openNewTableDialog(room) {
  const rulesField = createRulesField();
  const seatOptions = /** @type {Options} */ ([
    ["", t("newTable.anyone")],
    ...LEVELS.map((level) => [level, t(`player.ai-${level}`)]),
  ]);

  /** @param {Event} event */
  function createTable(event) {
    const values = readFormValues(event);
    return createAndOpenTable({
      room,
      ...rulesField.readSettings(),
      ai: /** @type {Api.Level[]} */ ([values.left, values.right].filter(Boolean)),
      clock: values.clock ? parseClock(values.clock) : null,
      max_deals: Number(values.deals) || null,
      private: "private" in values,
    });
  }

  openDialog(t("newTable.title"), () =>
    h(
      "form.stack",
      { onsubmit: createTable },
      rulesField.render(),
      h(
        "div.pair",
        renderSelect(t("newTable.secondSeat"), "left", seatOptions),
        renderSelect(t("newTable.thirdSeat"), "right", seatOptions),
      ),
      h(
        "div.pair",
        renderSelect(
          t("newTable.clock"),
          "clock",
          [...listClockOptions(CLOCKS), ["", t("newTable.noClock")]],
          CLOCKS[0],
        ),
        renderDealLimitField(rulesField.ruleset),
      ),
      renderCheckbox(t("newTable.private"), "private"),
      h("button.primary", t("newTable.create")),
    ),
  );
}
