/** Errors in the user's language. */

import { Problem } from "../api/problem.js";
import { capitalizeText, formatDateTime, formatDuration } from "./format.js";
import { findMessage, language, t } from "./messages.js";

/** Each of these codes has many causes, so the server's English `detail` is shown too. */
const GENERIC_CODES = new Set(["invalid_request", "conflict", "forbidden", "unavailable"]);

/** An error whose message is ready to show. */
export class LocalizedError extends Error {
  /** @param {MessageKey} key @param {number} status The HTTP status that it stands for. */
  constructor(key, status) {
    super(t(key));
    this.status = status;
  }
}

/**
 * Returns a `catch` handler that gives Problems the message that fits one call, and rethrows anything else.
 * @param {Record<string, MessageKey>} keysByCode
 */
export const explainProblems = (keysByCode) => (/** @type {unknown} */ error) => {
  throw error instanceof Problem && error.code in keysByCode
    ? new LocalizedError(keysByCode[error.code], error.status)
    : error;
};

/** Returns a message for any thrown value. An unexpected one is also logged to the console. @param {unknown} error */
export function describeError(error) {
  if (error instanceof LocalizedError) return error.message;
  if (error instanceof Problem) return describeProblem(error);
  if (error instanceof DOMException && error.name === "TimeoutError") return t("problem.unreachable");
  console.error(error);
  return t("error.unexpected");
}

/** Says why, and until when, the player is banned or muted. @param {"ban" | "mute"} type @param {Api.Sanction} sanction */
export const describeSanction = (type, { reason, until }) =>
  t(`sanction.${type}`, { form: until ? "timed" : "other", reason, until: until ? formatDateTime(until) : "" });

/** @param {Problem} problem */
function describeProblem({ code, message, fields, retryAfterMs, sanction, isArchiveOutage }) {
  if (isArchiveOutage) return t("error.archive");
  if (sanction) return describeSanction(code === "banned" ? "ban" : "mute", sanction);
  const fieldErrors = Object.entries(fields).map(
    ([name, reasons]) => `${capitalizeText(name.replaceAll("_", " "))}: ${reasons.join(" ")}`,
  );
  const detail = fieldErrors.join(" ") || message;
  const delayS = retryAfterMs > 60_000 ? 60 * Math.ceil(retryAfterMs / 60_000) : Math.ceil(retryAfterMs / 1000) || 1;
  const text = findMessage(`problem.${code}`, { delay: formatDuration(delayS) });
  if (!text) return detail || t("error.badResponse");
  if (!detail || !GENERIC_CODES.has(code)) return text;
  return language === "en" ? detail : `${text} (${detail})`;
}
