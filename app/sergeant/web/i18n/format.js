/** Numbers, lists, times and the server's own names, for the user's locale. */

import { findMessage, locale, t } from "./messages.js";

/** @type {Map<string, unknown>} */
const formatters = new Map();

/** `Intl` formatters are slow to construct, and pages render often. @template F @param {string} name @param {() => F} createFormatter */
function getFormatter(name, createFormatter) {
  if (!formatters.has(name)) formatters.set(name, createFormatter());
  return /** @type {F} */ (formatters.get(name));
}

/** Formats `value` with `Intl.NumberFormat`. @param {number} value @param {Intl.NumberFormatOptions} [options] */
export const formatNumber = (value, options = {}) =>
  getFormatter(JSON.stringify(options), () => new Intl.NumberFormat(locale, options)).format(value);

/** Formats `value` with one decimal place. @param {number} value */
export const formatDecimal = (value) => formatNumber(value, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

/** Formats `value` as +2, 0 or −2. @param {number} value */
export const formatSigned = (value) => formatNumber(value, { signDisplay: "exceptZero" }).replace("-", "−");

/** Returns `text` with its first letter in upper case. @param {string} text */
export const capitalizeText = (text) => text.charAt(0).toLocaleUpperCase(locale) + text.slice(1);

/** Joins `items` as "A, B and C". @param {string[]} items */
export const formatList = (items) => getFormatter("list", () => new Intl.ListFormat(locale)).format(items);

/** Joins the `parts` that aren't empty, with middle dots. @param {(string | number | false | null | undefined)[]} parts */
export const joinDetails = (...parts) => parts.filter(Boolean).join(" · ");

/** Formats a duration as 9:05 or 1:09:05, rounded up and never negative. @param {number} ms */
export function formatClockTime(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const parts = hours ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":");
}

/** Formats a table's clock as "10 min + 5 s". @param {Api.Clock} clock */
export function formatTimeControl(clock) {
  if (!clock) return t("time.untimed");
  return [clock.initial_s, clock.increment_s].filter(Boolean).map(formatDuration).join(" +\u00a0");
}

/** Formats a duration in the largest unit that divides it. @param {number} seconds */
export function formatDuration(seconds) {
  if (seconds % 60) return t("time.seconds", { count: seconds });
  return seconds % 3600 ? t("time.minutes", { count: seconds / 60 }) : t("time.hours", { count: seconds / 3600 });
}

/** Formats an RFC 3339 time in the user's time zone. @param {string} time @param {Intl.DateTimeFormatOptions} options */
export const formatDateTime = (time, options = { dateStyle: "medium", timeStyle: "short" }) =>
  getFormatter(JSON.stringify(options), () => new Intl.DateTimeFormat(locale, options)).format(new Date(time));

/** Returns a player's name. Only the AI's are translated. @param {Pick<Api.Player, "id" | "name" | "kind">} player */
export const formatPlayerName = ({ id, name, kind }) => (kind === "ai" && findMessage(`player.${id}`)) || name;
