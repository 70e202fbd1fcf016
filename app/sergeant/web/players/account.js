/** The current player's name, tokens, blocks and records, and deleting the profile. */

import { Problem } from "../api/problem.js";
import { loadBlockList } from "../community/reports.js";
import { h } from "../core/dom.js";
import { Resource } from "../core/resource.js";
import { navigateTo } from "../core/router.js";
import { formatDateTime, joinDetails } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { currentPlayer, setCurrentPlayer } from "../session/player.js";
import { storeToken } from "../session/token.js";
import { renderCopyField } from "../shell/copy-field.js";
import { openConfirmDialog, openDialog } from "../shell/dialog.js";
import { downloadFile } from "../shell/download.js";
import { readFormValues, renderField } from "../shell/forms.js";
import { renderPlayerLink, renderResource } from "../shell/lists.js";
import { showToast } from "../shell/toasts.js";
import { loadCredentialsSection } from "./credentials.js";

/** @typedef {Api.Reply<"get", "/v1/me/tokens">["items"]} Tokens */

/** Loads the current player's account. Returns the render functions of its credentials and of the rest. @param {AbortSignal} signal */
export async function loadAccountPanels(signal) {
  const tokens = new Resource(async () => (await api.get("/v1/me/tokens", { signal })).items);
  const [renderCredentials, blockList] = await Promise.all([
    loadCredentialsSection(signal, () => tokens.refresh()),
    loadBlockList(signal),
    tokens.load(),
  ]);
  const renderSettings = () =>
    h(
      "div.stack",
      renderNameForm(),
      renderDevices(tokens),
      renderBlockedPlayers(blockList),
      h(
        "section.box",
        h("h2", t("account.records")),
        h("p.muted", t("account.recordsText")),
        h("button", { onclick: downloadRecords }, t("account.downloadRecords")),
      ),
      h("button.link", { onclick: openDeleteDialog }, t("account.delete")),
    );
  return { renderCredentials, renderSettings };
}

const renderNameForm = () =>
  h(
    "form.box",
    { onsubmit: renamePlayer },
    h(
      "div.inline",
      // The key replaces any typed text when the name changes on another device.
      renderField(
        t("account.name"),
        h("input", {
          key: currentPlayer?.name,
          name: "name",
          value: currentPlayer?.name,
          required: true,
          autocomplete: "nickname",
        }),
      ),
      h("button", t("account.save")),
    ),
  );

/** @param {Event} event */
async function renamePlayer(event) {
  setCurrentPlayer(await api.patch("/v1/me", { body: { name: readFormValues(event).name } }));
  showToast(t("account.saved"));
}

/** @param {Resource<Tokens>} tokens */
function renderDevices(tokens) {
  async function addToken() {
    const { token } = await api.post("/v1/me/tokens", { body: {} });
    openDialog(t("account.addDevice"), () => [
      h("p", t("account.addDeviceText")),
      renderCopyField(t("account.token"), token),
    ]);
    await tokens.refresh();
  }

  /** @param {string} id */
  const openRevokeDialog = (id) =>
    openConfirmDialog({
      title: t("account.revokeTitle"),
      text: t("account.revokeText"),
      confirmLabel: t("account.revoke"),
      onConfirm: () => api.delete(`/v1/me/tokens/${id}`).finally(() => tokens.refresh()),
    });

  /** @param {Tokens[number]} token */
  function renderRow({ id, label, device, created_at, last_used_at, current }) {
    const usage = last_used_at
      ? t("account.lastUsed", { time: formatDateTime(last_used_at) })
      : t("account.created", { time: formatDateTime(created_at) });
    return h(
      "li",
      { key: id },
      h(
        "div.grow",
        h("bdi", joinDetails(device?.client, device?.system, label) || t("account.token")),
        h("p.muted", current ? t("account.thisBrowser") : usage),
      ),
      !current && h("button", { onclick: () => openRevokeDialog(id) }, t("account.revoke")),
    );
  }

  return h(
    "section.box",
    h("h2", t("account.devices")),
    renderResource(tokens, (items) => h("ul.rows", items.map(renderRow))),
    h("button", { onclick: addToken }, t("account.addDevice")),
  );
}

/** @param {Awaited<ReturnType<typeof loadBlockList>>} blockList */
const renderBlockedPlayers = ({ players, unblock }) =>
  players.length > 0 &&
  h(
    "section.box",
    h("h2", t("account.blocked")),
    h(
      "ul.rows",
      players.map((player) =>
        h(
          "li",
          { key: player.id },
          h("div.grow", renderPlayerLink(player)),
          h("button", { onclick: () => unblock(player) }, t("block.undo")),
        ),
      ),
    ),
  );

async function downloadRecords() {
  const response = await api.sendRequest("get", `/v1/players/${currentPlayer?.id}/records`, {});
  const records = await response.blob().catch(() => Promise.reject(Problem.createUnreachable()));
  if (records.size) downloadFile("sergeant-records.ndjson", records);
  else showToast(t("profile.noMatches"));
}

const openDeleteDialog = () =>
  openConfirmDialog({
    title: t("account.deleteTitle"),
    text: t("account.deleteText"),
    confirmLabel: t("account.deleteConfirm"),
    onConfirm: async () => {
      await api.delete("/v1/me");
      storeToken(null);
      setCurrentPlayer(null);
      await navigateTo("/");
    },
  });
