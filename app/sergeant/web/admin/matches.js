/** Finding tables, and stopping, voiding or deleting their matches. */

import { ignoreProblems } from "../api/problem.js";
import { h } from "../core/dom.js";
import { Resource } from "../core/resource.js";
import { navigateTo } from "../core/router.js";
import { formatDateTime, joinDetails } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { openDialog } from "../shell/dialog.js";
import { readFormValues, renderField } from "../shell/forms.js";
import { loadPagedList, renderResource } from "../shell/lists.js";
import { formatTableSettings } from "../table/settings-text.js";
import {
  buildAdminPath,
  renderAccountLink,
  renderConfirmedButton,
  renderFilterLinks,
  renderPagedRows,
} from "./controls.js";
import { adminApi } from "./session.js";

const STATUSES = /** @type {const} */ (["playing", "finished", "waiting"]);

/** @type {import("./page.js").SectionLoader} */
export async function loadMatchesSection(query, signal) {
  const [idOrUrl, player] = [query.get("id"), query.get("player") ?? undefined];
  const currentStatus =
    STATUSES.find((status) => status === query.get("status")) ?? (idOrUrl || player ? undefined : "playing");
  const tables = await loadPagedList((cursor) =>
    idOrUrl
      ? findTable(idOrUrl, signal)
      : adminApi.get("/v1/admin/tables", { query: { status: currentStatus, player, cursor, limit: 20 }, signal }),
  );
  /** @param {Event} event */
  const openResult = (event) => navigateTo(buildAdminPath("matches", { id: readFormValues(event).table.trim() }));
  return () => [
    h(
      "form.inline",
      { role: "search", onsubmit: openResult },
      renderField(
        t("adminMatch.search"),
        h("input", { name: "table", type: "search", value: idOrUrl, required: true }),
      ),
      h("button.primary", t("search.button")),
    ),
    h(
      "section.box",
      h("h2", player ? t("adminMatch.ofPlayer", { id: player }) : t("adminSection.matches")),
      renderFilterLinks(
        t("stats.state"),
        STATUSES.map((status) => [
          buildAdminPath("matches", { status, ...(player && { player }) }),
          t(`tableStatus.${status}`),
          status === currentStatus,
        ]),
      ),
      renderPagedRows(tables, (table) => renderTable(table, tables.refresh)),
    ),
  ];
}

/** Returns a page with the table, or an empty one. @param {string} idOrUrl @param {AbortSignal} signal */
async function findTable(idOrUrl, signal) {
  const id = idOrUrl.match(/(?:^(?=\w+$)|\/tables\/)(\w+)/)?.[1];
  const table = id && (await adminApi.get(`/v1/admin/tables/${id}`, { signal }).catch(ignoreProblems("not_found")));
  return { items: table ? [table] : [], next: null };
}

/** @param {Api.Table} table @param {() => Promise<void>} refreshList */
function renderTable({ id, status, seats, settings, origin, created_at }, refreshList) {
  const title = t("adminMatch.title", { id });
  const players = seats.flatMap(({ player }) => (player ? [player] : []));
  /** @param {"abort" | "void" | "delete"} action @param {() => Promise<unknown>} sendRequest */
  const renderAction = (action, sendRequest) =>
    renderConfirmedButton(t(`matchAction.${action}`), `${title}. ${t(`matchAction.${action}Text`)}`, () =>
      sendRequest().then(refreshList),
    );
  return h(
    "li.admin-row",
    { key: id },
    h(
      "div.grow",
      h("h3", settings.private ? title : h("a", { href: `/tables/${id}` }, title)),
      h(
        "div.names",
        players.map((player) => h("span", renderAccountLink(player))),
      ),
      h(
        "p.muted",
        joinDetails(
          t(`tableStatus.${status}`),
          formatTableSettings(settings),
          t(origin.rated ? "table.rated" : "challenge.unrated"),
          settings.private && t("profile.private"),
          formatDateTime(created_at),
        ),
      ),
    ),
    h(
      "div.buttons",
      h("button", { onclick: () => openChatDialog(id) }, t("chat.title")),
      status !== "finished" && renderAction("abort", () => adminApi.post(`/v1/admin/tables/${id}/abort`)),
      origin.rated && renderAction("void", () => adminApi.post(`/v1/admin/tables/${id}/void`)),
      status === "finished" && renderAction("delete", () => adminApi.delete(`/v1/admin/tables/${id}`)),
    ),
  );
}

/** Shows all of a table's messages, newest first. @param {string} id */
function openChatDialog(id) {
  const messages = new Resource(() =>
    loadPagedList((cursor) => adminApi.get(`/v1/admin/tables/${id}/chat`, { query: { cursor } })),
  );
  messages.load();
  /** @param {Api.ChatMessage} message */
  const renderRow = ({ id: messageId, at, player, text, spectator }) =>
    h(
      "li",
      { key: messageId },
      h(
        "div.grow",
        h("p.muted", renderAccountLink(player), spectator && ` ${t("chat.spectator")}`, ` · ${formatDateTime(at)}`),
        h("bdi", text),
      ),
      renderConfirmedButton(t("announcement.remove"), h("bdi", text), () =>
        adminApi.delete(`/v1/admin/tables/${id}/chat/${String(messageId)}`).then(() => openChatDialog(id)),
      ),
    );
  openDialog(joinDetails(t("chat.title"), t("adminMatch.title", { id })), () =>
    renderResource(messages, (list) => renderPagedRows(list, renderRow)),
  );
}
