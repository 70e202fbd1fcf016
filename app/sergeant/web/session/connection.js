/** This tab's API client, and its feeds. */

import { ApiClient } from "../api/client.js";
import { BASE_URL } from "../core/paths.js";
import { scheduleRender } from "../core/renderer.js";
import { subscribeToWakeUp } from "../core/resource.js";
import { hasStreamLease, leaseEvents } from "./stream-lease.js";
import { discardRejectedToken, token, tokenEvents } from "./token.js";

export const api = new ApiClient({
  baseUrl: BASE_URL,
  getToken: () => token,
  onTokenRejected: discardRejectedToken,
  canStream: () => hasStreamLease,
});
api.connection.addEventListener("change", scheduleRender);

/** Returns another client, whose failing requests also show in the header. @param {Partial<ApiClient["options"]>} [options] */
export const createApiClient = (options) =>
  Object.assign(new ApiClient({ baseUrl: BASE_URL, ...options }), { connection: api.connection });

/** Sends no token, since a banned one fails even a public request, and a 401 would discard a valid one. */
export const anonymousApi = createApiClient();

const reconnect = () => api.reconnect();
leaseEvents.addEventListener("change", () => api.socket.openConnection || reconnect());
// What a feed carries depends on the token that opened it.
tokenEvents.addEventListener("stored", reconnect);
tokenEvents.addEventListener("replaced", reconnect);
addEventListener("online", reconnect);
addEventListener("offline", reconnect);
// After a suspension, a connection may be dead but not yet closed, or hold old messages.
subscribeToWakeUp(reconnect);

/** Whether every request that is being retried reaches the server. */
export const isConnected = () => api.connection.disconnectedAt === null;

/** Subscribes to a channel. Without `onRejected`, a refusal ends the feed silently. @type {typeof api.subscribe} */
export const followFeed = (channel, options) => api.subscribe(channel, { onRejected() {}, ...options });
