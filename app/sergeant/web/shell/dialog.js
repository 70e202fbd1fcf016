/** The one modal dialog. It closes with the page that opened it. */

import { h } from "../core/dom.js";
import { scheduleRender } from "../core/renderer.js";
import { routerState } from "../core/router.js";
import { t } from "../i18n/messages.js";
import { renderIconButton } from "./icons.js";

/** @type {{ title: string, renderBody: () => Child, isRelevant: () => boolean } | null} */
let currentDialog = null;

/** Whether a dialog covers the page. */
export const isDialogOpen = () => Boolean(currentDialog?.isRelevant());

/**
 * Opens a dialog in place of any other.
 * @param {string} title @param {() => Child} renderBody
 * @param {() => boolean} [isRelevant] The dialog closes as soon as this is false.
 */
export function openDialog(title, renderBody, isRelevant = () => true) {
  const { loadCount } = routerState;
  currentDialog = { title, renderBody, isRelevant: () => routerState.loadCount === loadCount && isRelevant() };
  scheduleRender();
}

/** Closes the dialog, if one is open. */
export function closeDialog() {
  // The browser returns focus to the opener only if the dialog is closed before it is removed.
  document.querySelector("dialog")?.close();
  currentDialog = null;
  scheduleRender();
}

/**
 * Asks before an action that can't be undone. The dialog stays open if the action fails.
 * @param {{ title: string, text: Child, confirmLabel: string, onConfirm: () => Promise<unknown>, isRelevant?: () => boolean }} options
 */
export function openConfirmDialog({ title, text, confirmLabel, onConfirm, isRelevant }) {
  async function confirmAction() {
    const dialog = currentDialog;
    await onConfirm();
    if (currentDialog === dialog) closeDialog();
  }
  const renderBody = () => [
    h("p", text),
    h(
      "div.buttons",
      h("button", { onclick: closeDialog, autofocus: true }, t("dialog.cancel")),
      h("button.danger", { onclick: confirmAction }, confirmLabel),
    ),
  ];
  openDialog(title, renderBody, isRelevant);
}

/**
 * Renders the dialog, or discards one that is no longer relevant.
 * @param {Child} overlay Rendered inside any dialog, since that makes the rest of the page inert.
 * @param {string | null} alertText
 */
export function renderDialog(overlay, alertText) {
  if (!isDialogOpen()) currentDialog = null;
  if (!currentDialog) return overlay;
  return h(
    "dialog",
    {
      key: currentDialog.title,
      "aria-labelledby": "dialog-title",
      mounted: (/** @type {HTMLDialogElement} */ dialog) => dialog.showModal(),
      oncancel: closeDialog,
      onmousedown: (/** @type {Event} */ event) => event.target === event.currentTarget && closeDialog(),
    },
    h(
      "div.dialog-head",
      h("h2", { id: "dialog-title" }, currentDialog.title),
      alertText && h("span.tag", alertText),
      renderIconButton("close", t("dialog.close"), closeDialog),
    ),
    h("div.dialog-body", { tabindex: 0, role: "group", "aria-labelledby": "dialog-title" }, currentDialog.renderBody()),
    overlay,
  );
}
