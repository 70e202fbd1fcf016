/** Short messages that disappear after a timeout. */

import { h } from "../core/dom.js";
import { scheduleRender } from "../core/renderer.js";
import { isAbortError } from "../core/resource.js";
import { describeError } from "../i18n/errors.js";
import { t } from "../i18n/messages.js";
import { renderIconButton } from "./icons.js";

const TIMEOUT_MS = 7000;
const LINK_TIMEOUT_MS = 30_000;

/** @type {Map<string, { text: string, link?: Child, isError?: boolean, timer: number }>} */
const toasts = new Map();

/**
 * Shows a toast, in place of any with the same `key`, which is its text by default.
 * @param {string} text @param {{ key?: string, link?: Child, isError?: boolean }} [options]
 */
export function showToast(text, { key = text, link, isError } = {}) {
  dismissToast(key);
  toasts.set(key, {
    text,
    link,
    isError,
    timer: setTimeout(() => dismissToast(key), link ? LINK_TIMEOUT_MS : TIMEOUT_MS),
  });
}

/** Removes the toast with this `key`, if there is one. @param {string} key */
export function dismissToast(key) {
  clearTimeout(toasts.get(key)?.timer);
  toasts.delete(key);
  scheduleRender();
}

/** Shows any thrown value, unless it only says that the page was left. @param {unknown} error */
export function showErrorToast(error) {
  if (!isAbortError(error)) showToast(describeError(error), { isError: true });
}

/** Renders the toasts in a live region. */
export const renderToasts = () =>
  h(
    "div.toasts",
    { "aria-live": "polite" },
    [...toasts].map(([key, { text, link, isError }]) =>
      h(
        "div.toast",
        { key, class: { error: isError } },
        h("span", text),
        link && h("span", { onclick: () => dismissToast(key) }, link),
        renderIconButton("close", t("toast.dismiss"), () => dismissToast(key)),
      ),
    ),
  );
