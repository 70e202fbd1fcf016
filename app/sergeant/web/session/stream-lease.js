/**
 * The tab that was last opened or focused has the lease. It opens new matches, and it alone streams where WebSockets
 * are blocked: each stream holds one of the six HTTP/1.1 connections that a browser allows for all its tabs together.
 */

const channel = new BroadcastChannel("sergeant.streams");

/** Fires `change` when this tab gains or loses the lease. */
export const leaseEvents = new EventTarget();

export let hasStreamLease = false;

/** @param {boolean} isHeld */
function setLease(isHeld) {
  if (isHeld === hasStreamLease) return;
  hasStreamLease = isHeld;
  leaseEvents.dispatchEvent(new Event("change"));
}

function acquireLease() {
  if (document.hidden) return;
  channel.postMessage("acquired");
  setLease(true);
}

channel.addEventListener("message", () => setLease(false));
for (const type of ["focus", "pointerdown", "keydown", "visibilitychange"]) {
  addEventListener(type, () => hasStreamLease || acquireLease());
}
acquireLease();
