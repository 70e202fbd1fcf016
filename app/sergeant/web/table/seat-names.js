/** How text refers to each seat. */

import { SEATS } from "../game/cards.js";
import { formatList, formatPlayerName } from "../i18n/format.js";
import { t } from "../i18n/messages.js";

/** @typedef {Pick<Api.Table, "you" | "seats">} Seating */

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

const MAX_NAME_GRAPHEMES = 16;
const segmenter = new Intl.Segmenter();

/** @param {string} name */
function truncateName(name) {
  const graphemes =
    name.length > MAX_NAME_GRAPHEMES ? Array.from(segmenter.segment(name), ({ segment }) => segment) : [];
  return graphemes.length > MAX_NAME_GRAPHEMES ? `${graphemes.slice(0, MAX_NAME_GRAPHEMES - 2).join("")}…` : name;
}

/**
 * Returns a seat's name for use in a sentence: truncated if it is long, numbered if two seats then share it, and
 * isolated if it is right-to-left.
 * @param {Seating} table @param {number} seat
 */
export function formatSeatName({ seats }, seat) {
  const names = seats.map(({ player }) => player && truncateName(formatPlayerName(player)));
  const name = names[seat];
  if (!name) return t("seat.free");
  const sameNameSeats = SEATS.filter((other) => names[other] === name);
  const isolated = RIGHT_TO_LEFT.test(name) ? `\u2068${name}\u2069` : name;
  return sameNameSeats.length > 1 ? `${isolated} ${sameNameSeats.indexOf(seat) + 1}` : isolated;
}

/** Returns "You" or a seat's name, for a heading or a table cell. @param {Seating} table @param {number} seat */
export const formatSeatLabel = (table, seat) => (seat === table.you ? t("seat.you") : formatSeatName(table, seat));

/** Lists `seats` within a sentence, with the viewer first. @param {Seating} table @param {number[]} seats */
export const formatSeatList = (table, seats) =>
  formatList(
    seats
      .toSorted((a, b) => getScreenPosition(table, a) - getScreenPosition(table, b))
      .map((seat) => (seat === table.you ? t("seat.youInList") : formatSeatName(table, seat))),
  );

/**
 * Returns the message values for a sentence in which `seat` acts, perhaps towards `otherSeat`: `name`, `otherName`,
 * and the form `you`, `toYou` or `other`.
 * @param {Seating} table @param {number} seat @param {number} [otherSeat]
 */
export const buildSeatValues = (table, seat, otherSeat) => ({
  form: seat === table.you ? "you" : otherSeat === table.you ? "toYou" : "other",
  name: formatSeatName(table, seat),
  otherName: otherSeat === undefined ? undefined : formatSeatName(table, otherSeat),
});

/** Returns 0 for the viewer's seat, 1 for their left and 2 for their right. A spectator has seat 0's view. @param {Seating} table @param {number} seat */
export const getScreenPosition = ({ you }, seat) => (seat - (you ?? 0) + 3) % 3;
