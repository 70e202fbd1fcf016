import { h } from "../core/dom.js";
import { preferences } from "../core/preferences.js";
import { replaceQueryParameters } from "../core/router.js";
import { loadMessages, t } from "../i18n/messages.js";
import { renderHowToPlay } from "../rules/how-to-play.js";
import { renderRulesetPicker } from "../rules/ruleset-picker.js";
import { getRuleset } from "../session/rulesets.js";

/** Loads `/rules`. The URL keeps the selected rule set. @type {PageLoader} */
export async function loadRulesPage({ query }) {
  await loadMessages("rules");
  let ruleset = getRuleset(query.get("ruleset") ?? preferences.ruleset);
  /** @param {string} id */
  function selectRuleset(id) {
    ruleset = getRuleset(id);
    replaceQueryParameters({ ruleset: id });
  }
  const render = () =>
    h(
      "div.page.narrow",
      h("h1", t("rules.title")),
      renderRulesetPicker(ruleset.id, selectRuleset),
      h("section.box", h("p.muted", ruleset.description), renderHowToPlay({ ruleset: ruleset.id })),
      h(
        "section.box",
        h("h2", t("houseRules.title")),
        h("p", t("houseRules.overview")),
        h(
          "ul.bullets",
          ruleset.allowed_house_rules.map((name) => h("li", t(`houseRule.${name}`))),
        ),
      ),
    );
  return { title: t("rules.title"), render };
}
