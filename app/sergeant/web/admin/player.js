/** One player's account, and what an admin can do to it. */

import { ignoreProblems } from "../api/problem.js";
import { h } from "../core/dom.js";
import { Resource } from "../core/resource.js";
import { t } from "../i18n/messages.js";
import { renderCopyField } from "../shell/copy-field.js";
import { openConfirmDialog, openDialog } from "../shell/dialog.js";
import { openFormDialog } from "../shell/form-dialog.js";
import { renderCheckbox, renderField } from "../shell/forms.js";
import { loadPagedList, renderResource } from "../shell/lists.js";
import { buildAdminPath, renderConfirmedButton, renderDurationField } from "./controls.js";
import { renderAccountDetails, renderAccountRows } from "./players.js";
import { loadReportList } from "./reports.js";
import { adminApi } from "./session.js";

/** A deleted player has no account, but their messages, matches and addresses can still be handled. @type {import("./page.js").SectionLoader} */
export async function loadPlayerSection(query, signal) {
  // The id becomes part of a path that is sent with the admin token.
  const id = encodeURIComponent(query.get("id") ?? "").replaceAll(".", "_");
  let account = await adminApi.get(`/v1/admin/players/${id}`, { signal }).catch(ignoreProblems("not_found"));
  // Reports are in SQL, which may be down while the rest works.
  const reports = new Resource(() => loadReportList({ player: id }, signal));
  const related = new Resource(() =>
    loadPagedList((cursor) => adminApi.get(`/v1/admin/players/${id}/related`, { query: { cursor }, signal })),
  );
  reports.load();
  related.load();

  /** @param {Api.Account | null} updatedAccount */
  function setAccount(updatedAccount) {
    account = updatedAccount;
  }
  const closeReports = () =>
    adminApi
      .post("/v1/admin/report-closures", { body: { player: id, status: "resolved" } })
      .then(() => reports.refresh());

  return () => [
    h(
      "section.box",
      h(
        "div",
        h("h2", h("bdi", account?.player.name ?? id)),
        account ? renderAccountDetails(account) : h("p", t("adminPlayer.missing")),
      ),
      h(
        "div.names",
        account && h("a", { href: `/players/${id}` }, t("report.viewProfile")),
        h("a", { href: buildAdminPath("matches", { player: id }) }, t("adminSection.matches")),
      ),
      h(
        "div.admin-actions",
        account && renderAccountButtons(account, setAccount),
        renderConfirmedButton(t("adminPlayer.removeMessages"), t("adminPlayer.removeMessagesText"), () =>
          adminApi.delete(`/v1/admin/players/${id}/messages`),
        ),
        renderConfirmedButton(t("adminPlayer.void"), t("adminPlayer.voidText"), () =>
          adminApi.post(`/v1/admin/players/${id}/void`),
        ),
        account &&
          renderConfirmedButton(
            t("adminPlayer.delete"),
            t("adminPlayer.deleteText", { name: account.player.name }),
            () => adminApi.delete(`/v1/admin/players/${id}`).then(() => setAccount(null)),
          ),
      ),
    ),
    h(
      "section.box",
      h("h2", t("stats.openReports")),
      renderResource(reports, (list) => [
        list.render(),
        list.count > 0 &&
          renderConfirmedButton(t("adminPlayer.closeReports"), t("adminPlayer.closeReportsText"), closeReports),
      ]),
    ),
    h(
      "section.box",
      h("h2", t("adminPlayer.related")),
      h("p.muted", t("adminPlayer.relatedText")),
      renderResource(related, renderAccountRows),
    ),
  ];
}

/** @param {Api.Account} account @param {(account: Api.Account) => void} setAccount */
function renderAccountButtons({ player: { id, name }, ban, mute }, setAccount) {
  /**
   * @param {MessageKey} labelKey @param {() => Child} renderFields
   * @param {(values: Record<string, string>) => Promise<Api.Account>} sendChange
   */
  function renderFormButton(labelKey, renderFields, sendChange) {
    const label = t(labelKey);
    const openForm = () =>
      openFormDialog({
        title: `${label}: ${name}`,
        renderFields,
        submitLabel: label,
        onSubmit: (values) => sendChange(values).then(setAccount),
      });
    return h("button", { key: labelKey, onclick: openForm }, label);
  }
  /** @param {MessageKey} labelKey @param {() => Promise<Api.Account>} sendChange */
  const renderLiftButton = (labelKey, sendChange) =>
    h("button", { onclick: () => sendChange().then(setAccount) }, t(labelKey));

  async function issueToken() {
    const { token } = await adminApi.post(`/v1/admin/players/${id}/tokens`);
    openDialog(t("adminPlayer.issueToken"), () => [h("p", t("adminPlayer.issuedText")), renderCopyField(name, token)]);
  }
  const openTokenDialog = () =>
    openConfirmDialog({
      title: `${t("adminPlayer.issueToken")}: ${name}`,
      text: t("adminPlayer.issueTokenText"),
      confirmLabel: t("adminPlayer.issueToken"),
      onConfirm: issueToken,
    });

  return [
    mute
      ? renderLiftButton("adminPlayer.unmute", () => adminApi.delete(`/v1/admin/players/${id}/mute`))
      : renderFormButton("adminPlayer.mute", renderSanctionFields, (values) =>
          adminApi.put(`/v1/admin/players/${id}/mute`, { body: parseSanction(values) }),
        ),
    ban !== null
      ? renderLiftButton("adminPlayer.unban", () => adminApi.delete(`/v1/admin/players/${id}/ban`))
      : renderFormButton(
          "adminPlayer.ban",
          () => [renderSanctionFields(), renderCheckbox(t("adminPlayer.banAddress"), "address")],
          (values) =>
            adminApi.put(`/v1/admin/players/${id}/ban`, {
              body: { ...parseSanction(values), ban_address: "address" in values },
            }),
        ),
    renderFormButton(
      "adminPlayer.rename",
      () => renderField(t("adminPlayer.newName"), h("input", { name: "name", required: true, autocomplete: "off" })),
      (values) => adminApi.patch(`/v1/admin/players/${id}`, { body: { name: values.name } }),
    ),
    h("button", { onclick: openTokenDialog }, t("adminPlayer.issueToken")),
  ];
}

const renderSanctionFields = () => [
  renderField(t("adminPlayer.reason"), h("input", { name: "reason", required: true })),
  renderDurationField(),
];

/** @param {Record<string, string>} values */
const parseSanction = ({ reason, duration }) => ({ reason, duration_s: Number(duration) || null });
