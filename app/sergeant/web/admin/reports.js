/** The queue of players' reports. */

import { h } from "../core/dom.js";
import { formatDateTime, joinDetails } from "../i18n/format.js";
import { renderMessage, t } from "../i18n/messages.js";
import { openFormDialog } from "../shell/form-dialog.js";
import { renderField } from "../shell/forms.js";
import { loadPagedList } from "../shell/lists.js";
import {
  buildAdminPath,
  renderAccountLink,
  renderConfirmedButton,
  renderFilterLinks,
  renderPagedRows,
} from "./controls.js";
import { adminApi } from "./session.js";

const STATUSES = /** @type {const} */ (["open", "resolved", "dismissed"]);

/** @type {import("./page.js").SectionLoader} */
export async function loadReportsSection(query, signal) {
  const currentStatus = STATUSES.find((status) => status === query.get("status")) ?? "open";
  const reports = await loadReportList({ status: currentStatus }, signal);
  return () =>
    h(
      "section.box",
      h("h2", t("adminReport.title", { total: reports.count })),
      renderFilterLinks(
        t("stats.state"),
        STATUSES.map((status) => [
          buildAdminPath("reports", { status }),
          t(`reportStatus.${status}`),
          status === currentStatus,
        ]),
      ),
      reports.render(),
    );
}

/** Loads the reports that match `filter`, oldest first. @param {Api.Query<"get", "/v1/admin/reports">} filter @param {AbortSignal} signal */
export async function loadReportList(filter, signal) {
  let count = 0;
  const list = await loadPagedList(async (cursor) => {
    const page = await adminApi.get("/v1/admin/reports", { query: { ...filter, cursor, limit: 20 }, signal });
    count = page.count;
    return page;
  });
  return {
    get count() {
      return count;
    },
    refresh: list.refresh,
    render: () => renderPagedRows(list, (report) => renderReport(report, list.refresh)),
  };
}

/** @param {Api.Report} report @param {() => Promise<void>} refreshList */
function renderReport(report, refreshList) {
  const { id, type, reason, reporter, player, table, room, message, message_text, comment, note, status } = report;

  /** @param {Api.Report["status"]} newStatus */
  const renderStatusButton = (newStatus) => {
    const label = t(`reportAction.${newStatus}`);
    const openForm = () =>
      openFormDialog({
        title: label,
        renderFields: () =>
          renderField(
            t("adminReport.note"),
            h("input", { name: "note", value: note, maxlength: 500, autocomplete: "off" }),
          ),
        submitLabel: label,
        onSubmit: (values) =>
          adminApi
            .patch(`/v1/admin/reports/${id}`, { body: { status: newStatus, note: values.note.trim() || null } })
            .then(refreshList),
      });
    return h("button", { class: { primary: newStatus === "resolved" }, onclick: openForm }, label);
  };
  const messageId = String(message);
  const removeMessage = () =>
    room
      ? adminApi.delete(`/v1/admin/rooms/${room}/chat/${messageId}`)
      : adminApi.delete(`/v1/admin/tables/${table}/chat/${messageId}`);

  return h(
    "li.admin-row",
    { key: id },
    h(
      "div.grow",
      h("h3", joinDetails(t(`reportType.${type}`), t(`reportReason.${reason}`))),
      player && h("p", renderMessage("adminReport.about", { player: renderAccountLink(player) })),
      message_text && h("blockquote.quotation", h("bdi", message_text)),
      table && h("p", h("a", { href: buildAdminPath("matches", { id: table }) }, t("adminMatch.title", { id: table }))),
      h(
        "p.muted",
        renderMessage("adminReport.by", {
          player: renderAccountLink(reporter),
          time: formatDateTime(report.created_at),
        }),
        comment && [": ", h("bdi", comment)],
      ),
      note && h("p.muted", t("adminReport.noteText", { note })),
    ),
    h(
      "div.buttons",
      message !== null && renderConfirmedButton(t("adminReport.removeMessage"), h("bdi", message_text), removeMessage),
      status === "open"
        ? [renderStatusButton("dismissed"), renderStatusButton("resolved")]
        : renderStatusButton("open"),
    ),
  );
}
