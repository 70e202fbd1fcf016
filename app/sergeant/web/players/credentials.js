/** The current player's username, password and recovery codes. */

import { h } from "../core/dom.js";
import { Resource } from "../core/resource.js";
import { describeSanction, explainProblems } from "../i18n/errors.js";
import { t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { subscribeToNotices } from "../session/notices.js";
import { downloadFile } from "../shell/download.js";
import { openFormDialog } from "../shell/form-dialog.js";
import { renderCheckbox } from "../shell/forms.js";
import { renderResource } from "../shell/lists.js";
import { showToast } from "../shell/toasts.js";
import {
  openSignInDialog,
  openSignOutDialog,
  renderNewPasswordField,
  renderPasswordField,
  renderUsernameField,
  storeDeviceKey,
} from "./sign-in.js";

/** @typedef {Api.Reply<"put", "/v1/me/credentials">} Credentials */

/**
 * Loads the current player's account, and returns its section's render function.
 * @param {AbortSignal} signal @param {() => unknown} onTokensRevoked
 */
export async function loadCredentialsSection(signal, onTokensRevoked) {
  const account = new Resource(() => api.get("/v1/me/account", { signal }));
  await account.load();
  subscribeToNotices((notices) => notices.some(({ type }) => type === "mute_changed") && account.refresh(), signal);
  /** The codes are shown in the page, because a stray tap closes a dialog. @type {Credentials | null} */
  let unsavedCredentials = null;

  /** @param {Credentials} credentials */
  function showRecoveryCodes(credentials) {
    storeDeviceKey(credentials);
    unsavedCredentials = credentials;
    account.refresh();
  }

  const openRegistrationDialog = () =>
    openFormDialog({
      title: t("account.register"),
      renderFields: () => [h("p.muted", t("account.registerText")), renderUsernameField(), renderNewPasswordField()],
      submitLabel: t("account.save"),
      onSubmit: ({ username, password }) =>
        api
          .put("/v1/me/credentials", { body: { username, password } })
          .then(showRecoveryCodes, explainProblems({ conflict: "account.usernameTaken" })),
    });

  const openNewCodesDialog = () =>
    openFormDialog({
      title: t("account.newCodes"),
      renderFields: () => [
        h("p.muted", t("account.newCodesText")),
        renderPasswordField(t("account.password"), "password"),
      ],
      submitLabel: t("account.replaceCodes"),
      onSubmit: ({ password }) =>
        api
          .post("/v1/me/recovery-codes", { body: { password } })
          .then(showRecoveryCodes, explainProblems({ forbidden: "account.wrongPassword" })),
    });

  /** @param {Api.OwnAccount} ownAccount */
  const openPasswordDialog = ({ username, can_reset_password }) =>
    openFormDialog({
      title: t("account.changePassword"),
      renderFields: () => [
        // It tells a password manager which entry to update.
        h("input", { hidden: true, autocomplete: "username", value: username }),
        !can_reset_password && renderPasswordField(t("account.currentPassword"), "current"),
        renderNewPasswordField(),
        renderCheckbox(t("account.keepTokens"), "keep"),
      ],
      submitLabel: t("account.setPassword"),
      onSubmit: async ({ current, password, keep }) => {
        await api
          .put("/v1/me/password", { body: { current_password: current, password, keep_tokens: Boolean(keep) } })
          .then(
            storeDeviceKey,
            explainProblems({ forbidden: "account.wrongPassword", unreachable: "account.passwordUnconfirmed" }),
          );
        showToast(t("account.passwordChanged"));
        account.refresh();
        onTokensRevoked();
      },
    });

  const renderGuest = () => [
    h("p", t("account.guestText")),
    h("button.primary", { onclick: openRegistrationDialog }, t("account.register")),
    h(
      "p.muted.centred",
      t("account.haveAccount"),
      " ",
      h("button.link", { onclick: openSignInDialog }, t("account.signIn")),
    ),
  ];

  /** @param {Api.OwnAccount} ownAccount @param {string} username */
  const renderRegistered = (ownAccount, username) => [
    h(
      "div.page-head",
      h("p", t("account.signedInAs", { username })),
      h("button", { onclick: () => openSignOutDialog(username) }, t("account.signOut")),
    ),
    ownAccount.can_reset_password && h("p.down", t("account.canReset")),
    h(
      "div.page-head",
      h("button.link", { onclick: () => openPasswordDialog(ownAccount) }, t("account.changePassword")),
      h("button.link", { onclick: openNewCodesDialog }, t("account.newCodes")),
    ),
    h("p.muted", t("account.codesLeft", { total: ownAccount.recovery_codes_left })),
  ];

  function hideRecoveryCodes() {
    unsavedCredentials = null;
  }

  return () =>
    unsavedCredentials
      ? renderRecoveryCodes(unsavedCredentials, hideRecoveryCodes)
      : h(
          "section.box",
          h("h2", t("account.title")),
          renderResource(account, (ownAccount) => [
            ownAccount.mute && h("p.down", describeSanction("mute", ownAccount.mute)),
            ownAccount.username ? renderRegistered(ownAccount, ownAccount.username) : renderGuest(),
          ]),
        );
}

/** @param {Credentials} credentials @param {() => void} onDone */
function renderRecoveryCodes({ username, recovery_codes }, onDone) {
  const lines = [`${t("account.codesTitle")}: ${username} (${location.host})`, "", ...recovery_codes, ""];
  const downloadCodes = () => downloadFile("sergeant-recovery-codes.txt", new Blob([lines.join("\n")]));
  return h(
    "section.box",
    { key: "codes" },
    h(
      "h2",
      { tabindex: -1, mounted: (/** @type {HTMLElement} */ heading) => setTimeout(() => heading.focus()) },
      t("account.codesTitle"),
    ),
    h("p", t("account.codesText", { username })),
    h(
      "ul.recovery-codes",
      recovery_codes.map((code) => h("li", h("code", code))),
    ),
    h(
      "div.buttons",
      h("button", { onclick: downloadCodes }, t("account.downloadCodes")),
      h("button.primary", { onclick: onDone }, t("account.codesSaved")),
    ),
  );
}
