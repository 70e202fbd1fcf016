/** The AI's advice on the player's turn, where the server allows it. It is shown until that turn ends. */

import { h } from "../core/dom.js";
import { formatDecimal } from "../i18n/format.js";
import { loadMessages, renderMessage, t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { renderIcon } from "../shell/icons.js";
import { renderAction, renderReason } from "./advice.js";

/** Returns the hint's button, its text and its labels for the hand. @param {import("./live-table.js").LiveTable} live */
export function createHintControls(live) {
  /** @type {Api.Hint | null} */
  let hint = null;
  const listChoices = () => (hint && hint.turn === live.turn?.id ? hint.choices : []);

  async function requestHint() {
    [hint] = await Promise.all([api.get(`/v1/tables/${live.id}/hint`), loadMessages("coaching")]);
    const action = listChoices()[0]?.action;
    if (action) live.selectedCards = "card" in action ? [action.card] : "cards" in action ? action.cards : [];
  }

  return {
    renderButton() {
      const { you, seats, origin, deal } = live.table;
      const isAgainstAi = you !== null && seats.every(({ player }, seat) => seat === you || player?.kind === "ai");
      return (
        deal &&
        isAgainstAi &&
        !origin.rated &&
        h(
          "button.tool",
          { disabled: !live.turn, onclick: requestHint },
          renderIcon("hint"),
          h("span", t("hint.button")),
        )
      );
    },
    renderText() {
      const [best] = listChoices();
      if (!best) return null;
      const action = renderAction(best.action);
      const text =
        best.expected_tricks === null
          ? renderMessage("hint.text", { action })
          : renderMessage("hint.textWithEstimate", { action, tricks: formatDecimal(best.expected_tricks) });
      return h("div.tip", h("p", text, " ", renderReason(live.table, best.reason)));
    },
    /** The expected tricks after playing each card. */
    getCardLabels: () =>
      new Map(
        listChoices().flatMap(({ action, expected_tricks }) =>
          "card" in action ? [[action.card, expected_tricks === null ? "" : formatDecimal(expected_tricks)]] : [],
        ),
      ),
  };
}
