/** The admin token and its API client. The token is kept for this tab only, apart from any player's. */

import { h } from "../core/dom.js";
import { openCurrentPage } from "../core/router.js";
import { explainProblems, LocalizedError } from "../i18n/errors.js";
import { t } from "../i18n/messages.js";
import { createApiClient } from "../session/connection.js";
import { readFormValues, renderField } from "../shell/forms.js";

const STORAGE_KEY = "sergeant.adminToken";

/** @type {string | null} */
export let adminToken = null;
try {
  adminToken = sessionStorage.getItem(STORAGE_KEY);
} catch {
  // Storage is blocked.
}

export const adminApi = createApiClient({
  getToken: () => adminToken,
  onTokenRejected: () => setAdminToken(null),
});

/** Stores `token`, or removes it if it is null, and opens the page again. @param {string | null} token */
export function setAdminToken(token) {
  adminToken = token;
  try {
    if (token) sessionStorage.setItem(STORAGE_KEY, token);
    else sessionStorage.removeItem(STORAGE_KEY);
  } catch {
    // Storage is blocked, so the token lasts until a reload.
  }
  return openCurrentPage();
}

/** Renders the form that checks an admin token and stores it. */
export const renderAdminTokenForm = () =>
  h(
    "div.page.narrow",
    h("h1", t("admin.title")),
    h(
      "form.box",
      { onsubmit: signIn },
      h("p.muted", t("admin.tokenText")),
      renderField(
        t("admin.token"),
        h("input", { name: "token", type: "password", required: true, autocomplete: "off" }),
      ),
      h("button.primary", t("admin.signIn")),
    ),
  );

/** @param {Event} event */
async function signIn(event) {
  const token = readFormValues(event).token.trim();
  if (!/^[ -~]+$/.test(token)) throw new LocalizedError("admin.wrongToken", 401);
  await adminApi
    .get("/v1/admin/load", { query: { minutes: 1 }, headers: { Authorization: `Bearer ${token}` } })
    .catch(explainProblems({ unauthenticated: "admin.wrongToken", forbidden: "admin.wrongToken" }));
  await setAdminToken(token);
}
