/** The bearer token that all of this browser's tabs share. */

import { readStoredValue, subscribeToStoredValue, writeStoredValue } from "../core/storage.js";

/** @type {string | null} */
export let token = readStoredValue("token");

/** Fires `stored` when this tab changes the token, `replaced` when another does, and `rejected` after a 401. */
export const tokenEvents = new EventTarget();

/** Sets the token for all tabs. Null signs them out. @param {string | null} value */
export function storeToken(value) {
  token = value;
  writeStoredValue("token", value);
  tokenEvents.dispatchEvent(new Event("stored"));
}

/** Signs out, unless `rejectedToken` has already been replaced. @param {string} rejectedToken */
export function discardRejectedToken(rejectedToken) {
  if (token !== rejectedToken) return;
  storeToken(null);
  tokenEvents.dispatchEvent(new Event("rejected"));
}

subscribeToStoredValue("token", () => {
  token = readStoredValue("token");
  tokenEvents.dispatchEvent(new Event("replaced"));
});
