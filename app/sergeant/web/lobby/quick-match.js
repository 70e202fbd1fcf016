/** The form that starts a quick-match search. The search goes on after this page is left. */

import { Problem } from "../api/problem.js";
import { renderCardBacks } from "../cards/card-views.js";
import { h } from "../core/dom.js";
import { preferences } from "../core/preferences.js";
import { renderPeriodically } from "../core/renderer.js";
import { replaceQueryParameters } from "../core/router.js";
import { formatClockTime, formatDuration } from "../i18n/format.js";
import { loadMessages, t } from "../i18n/messages.js";
import { renderRulesetPicker } from "../rules/ruleset-picker.js";
import { isSearching, ticket } from "../session/activity.js";
import { api } from "../session/connection.js";
import { ensurePlayer } from "../session/player.js";
import { getRuleset } from "../session/rulesets.js";
import { cancelSearch } from "../shell/activity-bar.js";
import { readFormValues, renderCheckbox, renderRadioGroup, renderSelect } from "../shell/forms.js";
import { formatTableSettings } from "../table/settings-text.js";
import { listClockOptions, parseClock, RATED_CLOCKS } from "./new-table.js";

const AI_DELAYS_S = [5, 30, 120];
/** A 429 with a shorter `Retry-After` is from an ordinary rate limit, not the cooldown after no-shows. */
const MIN_COOLDOWN_MS = 10_000;
/** The server's `max_deals` for a rule set with no `default_max_deals`. */
const DEFAULT_DEAL_COUNT = 9;

/** @param {HTMLElement} element */
const focusElement = (element) => element.focus();

/** Loads `/quick-match`. The URL keeps the selected rule set. @type {PageLoader} */
export async function loadQuickMatchPage({ query, signal }) {
  await Promise.all([ticket.refresh(), loadMessages("community")]);
  let cooldownEndsAt = 0;
  const getCooldownMs = () => cooldownEndsAt - Date.now();
  let startedAt = performance.now();
  let ruleset = getRuleset(query.get("ruleset") ?? preferences.ruleset);
  renderPeriodically(signal);

  /** @param {string} id */
  function selectRuleset(id) {
    ruleset = getRuleset(id);
    replaceQueryParameters({ ruleset: id });
  }

  /** @param {Event} event */
  async function startSearch(event) {
    const values = readFormValues(event);
    await ensurePlayer();
    const body = {
      ruleset: ruleset.id,
      clock: parseClock(values.clock),
      with_bots: "bots" in values,
      ai_after_s: Number(values.aiDelay) || null,
    };
    startedAt = performance.now();
    try {
      ticket.setValue(await api.post("/v1/matchmaking", { body }));
    } catch (error) {
      if (!(error instanceof Problem && error.status === 429 && error.retryAfterMs >= MIN_COOLDOWN_MS)) throw error;
      cooldownEndsAt = Date.now() + error.retryAfterMs;
    }
  }

  const aiDelayOptions = /** @type {import("../shell/forms.js").Options} */ ([
    ...AI_DELAYS_S.map((seconds) => [`${seconds}`, t("quickMatch.after", { delay: formatDuration(seconds) })]),
    ["", t("quickMatch.never")],
  ]);
  const renderForm = () =>
    h(
      "form.box.sticky-submit",
      { onsubmit: startSearch },
      renderRulesetPicker(ruleset.id, selectRuleset),
      h(
        "p.muted.description",
        ruleset.description,
        " ",
        t("quickMatch.dealCount", {
          deals: t("count.deals", { count: ruleset.default_max_deals ?? DEFAULT_DEAL_COUNT }),
        }),
      ),
      renderRadioGroup(t("newTable.clock"), "clock", listClockOptions(RATED_CLOCKS), RATED_CLOCKS[0]),
      renderSelect(t("quickMatch.fillWithAi"), "aiDelay", aiDelayOptions, "30"),
      renderCheckbox(t("quickMatch.withBots"), "bots"),
      getCooldownMs() > 0 &&
        h(
          "p.down",
          { role: "timer", tabindex: -1, mounted: focusElement },
          t("quickMatch.cooldown", { time: formatClockTime(getCooldownMs()) }),
        ),
      h("button.primary.large", { disabled: getCooldownMs() > 0 }, t("quickMatch.start")),
      h("p.muted", t("quickMatch.firstMove")),
    );
  /** @param {Api.Ticket} waitingTicket */
  const renderSearch = (waitingTicket) =>
    h(
      "section.box.searching.centred",
      renderCardBacks(3),
      h("h2", { "aria-live": "polite" }, t("quickMatch.searching")),
      h(
        "p.muted",
        `${formatTableSettings(waitingTicket)} · `,
        h("span", { role: "timer" }, formatClockTime(performance.now() - startedAt)),
      ),
      waitingTicket.ai_after_s !== null &&
        h("p.muted", t("quickMatch.aiDelay", { delay: formatDuration(waitingTicket.ai_after_s) })),
      h("button", { onclick: cancelSearch, mounted: focusElement }, t("quickMatch.stop")),
    );
  const render = () =>
    h(
      "div.page.narrow",
      h("div", h("h1", t("quickMatch.title")), h("p.muted", t("quickMatch.intro"))),
      ticket.value && isSearching() ? renderSearch(ticket.value) : renderForm(),
    );
  return { title: t("quickMatch.title"), render };
}
