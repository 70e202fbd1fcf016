/** Signing in with a password, a recovery code or a token, and signing out. */

import { ignoreProblems } from "../api/problem.js";
import { h } from "../core/dom.js";
import { openCurrentPage } from "../core/router.js";
import { readStoredValue, writeStoredValue } from "../core/storage.js";
import { explainProblems, LocalizedError } from "../i18n/errors.js";
import { t } from "../i18n/messages.js";
import { anonymousApi, api } from "../session/connection.js";
import { currentPlayer, setCurrentPlayer } from "../session/player.js";
import { storeToken } from "../session/token.js";
import { openConfirmDialog, openDialog } from "../shell/dialog.js";
import { openFormDialog } from "../shell/form-dialog.js";
import { readFormValues, renderField } from "../shell/forms.js";
import { showToast } from "../shell/toasts.js";

/** Attributes that stop a phone's keyboard from changing what is typed. */
export const VERBATIM_INPUT = { required: true, autocapitalize: "none", autocorrect: "off", spellcheck: "false" };

/** Keeps the key that exempts this browser from limits on strangers' guesses. It outlasts a sign-out. @param {{ device_key: string }} reply */
export const storeDeviceKey = ({ device_key }) => writeStoredValue("deviceKey", device_key);

/** Renders the `username` field. */
export const renderUsernameField = () =>
  renderField(t("account.username"), h("input", { name: "username", autocomplete: "username", ...VERBATIM_INPUT }));

/** Renders a field for the existing password. @param {string} label @param {string} name */
export const renderPasswordField = (label, name) =>
  renderField(label, h("input", { name, type: "password", autocomplete: "current-password", required: true }));

/** Renders the `password` field for a new password, with a checkbox that reveals it. */
export function renderNewPasswordField() {
  /** @param {{ target: HTMLInputElement }} event */
  function revealPassword({ target }) {
    /** @type {HTMLFormElement} */ (target.form).password.type = target.checked ? "text" : "password";
  }
  const attributes = { name: "password", type: "password", autocomplete: "new-password", minlength: 8 };
  return [
    renderField(t("account.newPassword"), h("input", { ...attributes, ...VERBATIM_INPUT })),
    h("label.check", h("input", { type: "checkbox", onchange: revealPassword }), h("span", t("account.showPassword"))),
  ];
}

/** Renders the sign-in form, with links to the other two ways in. */
export const renderSignInForm = () =>
  h(
    "form.stack",
    { onsubmit: signInWithPassword },
    renderGuestWarning(),
    renderUsernameField(),
    renderPasswordField(t("account.password"), "password"),
    h(
      "div.page-head",
      h("button.link", { type: "button", onclick: openRecoveryDialog }, t("account.forgotPassword")),
      h("button.link", { type: "button", onclick: openTokenDialog }, t("account.signInTitle")),
    ),
    h("button.primary", t("account.signIn")),
  );

/** Opens the sign-in form for a guest. */
export const openSignInDialog = () => openDialog(t("account.signIn"), renderSignInForm);

const renderGuestWarning = () => currentPlayer && h("p", t("account.signInText", { name: currentPlayer.name }));

/** @param {{ token: string | null, player: Api.Player | null }} session */
async function switchSession({ token, player }) {
  storeToken(token);
  setCurrentPlayer(player);
  await openCurrentPage();
}

/** @param {Event} event */
async function signInWithPassword(event) {
  const { username, password } = readFormValues(event);
  const session = await anonymousApi
    .post("/v1/sessions", { body: { username, password, device_key: readStoredValue("deviceKey") } })
    .catch(explainProblems({ unauthenticated: "account.wrongCredentials" }));
  storeDeviceKey(session);
  await switchSession(session);
}

const openRecoveryDialog = () =>
  openFormDialog({
    title: t("account.recoverTitle"),
    renderFields: () => [
      h("p.muted", t("account.recoverText")),
      renderUsernameField(),
      renderField(t("account.recoveryCode"), h("input", { name: "code", autocomplete: "off", ...VERBATIM_INPUT })),
      renderNewPasswordField(),
    ],
    submitLabel: t("account.setPassword"),
    onSubmit: async ({ username, code, password }) => {
      const session = await anonymousApi
        .post("/v1/recoveries", { body: { username, recovery_code: code, password } })
        .catch(explainProblems({ unauthenticated: "account.wrongCode", unreachable: "account.passwordUnconfirmed" }));
      storeDeviceKey(session);
      showToast(t("account.passwordChanged"));
      await switchSession(session);
    },
  });

const openTokenDialog = () =>
  openFormDialog({
    title: t("account.signInTitle"),
    renderFields: () => [
      h("p.muted", t("account.tokenText")),
      renderGuestWarning(),
      renderField(t("account.token"), h("input", { name: "token", autocomplete: "off", ...VERBATIM_INPUT })),
    ],
    submitLabel: t("account.signIn"),
    onSubmit: async (values) => {
      const token = values.token.trim();
      if (!/^[!-~]+$/.test(token)) throw new LocalizedError("account.unknownToken", 401);
      const player = await anonymousApi
        .get("/v1/me", { headers: { Authorization: `Bearer ${token}` } })
        .catch(explainProblems({ unauthenticated: "account.unknownToken" }));
      await switchSession({ token, player });
    },
  });

/** Asks whether to sign out, which revokes this browser's token. @param {string} username */
export const openSignOutDialog = (username) =>
  openConfirmDialog({
    title: t("account.signOut"),
    text: t("account.signOutText", { username }),
    confirmLabel: t("account.signOut"),
    onConfirm: async () => {
      await api.delete("/v1/sessions/current").catch(ignoreProblems("unauthenticated"));
      await switchSession({ token: null, player: null });
    },
  });
