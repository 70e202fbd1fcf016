/** Finding players, and the list of those who are banned or muted. */

import { ignoreProblems } from "../api/problem.js";
import { h } from "../core/dom.js";
import { navigateTo } from "../core/router.js";
import { formatDateTime, joinDetails } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { readFormValues, renderField } from "../shell/forms.js";
import { loadPagedList } from "../shell/lists.js";
import { buildAdminPath, renderAccountLink, renderPagedRows } from "./controls.js";
import { adminApi } from "./session.js";

/** @type {import("./page.js").SectionLoader} */
export async function loadPlayersSection(query, signal) {
  const text = query.get("search") ?? "";
  const accounts = await loadPagedList((cursor) =>
    text ? searchAccounts(text, cursor, signal) : adminApi.get("/v1/admin/sanctions", { query: { cursor }, signal }),
  );
  /** @param {Event} event */
  const openResults = (event) => navigateTo(buildAdminPath("players", { search: readFormValues(event).search.trim() }));
  return () => [
    h(
      "form.inline",
      { role: "search", onsubmit: openResults },
      renderField(t("adminPlayer.search"), h("input", { name: "search", type: "search", value: text, maxlength: 64 })),
      h("button.primary", t("search.button")),
    ),
    h("section.box", h("h2", t(text ? "search.results" : "adminPlayer.sanctioned")), renderAccountRows(accounts)),
  ];
}

/** Returns a page of the names that start with `text`. An exact username or id leads the first. @param {string} text @param {string | undefined} cursor @param {AbortSignal} signal */
async function searchAccounts(text, cursor, signal) {
  const ignoreMissing = ignoreProblems("not_found", "invalid_request");
  const [page, ...exactMatches] = await Promise.all([
    adminApi.get("/v1/admin/players", { query: { name: text, cursor }, signal }),
    cursor ? null : adminApi.get("/v1/admin/account", { query: { username: text }, signal }).catch(ignoreMissing),
    cursor || !/^\w+$/.test(text) ? null : adminApi.get(`/v1/admin/players/${text}`, { signal }).catch(ignoreMissing),
  ]);
  const accounts = [...exactMatches.filter((account) => account !== null), ...page.items];
  return { items: [...new Map(accounts.map((account) => [account.player.id, account])).values()], next: page.next };
}

/** Renders a row for each account. @param {import("../shell/lists.js").PagedList<Api.Account>} accounts */
export const renderAccountRows = (accounts) =>
  renderPagedRows(accounts, (account) =>
    h("li", h("div.grow", renderAccountLink(account.player), renderAccountDetails(account))),
  );

/** Renders an account's id, username, age and sanctions. @param {Api.Account} account */
export function renderAccountDetails({ player, username, created_at, ban, ban_until, ban_address, mute }) {
  /** @param {MessageKey} key @param {Api.Sanction} sanction @param {Child} [suffix] */
  const renderSanction = (key, { reason, until }, suffix) =>
    h("p.down", t(key, { form: until ? "timed" : "other", reason, until: until ? formatDateTime(until) : "" }), suffix);
  return [
    h(
      "p.muted",
      joinDetails(
        player.id,
        player.kind === "bot" && t("player.bot"),
        username ? t("adminPlayer.username", { username }) : t("adminPlayer.guest"),
        formatDateTime(created_at),
      ),
    ),
    ban !== null &&
      renderSanction(
        "adminPlayer.banned",
        { reason: ban, until: ban_until },
        ban_address && ` (${t("adminPlayer.withAddress")})`,
      ),
    mute && renderSanction("adminPlayer.muted", mute),
  ];
}
