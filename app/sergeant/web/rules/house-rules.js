/** How the rules of a table, challenge or tournament differ from its rule set's. */

import { h } from "../core/dom.js";
import { loadMessages, t } from "../i18n/messages.js";
import { getRuleset } from "../session/rulesets.js";

/**
 * @typedef {Api.Table["settings"]["house_rules"]} HouseRules
 * @typedef {keyof HouseRules} HouseRuleName
 * @typedef {{ ruleset: string, house_rules?: HouseRules }} RuleSettings
 */

/** Returns the names of the rules that differ from the rule set's. @param {RuleSettings} settings */
export const listHouseRules = ({ house_rules }) => /** @type {HouseRuleName[]} */ (Object.keys(house_rules ?? {}));

/** Loads the messages that `renderHouseRules` needs, if any. Throws as `loadMessages` does. @param {RuleSettings} settings */
export async function loadHouseRuleMessages(settings) {
  if (listHouseRules(settings).length) await loadMessages("rules");
}

/** Renders each house rule with its value and the rule set's, or nothing if there are none. @param {RuleSettings} settings */
export function renderHouseRules(settings) {
  const [names, ruleset] = [listHouseRules(settings), getRuleset(settings.ruleset)];
  if (!names.length) return null;
  /** @param {HouseRuleName} name */
  const renderItem = (name) =>
    h(
      "li",
      `${t(`houseRule.${name}`)}: `,
      h("b", formatRuleValue(settings.house_rules?.[name])),
      " ",
      h("span.muted", t("houseRules.presetValue", { value: formatRuleValue(ruleset[name]) })),
    );
  return h(
    "div.house-rules",
    h("p", h("strong", t("houseRules.differences", { name: ruleset.name }))),
    h("ul", names.map(renderItem)),
  );
}

/** @param {HouseRules[HouseRuleName]} value */
function formatRuleValue(value) {
  if (typeof value === "number") return value;
  if (value === null) return t("houseRules.none");
  return t(isRuleEnabled(value) ? "houseRules.yes" : "houseRules.no");
}

/** Whether a boolean rule is true, or `exchange` is anything but "none". @param {HouseRules[HouseRuleName]} value */
export const isRuleEnabled = (value) => Boolean(value) && value !== "none";
