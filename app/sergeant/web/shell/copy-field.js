import { h } from "../core/dom.js";
import { t } from "../i18n/messages.js";
import { renderField } from "./forms.js";
import { showToast } from "./toasts.js";

/** Renders a read-only field with a button that copies it. @param {string} label @param {string} value */
export const renderCopyField = (label, value) =>
  h(
    "form.inline",
    { onsubmit: copyInputValue },
    renderField(label, h("input", { value, readonly: true })),
    h("button", { "aria-label": t("copy.buttonLabel", { label }) }, t("copy.button")),
  );

/** @param {Event} event */
function copyInputValue(event) {
  /** @type {HTMLFormElement} */ (event.currentTarget).querySelector("input")?.select();
  // Unlike `navigator.clipboard`, this works on plain HTTP too.
  showToast(t(document.execCommand("copy") ? "copy.done" : "copy.failed"));
}
