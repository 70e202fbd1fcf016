import { h } from "../core/dom.js";
import { closeDialog, openDialog } from "./dialog.js";
import { readFormValues } from "./forms.js";

/**
 * Opens a dialog with a form. It closes when `onSubmit` resolves, and keeps its input if that rejects.
 * @param {object} options
 * @param {string} options.title
 * @param {() => Child} options.renderFields
 * @param {string} options.submitLabel
 * @param {(values: Record<string, string>) => Promise<unknown>} options.onSubmit
 * @param {() => boolean} [options.isRelevant] As for `openDialog`.
 */
export function openFormDialog({ title, renderFields, submitLabel, onSubmit, isRelevant }) {
  /** @param {Event} event */
  async function submitForm(event) {
    const form = /** @type {Element} */ (event.currentTarget);
    await onSubmit(readFormValues(event));
    // Another dialog may have replaced this one during the request.
    if (form.isConnected) closeDialog();
  }
  const renderBody = () => h("form.stack", { onsubmit: submitForm }, renderFields(), h("button.primary", submitLabel));
  openDialog(title, renderBody, isRelevant);
}
