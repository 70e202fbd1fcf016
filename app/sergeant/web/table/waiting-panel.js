/** A table that still has a free seat. */

import { createIdempotentOptions } from "../api/client.js";
import { h } from "../core/dom.js";
import { BASE_URL } from "../core/paths.js";
import { preferences } from "../core/preferences.js";
import { navigateTo, openCurrentPage } from "../core/router.js";
import { joinDetails } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { renderHouseRules } from "../rules/house-rules.js";
import { api } from "../session/connection.js";
import { currentPlayer, ensurePlayer } from "../session/player.js";
import { renderCopyField } from "../shell/copy-field.js";
import { readFormValues, renderField, renderSelect } from "../shell/forms.js";
import { renderPanel } from "./centre.js";
import { buildTablePath, listLevelOptions } from "./create-table.js";
import { formatTableSettings } from "./settings-text.js";

/** @import { LiveTable } from "./live-table.js" */

/** Renders the form to take a seat, or the invite link and the host's controls. @param {LiveTable} live */
export function renderWaitingPanel(live) {
  const { table } = live;
  const count = table.seats.filter(({ player }) => !player).length;
  const houseRules = renderHouseRules(table.settings);
  return renderPanel(
    "waiting",
    count ? t("waiting.title", { count }) : t("waiting.dealing"),
    h("p.muted", joinDetails(formatTableSettings(table.settings), table.settings.private && t("table.private"))),
    table.you === null
      ? [houseRules, count > 0 && renderJoinForm(live)]
      : [count > 0 && [renderInviteLink(live), table.you === table.host && renderAiControls(live)], houseRules],
  );
}

/** Renders the table's full URL, to copy. @param {LiveTable} live */
export const renderInviteLink = ({ id, invite }) =>
  renderCopyField(t("invite.link"), BASE_URL + buildTablePath(id, invite));

/** @param {LiveTable} live */
function renderJoinForm({ id, invite, history }) {
  /** @param {Event} event */
  async function joinTable(event) {
    await ensurePlayer(readFormValues(event).name?.trim());
    await api.post(`/v1/tables/${id}/seats`, { body: { invite } });
    await openCurrentPage();
  }
  const hadSeat = history.some((entry) => entry.type === "seat_left" && entry.player.id === currentPlayer?.id);
  return h(
    "form.stack",
    { onsubmit: joinTable },
    hadSeat && h("p", { role: "alert" }, t("waiting.seatLost")),
    !currentPlayer && renderField(t("waiting.name"), h("input", { name: "name", autocomplete: "nickname" })),
    h("button.primary", t("waiting.join")),
  );
}

/** @param {LiveTable} live */
function renderAiControls(live) {
  const hasAi = live.table.seats.some(({ player }) => player?.kind === "ai");
  const removeAi = () => api.delete(`/v1/tables/${live.id}/seats/ai`).then(() => live.pollNow());
  /** @param {Event} event */
  async function addAi(event) {
    const ai = /** @type {Api.Level} */ (readFormValues(event).level);
    await api.post(`/v1/tables/${live.id}/seats`, { body: { ai }, ...createIdempotentOptions() });
    live.pollNow();
  }
  const form = h(
    "form.inline",
    { onsubmit: addAi },
    renderSelect(t("waiting.aiLevel"), "level", listLevelOptions(), preferences.level || "medium"),
    h("button", t("waiting.addAi")),
  );
  return [form, hasAi && h("button.link", { onclick: removeAi }, t("waiting.removeAi"))];
}

/**
 * Gives up the player's seat before play, and opens the lobby.
 * @param {LiveTable} live
 * @throws {import("../api/problem.js").Problem} `already_started` if the match has just begun. It isn't forfeited.
 */
export async function leaveWaitingTable({ id, table }) {
  await api.delete(`/v1/tables/${id}/seats/me`, { query: { only_if: "waiting" } });
  await navigateTo(`/rooms/${table.settings.room}`);
}
