/** Links, fields and buttons that the admin's sections share. */

import { h } from "../core/dom.js";
import { formatNumber, formatPlayerName } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { openConfirmDialog } from "../shell/dialog.js";
import { renderSelect } from "../shell/forms.js";
import { renderEmptyState } from "../shell/lists.js";
import { showToast } from "../shell/toasts.js";

const HOUR_S = 3600;
const DURATIONS_H = [1, 6, 24, 7 * 24, 30 * 24];

/** Returns the app path of a section. @param {string} section @param {Record<string, string>} [parameters] */
export const buildAdminPath = (section, parameters) => `/admin?${new URLSearchParams({ section, ...parameters })}`;

/** Renders a player's name as a link to their account. The AI has none. @param {Api.Player} player */
export const renderAccountLink = (player) =>
  player.kind === "ai"
    ? formatPlayerName(player)
    : h("a", { href: buildAdminPath("players", { id: player.id }) }, h("bdi", player.name));

/** Renders links that filter a section. @param {string} label @param {[href: string, text: string, isCurrent: boolean][]} links */
export const renderFilterLinks = (label, links) =>
  h(
    "nav.chips",
    { "aria-label": label },
    links.map(([href, text, isCurrent]) => h("a", { href, "aria-current": isCurrent ? "true" : null }, text)),
  );

/** Renders a list's rows and its button for more. @template T @param {import("../shell/lists.js").PagedList<T>} list @param {(item: T) => Child} renderRow */
export const renderPagedRows = ({ items, renderMoreButton }, renderRow) => [
  items.length ? h("ul.rows", items.map(renderRow)) : renderEmptyState(t("admin.none")),
  renderMoreButton(),
];

/** Formats a whole number of hours, in days if it is over one. @param {number} hours */
export const formatHours = (hours) =>
  formatNumber(hours > 24 ? hours / 24 : hours, {
    style: "unit",
    unit: hours > 24 ? "day" : "hour",
    unitDisplay: "long",
  });

/** Renders the `duration` field, whose value is in seconds, or empty for no end. */
export const renderDurationField = () =>
  renderSelect(
    t("admin.duration"),
    "duration",
    [
      ...DURATIONS_H.map((hours) => /** @type {[string, string]} */ ([`${hours * HOUR_S}`, formatHours(hours)])),
      ["", t("admin.noEnd")],
    ],
    `${24 * HOUR_S}`,
  );

/**
 * Renders a button that asks before it runs `action`, and then says that it is done.
 * @param {string} label @param {Child} consequence @param {() => Promise<unknown>} action
 */
export function renderConfirmedButton(label, consequence, action) {
  const onConfirm = () => action().then(() => showToast(t("admin.done", { action: label })));
  return h(
    "button",
    { onclick: () => openConfirmDialog({ title: label, text: consequence, confirmLabel: label, onConfirm }) },
    label,
  );
}
