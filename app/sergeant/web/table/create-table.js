import { createIdempotentOptions } from "../api/client.js";
import { navigateTo } from "../core/router.js";
import { t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { ensurePlayer } from "../session/player.js";

export const LEVELS = /** @type {const} */ (["beginner", "easy", "medium", "hard", "expert"]);

/** Returns the AI's levels with their names. @returns {import("../shell/forms.js").Options} */
export const listLevelOptions = () => LEVELS.map((level) => [level, t(`level.${level}`)]);

/**
 * Creates a table, as a new guest if need be, and opens its page.
 * @param {Api.NewTable} settings
 * @throws {import("../api/problem.js").Problem}
 */
export async function createAndOpenTable(settings) {
  await ensurePlayer();
  const table = await api.post("/v1/tables", { body: settings, ...createIdempotentOptions() });
  await navigateTo(buildTablePath(table.id, table.invite));
}

/** Returns the app path of a table or its subpage, with any invite. @param {string} id @param {string | null | undefined} invite */
export const buildTablePath = (id, invite, subpage = "") =>
  `/tables/${id}${subpage}${invite ? `?${new URLSearchParams({ invite })}` : ""}`;
