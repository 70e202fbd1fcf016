import { createIdempotentOptions } from "../api/client.js";
import { h } from "../core/dom.js";
import { formatDateTime } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { announcements as bannerAnnouncements } from "../shell/banners.js";
import { readFormValues, renderField } from "../shell/forms.js";
import { loadPagedList } from "../shell/lists.js";
import { renderConfirmedButton, renderDurationField, renderPagedRows } from "./controls.js";
import { adminApi } from "./session.js";

/** @type {import("./page.js").SectionLoader} */
export async function loadAnnouncementsSection(_query, signal) {
  const announcements = await loadPagedList((cursor) =>
    adminApi.get("/v1/announcements", { query: { cursor }, signal }),
  );
  const refreshLists = () => Promise.all([announcements.refresh(), bannerAnnouncements.refresh()]);

  /** @param {Event} event */
  async function postAnnouncement(event) {
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    const { text, duration } = readFormValues(event);
    const body = { text, duration_s: Number(duration) || null };
    await adminApi.post("/v1/admin/announcements", { body, ...createIdempotentOptions() });
    form.reset();
    await refreshLists();
  }

  /** @param {Api.Announcement} announcement */
  const renderRow = ({ id, text, expires_at }) =>
    h(
      "li",
      { key: id },
      h(
        "div.grow",
        h("bdi", text),
        h("p.muted", expires_at ? t("challenge.expiresAt", { time: formatDateTime(expires_at) }) : t("admin.noEnd")),
      ),
      renderConfirmedButton(t("announcement.remove"), text, () =>
        adminApi.delete(`/v1/admin/announcements/${id}`).then(refreshLists),
      ),
    );

  return () => [
    h(
      "form.box",
      { onsubmit: postAnnouncement },
      renderField(
        t("announcement.text"),
        h("input", { name: "text", required: true, maxlength: 500, autocomplete: "off" }),
      ),
      h("div.inline", renderDurationField(), h("button.primary", t("announcement.post"))),
    ),
    h("section.box", h("h2", t("adminSection.announcements")), renderPagedRows(announcements, renderRow)),
  ];
}
