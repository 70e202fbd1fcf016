/** The current player's entry to a tournament, and what they can do about it. */

import { h } from "../core/dom.js";
import { t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { currentPlayer, ensurePlayer } from "../session/player.js";
import { openConfirmDialog } from "../shell/dialog.js";
import { hasRoundsLeft, isInProgress } from "./tournament-text.js";

/** Renders the entry's status, with a button only for what the server would accept. @param {Api.Tournament} tournament @param {() => Promise<void>} reloadTournament */
export function renderOwnEntry(tournament, reloadTournament) {
  const { id, you, status, late_entry, entry, players, organiser, cancellation } = tournament;
  async function enterTournament() {
    await ensurePlayer();
    await api.post(`/v1/tournaments/${id}/entries`);
    await reloadTournament();
  }
  const openWithdrawDialog = () =>
    openConfirmDialog({
      title: t("entry.withdrawTitle"),
      text: t("entry.withdrawText"),
      confirmLabel: t("entry.withdraw"),
      onConfirm: () => api.delete(`/v1/tournaments/${id}/entries/me`).then(reloadTournament),
    });
  /** @param {MessageKey} key */
  const renderEnterButton = (key) => h("button.primary", { onclick: enterTournament }, t(key));

  if (!isInProgress(tournament)) return cancellation && h("p", t(`cancellation.${cancellation.reason}`));
  if (you?.table)
    return [
      h("p", t("entry.tableReady")),
      h("a.button.primary", { href: `/tables/${you.table}` }, t("entry.goToTable")),
    ];
  switch (you?.status) {
    case "removed":
      return h("p", t("entry.removed"));
    case "withdrawn":
      return [h("p", t("entry.withdrawn")), hasRoundsLeft(tournament) && renderEnterButton("entry.enterAgain")];
    case "active":
    case "pending":
      return [
        h("p", t(getStatusKey(tournament, you))),
        hasRoundsLeft(tournament) && h("button", { onclick: openWithdrawDialog }, t("entry.withdraw")),
      ];
  }
  if (!hasRoundsLeft(tournament) || (status === "playing" && !late_entry)) return h("p", t("entry.closed"));
  if (players !== "all" && players !== `${currentPlayer?.kind ?? "human"}s`)
    return h("p", t(`tournament.only.${players}`));
  return renderEnterButton(entry === "approval" && organiser.id !== currentPlayer?.id ? "entry.apply" : "entry.enter");
}

/** @param {Api.Tournament} tournament @param {NonNullable<Api.Tournament["you"]>} entry @returns {MessageKey} */
function getStatusKey(tournament, entry) {
  if (!hasRoundsLeft(tournament)) return entry.sitting_out ? "entry.sittingOutLast" : "entry.noMoreMatches";
  if (entry.status === "pending") return "entry.pending";
  if (entry.sitting_out) return "entry.sittingOut";
  return "entry.active";
}
