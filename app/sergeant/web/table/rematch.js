/** Offering, accepting and declining a rematch. */

import { h } from "../core/dom.js";
import { Resource } from "../core/resource.js";
import { SEATS } from "../game/cards.js";
import { t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { subscribeToNotices } from "../session/notices.js";
import { navigateToTable } from "../shell/notice-handlers.js";
import { buildSeatValues, formatSeatList } from "./seat-names.js";

/** For a device whose clock is ahead of the server's. */
const MIN_EXPIRY_DELAY_MS = 5000;

/** Returns the render function of the rematch's controls. Its first call starts following the offer. @param {import("./live-table.js").LiveTable} live */
export function createRematchControls(live) {
  const { id, signal } = live;
  const rematch = new Resource(() => api.get(`/v1/tables/${id}/rematch`, { signal }).then(scheduleExpiry));
  let expiryTimer = 0;
  let isFollowing = false;
  let hasSeenOffer = false;

  function followOffer() {
    isFollowing = true;
    rematch.refresh();
    subscribeToNotices(() => rematch.refresh(), signal);
  }
  /** The server sends no notice when an offer times out. @param {Api.Rematch} offer */
  function scheduleExpiry(offer) {
    clearTimeout(expiryTimer);
    if (offer.expires_at) {
      const delayMs = Math.max(Date.parse(offer.expires_at) - Date.now(), MIN_EXPIRY_DELAY_MS);
      expiryTimer = setTimeout(() => rematch.refresh(), delayMs);
    }
    return offer;
  }
  async function agreeToRematch() {
    const agreed = await api.post(`/v1/tables/${id}/rematch`);
    rematch.setValue(scheduleExpiry(agreed));
    if (agreed.table) await navigateToTable(agreed.table);
  }
  async function declineRematch() {
    rematch.setValue(await api.delete(`/v1/tables/${id}/rematch`));
  }
  /** @param {MessageKey} key @param {() => unknown} onclick */
  const renderButton = (key, onclick, isPrimary = false) =>
    h("button", { key, onclick, class: { primary: isPrimary } }, t(key));

  /** @param {Api.Table} table @param {number} you @returns {[status: string | false, controls: Child]} */
  function describeOffer(table, you) {
    const { status, agreed = [], declined = null, withdrawn, table: nextTableId } = rematch.value ?? {};
    if (nextTableId) return [false, h("a.button.primary", { href: `/tables/${nextTableId}` }, t("rematch.go"))];
    if (status !== "offered") {
      const text =
        declined === null
          ? hasSeenOffer && t("rematch.lapsed")
          : t(withdrawn ? "rematch.withdrawn" : "rematch.declined", buildSeatValues(table, declined));
      hasSeenOffer &&= declined === null;
      return [text, renderButton("rematch.offer", agreeToRematch, true)];
    }
    hasSeenOffer = true;
    if (agreed.includes(you)) {
      const undecidedSeats = SEATS.filter((seat) => !agreed.includes(seat) && table.seats[seat].player?.kind !== "ai");
      const text = t("rematch.waiting", { names: formatSeatList(table, undecidedSeats) });
      return [text, renderButton("rematch.withdraw", declineRematch)];
    }
    return [
      t("rematch.offered", { names: formatSeatList(table, agreed) }),
      h(
        "div.pair",
        renderButton("rematch.decline", declineRematch),
        renderButton("rematch.accept", agreeToRematch, true),
      ),
    ];
  }

  return () => {
    const { table } = live;
    if (table.you === null) return null;
    if (!isFollowing) followOffer();
    const [status, controls] = describeOffer(table, table.you);
    return [h("p.rematch-status", { "aria-live": "polite" }, status), controls];
  };
}
