/** The front page: unfinished matches, and one click to start a match against the AI. */

import { renderCard } from "../cards/card-views.js";
import { h } from "../core/dom.js";
import { preferences, setPreference } from "../core/preferences.js";
import { joinDetails } from "../i18n/format.js";
import { renderMessage, t } from "../i18n/messages.js";
import { loadUnfinishedMatches } from "../players/unfinished-matches.js";
import { openRulesDialog } from "../rules/how-to-play.js";
import { createRulesField } from "../rules/rules-field.js";
import { api } from "../session/connection.js";
import { currentPlayer } from "../session/player.js";
import { renderRadioGroup } from "../shell/forms.js";
import { renderIcon } from "../shell/icons.js";
import { createAndOpenTable, listLevelOptions } from "../table/create-table.js";

/** @type {[import("../shell/icons.js").IconName, string, MessageKey, MessageKey][]} */
const PLAY_MODES = [
  ["bolt", "/quick-match", "quickMatch.title", "home.quickMatchText"],
  ["link", "/rooms/main", "home.friends", "home.friendsText"],
  ["trophy", "/tournaments", "nav.tournaments", "home.tournamentsText"],
];

/** What the server suggests to a player with no results. @type {Suggestion} */
const NEWCOMER_SUGGESTION = { level: "easy", matches: 0 };
const SUGGESTION_TIMEOUT_MS = 1500;

/** @typedef {Api.Reply<"get", "/v1/me/suggested-level">} Suggestion */

/** Returns null on any failure, since play doesn't depend on it. */
const fetchSuggestion = async () =>
  currentPlayer
    ? api.get("/v1/me/suggested-level", { timeoutMs: SUGGESTION_TIMEOUT_MS }).catch(() => null)
    : NEWCOMER_SUGGESTION;

/** Loads `/`. @type {PageLoader} */
export async function loadHomePage({ signal }) {
  const [renderUnfinishedMatches, suggestion] = await Promise.all([loadUnfinishedMatches(signal), fetchSuggestion()]);
  const rulesField = createRulesField((id) => setPreference("ruleset", id));
  const render = () =>
    h(
      "div.page",
      renderUnfinishedMatches(),
      renderHero(rulesField, suggestion),
      h(
        "div.tiles",
        PLAY_MODES.map(([iconName, href, titleKey, textKey]) =>
          h("a.box.tile", { href }, renderIcon(iconName), h("h2", t(titleKey)), h("p", t(textKey))),
        ),
      ),
      h("p.muted.centred", renderMessage("home.api", { link: h("a", { href: "/docs" }, t("home.apiLink")) })),
    );
  return { title: t("home.title"), render };
}

/** @param {Suggestion} suggestion */
const describeSuggestion = ({ level, matches }) =>
  t(matches ? "home.suggestedLevel" : "home.newcomerLevel", { level: t(`level.${level}`) });

/** @param {ReturnType<typeof createRulesField>} rulesField @param {Suggestion | null} suggestion */
function renderHero(rulesField, suggestion) {
  const { ruleset, readSettings } = rulesField;
  const level = /** @type {Api.Level} */ (preferences.level || (suggestion ?? NEWCOMER_SUGGESTION).level);
  const startMatch = () => createAndOpenTable({ ...readSettings(), ai: [level, level], clock: null, private: true });
  const [lowTarget, middleTarget, highTarget] = ruleset.targets.toSorted((a, b) => a - b);
  return h(
    "section.hero",
    h(
      "div.hero-text",
      h("h1", t("home.headline"), " ", h("br"), t("home.headlineEnd")),
      h("p", t("home.intro")),
      h(
        "div.fan",
        { "aria-hidden": true },
        ["QD", `${lowTarget}C`, `${middleTarget}H`, `${highTarget}S`, "KH"].map((card) => renderCard(card)),
      ),
    ),
    h(
      "form.panel",
      { onsubmit: startMatch },
      h("h2", t("home.playAi")),
      rulesField.render(),
      renderRadioGroup(
        joinDetails(t("home.level"), suggestion && describeSuggestion(suggestion)),
        "level",
        listLevelOptions(),
        level,
        (value) => setPreference("level", value),
      ),
      h("button.primary.large", t("home.start")),
      h(
        "p.muted.centred",
        t("home.noSignUp"),
        " ",
        h("button.link", { type: "button", onclick: () => openRulesDialog(readSettings()) }, t("rules.title")),
      ),
    ),
  );
}
