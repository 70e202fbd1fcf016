/** Pending challenges: their rows in the activity bar, and the dialogs that answer and cancel them. */

import { h } from "../core/dom.js";
import { explainProblems } from "../i18n/errors.js";
import { formatDateTime, formatList, joinDetails } from "../i18n/format.js";
import { findMessage, loadMessages, t } from "../i18n/messages.js";
import { renderHouseRules } from "../rules/house-rules.js";
import { api } from "../session/connection.js";
import { currentPlayer } from "../session/player.js";
import { challenges, listUnansweredChallenges } from "../shell/banners.js";
import { openDialog } from "../shell/dialog.js";
import { openFormDialog } from "../shell/form-dialog.js";
import { renderField, renderSelect } from "../shell/forms.js";
import { renderPlayerLink } from "../shell/lists.js";
import { navigateToTable } from "../shell/notice-handlers.js";
import { formatTableSettings } from "../table/settings-text.js";
import { openBlockDialog } from "./reports.js";

const DECLINE_CODES = /** @type {const} */ (["generic", "later", "too_fast", "too_slow", "ruleset", "no_bots"]);
const MAX_REASON_LENGTH = 200;

/** Renders one row for the challenges to answer, and one for those that await other players. */
export function renderChallengeRows() {
  const [unanswered, waiting] = [listUnansweredChallenges(), listWaitingChallenges()];
  return [
    unanswered.length > 0 &&
      h(
        "p",
        { key: "unanswered" },
        h(
          "strong.banner-text",
          unanswered.length === 1
            ? t("challenge.received", { name: unanswered[0].challenger.name })
            : t("challenge.receivedCount", { total: unanswered.length }),
        ),
        h("button.primary", { onclick: () => openChallengesDialog(listUnansweredChallenges) }, t("challenge.answer")),
      ),
    waiting.length > 0 &&
      h(
        "p",
        { key: "waiting" },
        h(
          "span.banner-text",
          waiting.length === 1 ? describeWait(waiting[0]) : t("challenge.waitingCount", { total: waiting.length }),
        ),
        waiting.length === 1 && isOwnChallenge(waiting[0])
          ? renderCancelButton(waiting[0])
          : h("button", { onclick: () => openChallengesDialog(listWaitingChallenges) }, t("activity.open")),
      ),
  ];
}

function listWaitingChallenges() {
  const unanswered = listUnansweredChallenges();
  return challenges.value?.filter((challenge) => !unanswered.includes(challenge)) ?? [];
}

/** Says how a challenge ended without a match, or returns false if the current player ended it. @param {Api.Challenge} challenge */
export function describeChallengeOutcome(challenge) {
  const { status, challenger, decline } = challenge;
  const values = { name: challenger.name, names: formatPendingNames(challenge) };
  if (decline) {
    const reason = findMessage(`declineReason.${decline.reason}`) ?? decline.reason;
    return decline.player.id !== currentPlayer?.id && t("challenge.declined", { name: decline.player.name, reason });
  }
  if (status === "cancelled") return !isOwnChallenge(challenge) && t("challenge.cancelled", values);
  if (status === "expired") return t(isOwnChallenge(challenge) ? "challenge.unanswered" : "challenge.expired", values);
  return t("challenge.lapsed");
}

/** @param {Api.Challenge} challenge */
const isOwnChallenge = ({ challenger }) => challenger.id === currentPlayer?.id;

/** @param {Api.Challenge} challenge */
const formatPendingNames = ({ opponents, accepted }) =>
  formatList(opponents.filter(({ id }) => !accepted.includes(id)).map(({ name }) => name));

/** @param {Api.Challenge} challenge */
const describeWait = (challenge) => t("challenge.waiting", { names: formatPendingNames(challenge) });

/** @param {() => Api.Challenge[]} listChallenges */
async function openChallengesDialog(listChallenges) {
  // Any challenge that arrives while the dialog is open may have house rules.
  await loadMessages("rules");
  openDialog(
    t("challenge.listTitle"),
    // Oldest first, so that a new one doesn't move the buttons of the others.
    () =>
      listChallenges()
        .toSorted((a, b) => a.created_at.localeCompare(b.created_at))
        .map(renderChallenge),
    () => listChallenges().length > 0,
  );
}

/** @param {Api.Challenge} challenge */
function renderChallenge(challenge) {
  const { id, challenger, opponents, ai, settings, expires_at } = challenge;
  const isUnanswered = listUnansweredChallenges().includes(challenge);
  const names = [challenger, ...opponents].map(({ name }) => name);
  return h(
    "section.box",
    { key: id },
    h("h3", isUnanswered ? renderPlayerLink(challenger) : describeWait(challenge)),
    h(
      "div",
      h("p", joinDetails(formatTableSettings(settings), t("challenge.unrated"))),
      h("p.muted", t("challenge.players", { names: formatList([...names, ...ai.map(formatAiName)]) })),
      h("p.muted", t("challenge.expiresAt", { time: formatDateTime(expires_at, { timeStyle: "short" }) })),
    ),
    renderHouseRules(settings),
    h(
      "div.buttons",
      isOwnChallenge(challenge) && renderCancelButton(challenge),
      isUnanswered && h("button.link", { onclick: () => openBlockDialog(challenger) }, t("block.button")),
      !isOwnChallenge(challenge) &&
        h("button", { onclick: () => openDeclineDialog(challenge) }, t("challenge.decline")),
      isUnanswered && h("button.primary", { onclick: () => acceptChallenge(id) }, t("challenge.accept")),
    ),
  );
}

/** Returns the name of the AI of this `level`. @param {Api.Level} level */
export const formatAiName = (level) => t(`player.ai-${level}`);

/** @param {Api.Challenge} challenge */
const renderCancelButton = ({ id }) =>
  h("button", { onclick: () => updateChallenge(api.delete(`/v1/challenges/${id}`)) }, t("challenge.cancel"));

/** Awaits a change, and then the new list, even after a failure: the challenge may have ended. @param {Promise<Api.Challenge>} request */
const updateChallenge = (request) =>
  request
    .catch(explainProblems({ conflict: "challenge.closed", not_found: "challenge.closed" }))
    .finally(() => challenges.refresh());

/** @param {string} id */
async function acceptChallenge(id) {
  const { table } = await updateChallenge(api.post(`/v1/challenges/${id}/accept`));
  if (table) await navigateToTable(table);
}

/** @param {Api.Challenge} challenge */
function openDeclineDialog({ id, challenger }) {
  const codes = DECLINE_CODES.filter((code) => code !== "no_bots" || challenger.kind === "bot");
  openFormDialog({
    title: t("challenge.declineTitle"),
    renderFields: () => [
      renderSelect(
        t("report.reason"),
        "code",
        codes.map((code) => [code, t(`declineReason.${code}`)]),
      ),
      renderField(
        t("challenge.ownWords"),
        h("input", { name: "text", maxlength: MAX_REASON_LENGTH, autocomplete: "off" }),
      ),
    ],
    submitLabel: t("challenge.decline"),
    onSubmit: ({ code, text }) =>
      updateChallenge(api.post(`/v1/challenges/${id}/decline`, { body: { reason: text.trim() || code } })),
    isRelevant: () => challenges.value?.some((challenge) => challenge.id === id) ?? false,
  });
}
