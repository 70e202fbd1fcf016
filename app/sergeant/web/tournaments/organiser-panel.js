/** The organiser's controls: entries, starting and cancelling. */

import { h } from "../core/dom.js";
import { Resource } from "../core/resource.js";
import { t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { currentPlayer } from "../session/player.js";
import { openConfirmDialog } from "../shell/dialog.js";
import { loadPagedList, renderPlayerLink, renderResource } from "../shell/lists.js";
import { joinSentences } from "../table/event-text.js";
import { hasRoundsLeft, isInProgress } from "./tournament-text.js";

const STATUSES = /** @type {const} */ (["pending", "active", "removed"]);

/**
 * Returns the panel, which is empty for anyone else and once the tournament has ended. Call `refresh` after each
 * change to the tournament.
 * @param {() => Api.Tournament} getTournament @param {AbortSignal} signal
 */
export function createOrganiserPanel(getTournament, signal) {
  const { id } = getTournament();
  const isShown = () => getTournament().organiser.id === currentPlayer?.id && isInProgress(getTournament());
  const lists = new Resource(() =>
    Promise.all(
      STATUSES.map((status) =>
        loadPagedList((cursor) => api.get(`/v1/tournaments/${id}/entries`, { query: { status, cursor }, signal })),
      ),
    ),
  );
  // Refreshing each list keeps the pages that the organiser has opened.
  const refresh = async () =>
    isShown() && (lists.value ? Promise.all(lists.value.map((list) => list.refresh())) : lists.load());

  /** @param {Api.Player} player */
  const approveEntry = (player) => api.post(`/v1/tournaments/${id}/entries/${player.id}/approve`).then(refresh);
  /** @param {Api.Player} player */
  const removeEntry = (player) => api.delete(`/v1/tournaments/${id}/entries/${player.id}`).then(refresh);

  /** @param {Api.Player} player */
  const openRemoveDialog = (player) =>
    openConfirmDialog({
      title: t("organiser.removeTitle", { name: player.name }),
      text: joinSentences(t("organiser.removeText"), getTournament().rated && t("organiser.removeUnrates")),
      confirmLabel: t("organiser.remove"),
      onConfirm: () => removeEntry(player),
      isRelevant: isShown,
    });
  const openCancelDialog = () =>
    openConfirmDialog({
      title: t("organiser.cancelTitle"),
      text: t("organiser.cancelText"),
      confirmLabel: t("organiser.cancelConfirm"),
      onConfirm: () => api.post(`/v1/tournaments/${id}/cancel`),
      isRelevant: isShown,
    });

  /** @param {Api.TournamentEntry} entry */
  const renderEntry = ({ player, status }) =>
    h(
      "li",
      { key: player.id },
      h("span.grow", renderPlayerLink(player)),
      status === "pending" && h("button", { onclick: () => removeEntry(player) }, t("organiser.refuse")),
      status === "active"
        ? h("button", { onclick: () => openRemoveDialog(player) }, t("organiser.remove"))
        : hasRoundsLeft(getTournament()) &&
            h("button", { onclick: () => approveEntry(player) }, t("organiser.approve")),
    );

  const render = () =>
    isShown() &&
    h(
      "section.box",
      h("h2", t("organiser.title")),
      getTournament().status === "waiting" &&
        h(
          "button.primary",
          { disabled: !getTournament().entrants, onclick: () => api.post(`/v1/tournaments/${id}/start`) },
          t("organiser.start"),
        ),
      h("button", { onclick: openCancelDialog }, t("organiser.cancel")),
      renderResource(lists, (loadedLists) =>
        loadedLists.map(({ items, renderMoreButton }, index) => {
          const title = t(`organiser.${STATUSES[index]}`);
          return (
            items.length > 0 && [
              h("h3", title),
              h("ul.rows", { "aria-label": title }, items.map(renderEntry)),
              renderMoreButton(),
            ]
          );
        }),
      ),
    );
  return { render, refresh };
}
