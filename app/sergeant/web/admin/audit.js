import { h } from "../core/dom.js";
import { formatDateTime, joinDetails } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { loadPagedList } from "../shell/lists.js";
import { buildAdminPath, renderPagedRows } from "./controls.js";
import { adminApi } from "./session.js";

/** The log of admins' actions, under the API's operation ids. @type {import("./page.js").SectionLoader} */
export async function loadAuditSection(_query, signal) {
  const entries = await loadPagedList((cursor) => adminApi.get("/v1/admin/audit", { query: { cursor }, signal }));
  return () =>
    h(
      "section.box",
      h("h2", t("adminSection.audit")),
      renderPagedRows(entries, ({ id, at, action, subject, details, address, request_id }) =>
        h(
          "li",
          { key: id },
          h(
            "div.grow",
            h("p", h("b", action), " ", subject && renderSubject(action, subject)),
            Object.keys(details).length > 0 && h("code", JSON.stringify(details)),
            h("p.muted", joinDetails(formatDateTime(at), address, request_id)),
          ),
        ),
      ),
    );
}

/** @param {string} action @param {string} id */
function renderSubject(action, id) {
  const section = /_player/.test(action) ? "players" : /_(match|table)$/.test(action) ? "matches" : null;
  return section ? h("a", { href: buildAdminPath(section, { id }) }, id) : id;
}
