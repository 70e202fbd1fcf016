/** Blocking a player, and reporting a player, a message or a match. */

import { h } from "../core/dom.js";
import { loadMessages, t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { currentPlayer, ensurePlayer } from "../session/player.js";
import { openConfirmDialog, openDialog } from "../shell/dialog.js";
import { openFormDialog } from "../shell/form-dialog.js";
import { renderField, renderSelect } from "../shell/forms.js";
import { showToast } from "../shell/toasts.js";

/** @typedef {NonNullable<Api.NewReport["reason"]>} ReportReason */

/** @type {ReportReason[]} */
const REASONS = ["abuse", "spam", "cheating", "name", "other"];
const MAX_COMMENT_LENGTH = 500;

/** Asks whether to block `player`. @param {Api.Player} player @param {() => unknown} [onBlocked] */
export const openBlockDialog = ({ id, name }, onBlocked) =>
  openConfirmDialog({
    title: t("block.title", { name }),
    text: t("block.text"),
    confirmLabel: t("block.button"),
    onConfirm: async () => {
      await ensurePlayer();
      await api.put(`/v1/me/blocks/${id}`);
      showToast(t("block.done", { name }));
      await onBlocked?.();
    },
  });

/** Loads the players whom the current player has blocked. Its `unblock` also removes one from `players`. @param {AbortSignal} signal */
export async function loadBlockList(signal) {
  const blockList = {
    /** @type {Api.Player[]} */
    players: [],
    /** @param {Api.Player} player */
    async unblock({ id, name }) {
      await api.delete(`/v1/me/blocks/${id}`);
      blockList.players = blockList.players.filter((player) => player.id !== id);
      showToast(t("block.undone", { name }));
    },
  };
  if (currentPlayer) blockList.players = (await api.get("/v1/me/blocks", { query: { limit: 200 }, signal })).items;
  return blockList;
}

/** @param {string} title @param {Api.NewReport} subject With the reason to preselect. @param {Child} [extraFields] */
function openReportDialog(title, subject, extraFields) {
  openFormDialog({
    title,
    renderFields: () => [
      h("p.muted", t("report.intro")),
      extraFields,
      renderSelect(
        t("report.reason"),
        "reason",
        REASONS.map((reason) => [reason, t(`reportReason.${reason}`)]),
        subject.reason,
      ),
      renderField(
        t("report.comment"),
        h("input", { name: "comment", maxlength: MAX_COMMENT_LENGTH, autocomplete: "off" }),
      ),
    ],
    submitLabel: t("report.send"),
    onSubmit: async (values) => {
      const reason = /** @type {ReportReason} */ (values.reason);
      const [player, comment] = [values.player || subject.player, values.comment.trim() || undefined];
      await ensurePlayer();
      await api.post("/v1/reports", { body: { ...subject, player, reason, comment } });
      showToast(t("report.sent"));
    },
  });
}

/** Opens the form that reports `player`. @param {Api.Player} player */
export const openPlayerReportDialog = ({ id, name }) => openReportDialog(t("report.player", { name }), { player: id });

/** Opens the form that reports a match, and optionally one of its players. @param {Api.Table} table @param {string | null} [invite] */
export async function openMatchReportDialog({ id, seats }, invite) {
  await loadMessages("community");
  const players = seats.flatMap(({ player }) =>
    player && player.kind !== "ai" && player.id !== currentPlayer?.id ? [player] : [],
  );
  /** @type {import("../shell/forms.js").Options} */
  const options = players.map((player) => [player.id, player.name]);
  openReportDialog(
    t("report.match"),
    { table: id, invite: invite ?? undefined, reason: "cheating" },
    renderSelect(t("column.player"), "player", [["", t("report.wholeMatch")], ...options]),
  );
}

/**
 * Opens the actions on another player's chat message.
 * @param {Api.ChatMessage} message @param {import("../lobby/chat.js").ChatSource} source @param {() => unknown} onBlocked
 */
export async function openMessageDialog({ id, player, text }, source, onBlocked) {
  await loadMessages("community");
  const quotation = h("blockquote.quotation", h("bdi", text));
  const openReport = () => openReportDialog(t("report.message"), { ...source, message: id }, quotation);
  openDialog(player.name, () => [
    quotation,
    h("a.button", { href: `/players/${player.id}` }, t("report.viewProfile")),
    h("button", { onclick: openReport }, t("report.message")),
    h("button", { onclick: () => openBlockDialog(player, onBlocked) }, t("block.button")),
  ]);
}
