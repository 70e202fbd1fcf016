import { t } from "../i18n/messages.js";
import { getRuleset, rulesets } from "../session/rulesets.js";
import { renderRadioGroup } from "../shell/forms.js";

/** Renders a form's `ruleset` field. @param {string} selectedId @param {(id: string) => unknown} [onSelect] */
export const renderRulesetPicker = (selectedId, onSelect) =>
  renderRadioGroup(
    t("rules.ruleset"),
    "ruleset",
    rulesets.map(({ id, name }) => [id, name]),
    getRuleset(selectedId).id,
    onSelect,
  );
