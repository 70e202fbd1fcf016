/** The AI's review of a finished match. */

import { sleep } from "../api/retry.js";
import { renderCardRow, renderContract } from "../cards/card-views.js";
import { h } from "../core/dom.js";
import { scheduleRender } from "../core/renderer.js";
import { Resource } from "../core/resource.js";
import { SEATS } from "../game/cards.js";
import { formatDecimal, formatNumber } from "../i18n/format.js";
import { renderMessage, t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { ensurePlayer } from "../session/player.js";
import { renderResource, renderTableHead } from "../shell/lists.js";
import { renderAction, renderReason } from "../table/advice.js";
import { formatSeatLabel } from "../table/seat-names.js";
import { createLossChart } from "./chart.js";

/** A smaller loss may be only the AI's sampling error. */
const MIN_REPORTED_LOSS = 0.1;
const POLL_INTERVAL_MS = 700;

/**
 * Starts loading a match's analysis, and returns the panel's render functions. Failures show in the panel.
 * @param {Api.Table} table @param {Api.MatchRecord} record
 * @param {object} options
 * @param {(actionIndex: number) => void} options.goToAction
 * @param {boolean} options.isRequested Whether to start the analysis if there is none. The server rate-limits that.
 * @param {string | undefined} options.invite
 * @param {AbortSignal} options.signal
 */
export function createAnalysisPanel(table, record, { goToAction, isRequested, invite, signal }) {
  let selectedSeat = table.you ?? 0;
  /** From 0 to 1 while the analysis runs. @type {number | null} */
  let progress = null;

  const resource = new Resource(async () => {
    const request = { query: { invite }, signal };
    let analysis = await api.get(`/v1/tables/${table.id}/analysis`, request);
    if (analysis.status === "unasked" && isRequested) {
      await ensurePlayer();
      analysis = await api.post(`/v1/tables/${table.id}/analysis`, request);
    }
    while (analysis.status === "running") {
      progress = analysis.progress;
      scheduleRender();
      await sleep(POLL_INTERVAL_MS, signal);
      analysis = await api.get(`/v1/tables/${table.id}/analysis`, request);
    }
    return { analysis, renderChart: analysis.decisions.length ? createLossChart(analysis, record, goToAction) : null };
  });
  resource.load();

  function requestAnalysis() {
    isRequested = true;
    resource.load();
  }
  /** @param {number} seat */
  function selectSeat(seat) {
    selectedSeat = seat;
  }
  /** @param {number | null} actionIndex */
  const findDecision = (actionIndex) => resource.value?.analysis.decisions.find(({ action }) => action === actionIndex);

  /** @param {number | null} actionIndex */
  const isMistake = (actionIndex) => (findDecision(actionIndex)?.loss ?? 0) >= MIN_REPORTED_LOSS;

  /** @param {number | null} actionIndex */
  function renderComment(actionIndex) {
    const decision = findDecision(actionIndex);
    if (!decision || !isMistake(actionIndex)) return null;
    const values = { action: renderAction(decision.best), tricks: formatDecimal(decision.loss) };
    return [h("strong.down", renderMessage("analysis.comment", values)), " ", renderReason(table, decision.reason)];
  }

  /** @param {Api.Analysis["players"][number]} player */
  const renderPlayerRow = ({ seat, accuracy, loss }) =>
    h(
      "tr",
      h(
        "th.truncated",
        { scope: "row" },
        h(`svg.key.series.of-seat-${seat}`, { "aria-hidden": true }, h("path", { d: "M0 6h22" })),
        formatSeatLabel(table, seat),
      ),
      h("td", accuracy === null ? "–" : formatNumber(accuracy, { style: "percent" })),
      h("td", formatDecimal(loss)),
    );

  /** @param {number} actionIndex @param {number} currentIndex */
  function renderMistake(actionIndex, currentIndex) {
    const action = record.actions[actionIndex];
    return h(
      "li",
      h(
        "button.mistake",
        { "aria-current": actionIndex === currentIndex, onclick: () => goToAction(actionIndex) },
        h("span", `${t("deal.number", { number: action.deal })}: ${t(`analysis.action.${action.type}`)}`),
        "suit" in action
          ? renderContract(action.suit)
          : renderCardRow("card" in action ? [action.card] : "cards" in action ? action.cards : []),
        h("b.down", `−${formatDecimal(findDecision(actionIndex)?.loss ?? 0)}`),
      ),
      h("p", renderComment(actionIndex)),
    );
  }

  /** @param {NonNullable<typeof resource.value>} value @param {number} currentIndex */
  function renderResults({ analysis: { status, players }, renderChart }, currentIndex) {
    if (status === "unasked")
      return [
        h("p.muted", t("analysis.offer")),
        h("button.primary", { onclick: requestAnalysis }, t("analysis.start")),
      ];
    if (!renderChart) return h("p.muted", t("analysis.empty"));
    const { worst } = players[selectedSeat];
    return [
      h("p.muted", t("analysis.chartText")),
      renderChart(currentIndex),
      h(
        "table.data-table",
        renderTableHead(t("column.player"), t("column.accuracy"), t("column.tricksLost")),
        h("tbody", players.map(renderPlayerRow)),
      ),
      h("p.muted", t("analysis.accuracyText")),
      h("h3", t("analysis.worst")),
      h(
        "div.chips",
        SEATS.map((seat) =>
          h(
            "button",
            { "aria-pressed": seat === selectedSeat, onclick: () => selectSeat(seat) },
            h("span.truncated", formatSeatLabel(table, seat)),
          ),
        ),
      ),
      worst.length
        ? h(
            "ol.mistakes",
            worst.map((actionIndex) => renderMistake(actionIndex, currentIndex)),
          )
        : h("p.muted", t("analysis.noMistakes")),
    ];
  }

  return {
    /** @param {number} currentIndex The index of the latest action that is shown. */
    render: (currentIndex) =>
      h(
        "section.box",
        h("h2", t("analysis.title")),
        progress !== null && !resource.value && !resource.error
          ? h("label.muted", t("analysis.running"), h("progress", { value: progress }))
          : renderResource(resource, (value) => renderResults(value, currentIndex)),
      ),
    /** Renders the AI's better choice for an action and its reason, if the action was a mistake. */
    renderComment,
    isMistake,
  };
}
