import { createIdempotentOptions } from "../api/client.js";
import { h } from "../core/dom.js";
import { navigateTo } from "../core/router.js";
import { t } from "../i18n/messages.js";
import { listClockOptions, parseClock, RATED_CLOCKS } from "../lobby/new-table.js";
import { createRulesField } from "../rules/rules-field.js";
import { api } from "../session/connection.js";
import { ensurePlayer } from "../session/player.js";
import { openDialog } from "../shell/dialog.js";
import { readFormValues, renderCheckbox, renderField, renderRadioGroup, renderSelect } from "../shell/forms.js";

/** Time for a person to read their result before the next table opens. */
const BREAK_S = 20;

/** @param {Event} event @param {ReturnType<typeof createRulesField>} rulesField */
async function createTournament(event, rulesField) {
  const values = readFormValues(event);
  await ensurePlayer();
  const { id } = await api.post("/v1/tournaments", {
    ...createIdempotentOptions(),
    body: {
      name: values.name,
      ...rulesField.readSettings(),
      rounds: Number(values.rounds),
      deals_per_round: Number(values.deals),
      clock: parseClock(values.clock),
      players: /** @type {Api.Tournament["players"]} */ (values.players),
      duplicate: "duplicate" in values,
      entry: "approval" in values ? "approval" : "open",
      late_entry: "late" in values,
      ...(values.players !== "bots" && { break_s: BREAK_S }),
      ...(values.start && { starts_at: new Date(values.start).toISOString() }),
    },
  });
  await navigateTo(`/tournaments/${id}`);
}

/** With open entry, a second guest at another table would show a rival's cards. The organiser may still choose it. @param {Event} event */
function requireApprovalForDuplicate({ target, currentTarget }) {
  const { duplicate, approval } = /** @type {HTMLFormElement} */ (currentTarget);
  if (target === duplicate && duplicate.checked) approval.checked = true;
}

/** @param {string} label @param {string} name @param {number | null} [max] */
const renderCountField = (label, name, max) =>
  renderField(label, h("input", { name, type: "number", min: 1, max, value: 3, required: true }));

/** Opens the form that creates a tournament. */
export function openNewTournamentDialog() {
  const rulesField = createRulesField();
  openDialog(t("newTournament.title"), () =>
    h(
      "form.stack",
      {
        onsubmit: (/** @type {Event} */ event) => createTournament(event, rulesField),
        onchange: requireApprovalForDuplicate,
      },
      renderField(
        t("newTournament.name"),
        h("input", { name: "name", required: true, autocomplete: "off", autofocus: true }),
      ),
      rulesField.render(),
      h(
        "div.pair",
        renderCountField(t("newTournament.rounds"), "rounds"),
        renderCountField(t("newTournament.deals"), "deals", rulesField.ruleset.max_deals_limit),
      ),
      renderSelect(t("newTable.clock"), "clock", listClockOptions(RATED_CLOCKS)),
      renderRadioGroup(
        t("newTournament.openTo"),
        "players",
        Object.entries({ all: t("players.all"), humans: t("players.humans"), bots: t("players.bots") }),
        "all",
      ),
      renderField(t("newTournament.startTime"), h("input", { name: "start", type: "datetime-local" })),
      renderCheckbox(t("newTournament.duplicate"), "duplicate"),
      renderCheckbox(t("newTournament.approval"), "approval"),
      renderCheckbox(t("newTournament.lateEntry"), "late", true),
      h("button.primary", t("newTournament.create")),
    ),
  );
}
