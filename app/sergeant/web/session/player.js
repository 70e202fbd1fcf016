/** The signed-in player. A visitor becomes a guest at the first action that needs one. */

import { ignoreProblems, Problem } from "../api/problem.js";
import { scheduleRender } from "../core/renderer.js";
import { api } from "./connection.js";
import { storeToken, token } from "./token.js";

/** @type {Api.Player | null} */
export let currentPlayer = null;

/** The ban of the stored token's player. `currentPlayer` is null meanwhile. @type {Api.Sanction | null} */
export let currentBan = null;

/** Fires `change` when the id of `currentPlayer` changes. */
export const sessionEvents = new EventTarget();

/** @type {Promise<Api.Player> | null} */
let pendingGuest = null;

/** Sets `currentPlayer`, and fires `change` if it is a different player. @param {Api.Player | null} player @param {Api.Sanction | null} ban */
export function setCurrentPlayer(player, ban = null) {
  const hasIdChanged = player?.id !== currentPlayer?.id;
  [currentPlayer, currentBan] = [player, ban];
  if (hasIdChanged) sessionEvents.dispatchEvent(new Event("change"));
  scheduleRender();
}

/** Sets `currentPlayer` to the stored token's player, or to null if there is no usable token. @param {AbortSignal} signal */
export async function resumeSession(signal) {
  try {
    setCurrentPlayer(token ? await api.get("/v1/me", { signal }).catch(ignoreProblems("unauthenticated")) : null);
  } catch (error) {
    if (!(error instanceof Problem && error.code === "banned")) throw error;
    setCurrentPlayer(null, error.sanction);
  }
}

/**
 * Returns the current player, after creating a guest if there is none. Concurrent calls create one guest.
 * @param {string} [name] For a new guest.
 * @throws {Problem}
 */
export async function ensurePlayer(name) {
  if (currentPlayer) return currentPlayer;
  if (token) {
    const player = await api.get("/v1/me");
    setCurrentPlayer(player);
    return player;
  }
  pendingGuest ??= createGuest(name).finally(() => {
    pendingGuest = null;
  });
  return pendingGuest;
}

/** @param {string} [name] */
async function createGuest(name) {
  const guest = await api.post("/v1/players", { body: name ? { name } : {} });
  storeToken(guest.token);
  setCurrentPlayer(guest.player);
  return guest.player;
}
