/** Explains each phase once, the first time that it is the player's turn in it. */

import { h } from "../core/dom.js";
import { preferences, seenTips, setPreference } from "../core/preferences.js";
import { t } from "../i18n/messages.js";
import { describeFollowingSuit } from "../rules/how-to-play.js";
import { renderIconButton } from "../shell/icons.js";
import { joinSentences } from "./event-text.js";

/**
 * Returns the render function of a table's tips. A tip stays for the turn in which it first shows.
 * @param {import("./live-table.js").LiveTable} live
 */
export function createTips(live) {
  /** The turn that the visible tip belongs to. @type {number | null} */
  let tipTurnId = null;
  function dismissTip() {
    tipTurnId = null;
  }

  return () => {
    const { turn, table } = live;
    if (!turn || !table.deal || table.you === null || preferences.tips !== "on") return null;
    const { deal, you, settings } = table;
    const topic = getTipTopic(turn, deal, settings.rules, you);
    if (!seenTips.has(topic) && !document.hidden) {
      seenTips.add(topic);
      tipTurnId = turn.id;
    }
    if (tipTurnId !== turn.id) return null;
    const text = t(`tip.${topic}`, { tricks: t("count.tricks", { count: deal.targets[you] }) });
    const followingRules = { ...settings.rules, must_trump: settings.rules.must_trump && deal.trump !== null };
    return h(
      "div.tip",
      { role: "note" },
      h(
        "p",
        joinSentences(text, topic === "play" && describeFollowingSuit(followingRules)),
        " ",
        h("button.link", { onclick: () => setPreference("tips", "off") }, t("tip.stop")),
      ),
      renderIconButton("close", t("tip.dismiss"), dismissTip),
    );
  };
}

/**
 * Returns the tip for a turn. A phase has one for each way in which the rules or the contract change it.
 * @param {Api.Turn} turn @param {Api.Deal} deal @param {Api.Table["settings"]["rules"]} rules @param {number} you
 */
function getTipTopic(turn, { contract, exchanges, tricks }, rules, you) {
  switch (turn.type) {
    case "trump":
      return rules.contracts ? "contract" : "trump";
    case "give":
      return rules.exchange === "pull" ? "pull" : "give";
    case "discard":
      return contract === "M" ? "discardMisere" : contract === "N" ? "discardNoTrump" : "discard";
    case "play": {
      if (contract === "M") return "misere";
      const wasPulledFrom = rules.exchange === "pull" && exchanges.some(({ receiver }) => receiver === you);
      return wasPulledFrom && !tricks.length ? "pulledFrom" : contract === "N" && tricks.length ? "noTrump" : "play";
    }
    case "vote":
      return "vote";
  }
}
