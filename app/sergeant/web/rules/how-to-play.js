/** "How to play", generated from the rules' data. */

import { h } from "../core/dom.js";
import { getHandSize } from "../game/reducer.js";
import { loadMessages, t } from "../i18n/messages.js";
import { getRuleset } from "../session/rulesets.js";
import { openDialog } from "../shell/dialog.js";
import { renderHouseRules } from "./house-rules.js";

/** @typedef {import("./house-rules.js").RuleSettings & Partial<Pick<Api.Table["settings"], "rules" | "max_deals" | "duplicate">>} Settings */

/** Opens "How to play" in a dialog. Throws as `loadMessages` does. @param {Settings} settings @param {() => boolean} [isRelevant] */
export async function openRulesDialog(settings, isRelevant) {
  await loadMessages("rules");
  const title = t("rules.dialogTitle", { name: getRuleset(settings.ruleset).name });
  openDialog(title, () => [renderHouseRules(settings), renderHowToPlay(settings)], isRelevant);
}

/** Renders the rules by topic. It needs the section `rules`. @param {Settings} settings */
export function renderHowToPlay(settings) {
  const rules = { ...getRuleset(settings.ruleset), ...settings.house_rules, ...settings.rules };
  const [dealer, left, third] = rules.targets;
  const count = getHandSize(rules.targets);
  const hasTalon = rules.pack_size > 3 * count;
  /** @param {MessageKey} titleKey @param {(string | number | false | null)[]} sentences */
  const renderTopic = (titleKey, ...sentences) =>
    h("div", h("dt", t(titleKey)), h("dd", sentences.filter(Boolean).join(" ")));
  return h(
    "dl.rules",
    renderTopic(
      "rules.aimTitle",
      t("rules.hands", { count }),
      rules.pack_size === 30 && t("rules.shortPack"),
      t("rules.targets", { dealer, left, third }),
      t("rules.scoring"),
      t("rules.rotation"),
    ),
    renderTopic(
      "rules.declarerTitle",
      t(`rules.declarer.${rules.declarer}`),
      rules.first_packet && t("rules.firstPacket", { count: rules.first_packet }),
      rules.contracts ? t("rules.contracts") : rules.no_trump && t("rules.noTrump"),
    ),
    rules.contracts && renderTopic("rules.misereTitle", t("rules.misere", { declarer: dealer, dealer: left })),
    hasTalon &&
      renderTopic(
        "rules.talonTitle",
        t("rules.talon"),
        t(rules.talon_before_discard ? "rules.talonFirst" : "rules.discardFirst"),
        rules.talon_face_up && t("rules.talonFaceUp"),
      ),
    renderTopic(
      "rules.tricksTitle",
      t(rules.declarer_leads ? "rules.declarerLeads" : "rules.leftLeads"),
      describeFollowingSuit(rules),
      t("rules.trickWinner"),
    ),
    rules.exchange === "give" &&
      renderTopic("rules.exchangeTitle", t("rules.exchange"), rules.shows_talon && t("rules.showsTalon")),
    rules.exchange === "pull" && renderTopic("rules.pullsTitle", t("rules.pulls")),
    rules.claims && renderTopic("rules.claimTitle", t("rules.claim"), rules.contracts && t("rules.noClaimInMisere")),
    renderTopic(
      "rules.winningTitle",
      ...(settings.duplicate ? [t("rules.duplicate")] : describeWinning(rules, settings.max_deals)),
      t("rules.forfeit"),
    ),
    renderTopic("rules.controlsTitle", t("rules.controls")),
  );
}

/** Says which cards may be played to a trick. @param {Pick<Api.Ruleset, "must_trump" | "must_beat">} rules */
export const describeFollowingSuit = ({ must_trump, must_beat }) =>
  t(must_trump ? "rules.mustTrump" : "rules.anyCard") + (must_beat ? ` ${t("rules.mustBeat")}` : "");

/** @param {Api.Ruleset} rules @param {number | null} [maxDeals] */
function describeWinning({ winning_tricks, wins_at_once, winning_score, default_max_deals }, maxDeals) {
  const count = maxDeals ?? default_max_deals;
  return [
    winning_tricks && t(wins_at_once ? "rules.winsAtOnce" : "rules.winningTricks", { count: winning_tricks }),
    winning_score && t("rules.winningScore", { count: winning_score }),
    count ? t("rules.dealCount", { deals: t("count.deals", { count }) }) : t("rules.dealLimit"),
  ];
}
