import { formatTimeControl, joinDetails } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { listHouseRules } from "../rules/house-rules.js";
import { getRuleset } from "../session/rulesets.js";

/** Formats a table's settings as one line. @param {import("../rules/house-rules.js").RuleSettings & { clock: Api.Clock, max_deals?: number | null, duplicate?: boolean }} settings */
export const formatTableSettings = ({ ruleset, house_rules, clock, max_deals, duplicate }) =>
  joinDetails(
    getRuleset(ruleset).name,
    listHouseRules({ ruleset, house_rules }).length > 0 && t("houseRules.title"),
    formatTimeControl(clock),
    max_deals && t("count.deals", { count: max_deals }),
    duplicate && t("table.duplicate"),
  );
