/** The button and the dialog that send a challenge. */

import { createIdempotentOptions } from "../api/client.js";
import { h } from "../core/dom.js";
import { Resource } from "../core/resource.js";
import { explainProblems } from "../i18n/errors.js";
import { t } from "../i18n/messages.js";
import { CLOCKS, listClockOptions, parseClock, renderDealLimitField } from "../lobby/new-table.js";
import { createRulesField } from "../rules/rules-field.js";
import { api } from "../session/connection.js";
import { currentPlayer, ensurePlayer } from "../session/player.js";
import { challenges } from "../shell/banners.js";
import { openFormDialog } from "../shell/form-dialog.js";
import { renderCheckbox, renderSelect } from "../shell/forms.js";
import { LEVELS } from "../table/create-table.js";
import { formatAiName } from "./challenges.js";

const AI_VALUE_PREFIX = "ai:";

/** Renders a button that challenges `opponent`, unless that is the AI or the current player. @param {Api.Player} opponent */
export const renderChallengeButton = (opponent) =>
  opponent.kind !== "ai" &&
  opponent.id !== currentPlayer?.id &&
  h(
    "button.primary",
    { "aria-label": t("challenge.title", { name: opponent.name }), onclick: () => openChallengeDialog(opponent) },
    t("challenge.button"),
  );

/** @param {Api.Player} opponent */
function openChallengeDialog(opponent) {
  const rulesField = createRulesField();
  const onlinePlayers = new Resource(async () => (await api.get("/v1/players", { query: { online: true } })).items);
  onlinePlayers.load();

  /** @returns {import("../shell/forms.js").Options} */
  const listThirdSeatOptions = () => [
    ...LEVELS.map((level) => /** @type {[string, string]} */ ([AI_VALUE_PREFIX + level, formatAiName(level)])),
    ...(onlinePlayers.value ?? [])
      .filter(({ id }) => id !== opponent.id && id !== currentPlayer?.id)
      .map(
        ({ id, name, kind }) =>
          /** @type {[string, string]} */ ([id, kind === "bot" ? `${name} (${t("player.bot")})` : name]),
      ),
  ];

  /** @param {Record<string, string>} values */
  async function sendChallenge(values) {
    const level = LEVELS.find((level) => values.third === AI_VALUE_PREFIX + level);
    const body = {
      ...rulesField.readSettings(),
      ...(level ? { opponents: [opponent.id], ai: [level] } : { opponents: [opponent.id, values.third] }),
      clock: parseClock(values.clock),
      max_deals: Number(values.deals) || undefined,
      private: "private" in values,
    };
    await ensurePlayer();
    await api
      .post("/v1/challenges", { body, ...createIdempotentOptions() })
      .catch(explainProblems({ forbidden: "challenge.blocked", conflict: "challenge.tooMany" }));
    await challenges.refresh();
  }

  openFormDialog({
    title: t("challenge.title", { name: opponent.name }),
    renderFields: () => [
      h("p.muted", t("challenge.intro")),
      rulesField.render(),
      renderSelect(t("newTable.thirdSeat"), "third", listThirdSeatOptions(), `${AI_VALUE_PREFIX}medium`),
      h(
        "div.pair",
        renderSelect(t("newTable.clock"), "clock", listClockOptions(CLOCKS), CLOCKS[0]),
        renderDealLimitField(rulesField.ruleset),
      ),
      renderCheckbox(t("newTable.private"), "private"),
    ],
    submitLabel: t("challenge.send"),
    onSubmit: sendChallenge,
  });
}
