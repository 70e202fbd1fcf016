/** The part of a form that chooses the rules: a rule set by name, and house rules behind a disclosure. */

import { h } from "../core/dom.js";
import { preferences } from "../core/preferences.js";
import { Resource } from "../core/resource.js";
import { loadMessages, t } from "../i18n/messages.js";
import { getRuleset } from "../session/rulesets.js";
import { renderCheckbox, renderSelect } from "../shell/forms.js";
import { renderResource } from "../shell/lists.js";
import { isRuleEnabled, listHouseRules } from "./house-rules.js";
import { renderRulesetPicker } from "./ruleset-picker.js";

/** @import { HouseRuleName, HouseRules } from "./house-rules.js" */

/** The inclusive range of each numeric house rule, as in the spec. @type {Partial<Record<HouseRuleName, number[]>>} */
const BOUNDS = { winning_score: [1, 100], winning_tricks: [9, 16] };

/**
 * Returns the state and the render function of one form's field. Choosing a rule set clears the house rules.
 * @param {(id: string) => unknown} [onSelectRuleset]
 */
export function createRulesField(onSelectRuleset) {
  let ruleset = getRuleset(preferences.ruleset);
  /** Only those that differ from `ruleset`. @type {HouseRules} */
  let houseRules = {};
  const messages = new Resource(() => loadMessages("rules").then(() => true));

  /** Returns the request's `ruleset` and `house_rules`. */
  const readSettings = () => ({ ruleset: ruleset.id, house_rules: houseRules });

  /** @param {string} id */
  function selectRuleset(id) {
    [ruleset, houseRules] = [getRuleset(id), {}];
    onSelectRuleset?.(id);
  }

  /** @param {Event} event */
  function updateHouseRule({ target }) {
    const { name, value, checked } = /** @type {HTMLInputElement & { name: HouseRuleName }} */ (target);
    const exchange = checked ? ruleset.exchange : "none";
    const ruleValue = name in BOUNDS ? Number(value) || null : name === "exchange" ? exchange : checked;
    houseRules = { ...houseRules, [name]: ruleValue };
    if (ruleValue === ruleset[name]) delete houseRules[name];
  }

  /** @param {HouseRuleName} name */
  function renderControl(name) {
    const [label, value, bounds] = [t(`houseRule.${name}`), { ...ruleset, ...houseRules }[name], BOUNDS[name]];
    if (!bounds) return renderCheckbox(label, name, isRuleEnabled(value));
    const [min, max] = bounds;
    /** @type {import("../shell/forms.js").Options} */
    const options = Array.from({ length: max - min + 1 }, (_, index) => [`${min + index}`, `${min + index}`]);
    return renderSelect(label, name, [["", t("houseRules.none")], ...options], `${value ?? ""}`);
  }

  function renderDisclosure() {
    const count = listHouseRules(readSettings()).length;
    return h(
      "details.house-rules-field",
      { ontoggle: () => void (messages.value || messages.load()) },
      h("summary", count ? t("houseRules.changed", { count }) : t("houseRules.title")),
      renderResource(messages, () =>
        h(
          "div.stack",
          { key: ruleset.id, onchange: updateHouseRule },
          h("p.muted", t("houseRules.intro", { name: ruleset.name })),
          ruleset.allowed_house_rules.map(renderControl),
        ),
      ),
    );
  }

  return {
    /** The selected rule set. */
    get ruleset() {
      return ruleset;
    },
    readSettings,
    render: () =>
      h(
        "div.rules-field",
        renderRulesetPicker(ruleset.id, selectRuleset),
        h("p.muted.description", ruleset.description),
        renderDisclosure(),
      ),
  };
}
