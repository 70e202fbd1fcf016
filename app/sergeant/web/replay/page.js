/** A finished match, step by step, with every hand open. */

import { createIdempotentOptions } from "../api/client.js";
import { renderCardRow } from "../cards/card-views.js";
import { h } from "../core/dom.js";
import { navigateTo } from "../core/router.js";
import { listDealtDeals } from "../game/replay.js";
import { LocalizedError } from "../i18n/errors.js";
import { joinDetails } from "../i18n/format.js";
import { loadMessages, t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { ensurePlayer } from "../session/player.js";
import { isDialogOpen } from "../shell/dialog.js";
import { renderIconButton } from "../shell/icons.js";
import { renderContractGrid } from "../table/contract-grid.js";
import { buildTablePath } from "../table/create-table.js";
import { describeEntry, describeResult, joinSentences } from "../table/event-text.js";
import { renderHistory } from "../table/history-view.js";
import { fetchTable } from "../table/live-table.js";
import { renderCardGroup, renderEntryCards, renderPrePlayNotes } from "../table/pre-play-notes.js";
import { formatTableSettings } from "../table/settings-text.js";
import { renderTableLayout, renderTrick } from "../table/table-layout.js";
import { TournamentInfo } from "../table/tournament-info.js";
import { createAnalysisPanel } from "./analysis.js";
import { ReplayPosition } from "./replay-position.js";
import { renderShuffleCheck } from "./shuffle-check.js";

/** Loads `/tables/:id/replay`. With `?analyse`, it also asks for the analysis. @type {PageLoader} */
export async function loadReplayPage({ id, query, signal }) {
  const invite = query.get("invite") ?? undefined;
  const [finishedTable] = await Promise.all([fetchTable(id, invite, signal), loadMessages("coaching")]);
  const record = await api.get(`/v1/tables/${id}/record`, { query: { invite }, signal });
  const deals = listDealtDeals(record);
  if (!deals.length) throw new LocalizedError("result.dissolved", 404);
  const tournament = new TournamentInfo(() => finishedTable, signal);
  const position = new ReplayPosition(finishedTable, record, { invite, signal });
  await position.goToStep(Number(query.get("deal")), Number(query.get("step")));
  const shuffleCheck = renderShuffleCheck(record);

  /** @param {number} actionIndex */
  async function goToAction(actionIndex) {
    await position.goToAction(actionIndex);
    document.querySelector(".replay")?.scrollIntoView({ block: "nearest" });
  }
  const analysis = createAnalysisPanel(finishedTable, record, {
    goToAction,
    isRequested: query.has("analyse"),
    invite,
    signal,
  });

  /** Opens a new table just before that action, in the seat that took it. @param {number} action */
  async function retryAction(action) {
    await ensurePlayer();
    const request = { query: { invite }, body: { action }, ...createIdempotentOptions() };
    const table = await api.post(`/v1/tables/${id}/retries`, request);
    await navigateTo(buildTablePath(table.id, table.invite));
  }
  /** It keeps its space at every step, so that the other controls don't move. @param {number | null} actionIndex */
  const renderRetryButton = (actionIndex) =>
    h(
      "button.retry",
      {
        class: { primary: analysis.isMistake(actionIndex) },
        disabled: actionIndex === null,
        onclick: () => actionIndex !== null && retryAction(actionIndex),
      },
      t("replay.retry"),
    );

  addEventListener(
    "keydown",
    ({ key, target, altKey, metaKey }) => {
      if (altKey || metaKey || isDialogOpen() || /** @type {Element} */ (target).matches("input, select")) return;
      if (key === "ArrowLeft") position.stepBackward();
      if (key === "ArrowRight") position.stepForward();
    },
    { signal },
  );

  function render() {
    const { frame } = position;
    const table = tournament.annotateTable(frame.table);
    const isMistake = analysis.isMistake(frame.actionIndex);
    // A mistake's caption leaves room for the comment: only the action, with any cards as pictures.
    const caption = isMistake
      ? (renderEntryCards(table, frame.newEntries[0]) ?? describeAction(table, frame.newEntries))
      : joinSentences(...frame.newEntries.map((entry) => describeEntry(table, entry)));
    return h(
      "div.page.wide",
      h("div.replay-head", h("h1", t("replay.title")), h("a", { href: buildTablePath(id, invite) }, t("replay.back"))),
      h(
        "div.columns",
        h(
          "div.replay",
          renderFrame(frame, deals[position.dealNumber - 1].talon),
          h(
            "div.replay-bar",
            h(
              "p.caption",
              { "aria-live": "polite", tabindex: 0, class: { commented: isMistake } },
              caption,
              " ",
              analysis.renderComment(frame.actionIndex),
            ),
            renderControls(position, renderRetryButton(frame.actionIndex)),
          ),
        ),
        h(
          "div.stack",
          h(
            "p.muted",
            joinDetails(tournament.title, formatTableSettings(table.settings), describeResult(table, record.result)),
          ),
          analysis.render(position.actionIndex),
          h("section.box", h("h2", t("history.title")), renderHistory(table, frame.history), renderContractGrid(table)),
          shuffleCheck,
        ),
      ),
    );
  }
  return { title: t("replay.title"), render };
}

/** Describes a frame's action. After a pull, that takes the second entry. @param {Api.Table} table @param {HistoryEntry[]} entries */
const describeAction = (table, entries) => entries.map((entry) => describeEntry(table, entry)).find(Boolean);

/** @param {ReplayPosition} position @param {Child} retryButton */
function renderControls(position, retryButton) {
  /** @param {import("../shell/icons.js").IconName} iconName @param {MessageKey} labelKey @param {() => Promise<void>} move */
  const renderStepButton = (iconName, labelKey, move) =>
    renderIconButton(iconName, t(labelKey), () => void move(), { "data-repeatable": true });
  return h(
    "div.replay-controls",
    h(
      "select",
      {
        "aria-label": t("column.deal"),
        onchange: (/** @type {Event} */ event) => void position.goToStep(readInputNumber(event), 0),
        updated: createValueSetter(position.dealNumber),
      },
      Array.from({ length: position.dealCount }, (_, index) =>
        h("option", { value: index + 1 }, t("deal.number", { number: index + 1 })),
      ),
    ),
    renderStepButton("first", "replay.first", () => position.goToStep(position.dealNumber, 0)),
    renderStepButton("previous", "replay.previous", () => position.stepBackward()),
    renderStepButton("next", "replay.next", () => position.stepForward()),
    renderStepButton("last", "replay.last", () => position.goToStep(position.dealNumber, Infinity)),
    h("input", {
      type: "range",
      max: position.frames.length - 1,
      "aria-label": t("replay.step"),
      oninput: (/** @type {Event} */ event) => void position.goToStep(position.dealNumber, readInputNumber(event)),
      updated: createValueSetter(position.step),
    }),
    retryButton,
  );
}

/** @param {import("../game/replay.js").Frame} frame @param {Api.Card[]} talon */
function renderFrame({ table, hands, history, newEntries }, talon) {
  const deal = /** @type {Api.Deal} */ (table.deal);
  const isInPlay = deal.tricks.length > 0 || deal.trick.cards.length > 0;
  const talonNote = !deal.talon.length && renderCardGroup(t("notes.talon"), talon, deal.trump);
  return renderTableLayout(table, {
    centre: isInPlay
      ? renderTrick(table, newEntries.find((entry) => entry.type === "trick_won") ?? deal.trick)
      : renderPrePlayNotes(table, deal, history, { lastNote: talonNote }),
    renderSeatExtras: (seat) => h("div.seat-cards", renderCardRow(hands[seat], deal.trump)),
  });
}

/** @param {Event} event */
const readInputNumber = (event) => Number(/** @type {HTMLInputElement} */ (event.target).value);

/** @param {number} value */
const createValueSetter = (value) => (/** @type {HTMLInputElement} */ control) => {
  control.value = String(value);
};
