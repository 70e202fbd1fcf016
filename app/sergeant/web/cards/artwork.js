/** The drawings on the cards. A card is 100 wide and 140 high. */

import { h } from "../core/dom.js";

/** Each fills a box of 100 by 100. @type {Record<string, string>} */
export const SUIT_SHAPES = {
  S: "M50 3C26 29 6 42 6 60c0 12 9 20 20 20 8 0 15-4 20-10-1 11-5 19-13 26h34c-8-7-12-15-13-26 5 6 12 10 20 10 11 0 20-8 20-20C94 42 74 29 50 3Z",
  H: "M50 94C22 66 4 50 4 30 4 16 15 7 28 7c10 0 18 6 22 15 4-9 12-15 22-15 13 0 24 9 24 23 0 20-18 36-46 64Z",
  C: "M50 3a21 21 0 0 0-15 36A21.5 21.5 0 1 0 46 68c-1 12-5 21-13 28h34c-8-7-12-16-13-28a21.5 21.5 0 1 0 11-29A21 21 0 0 0 50 3Z",
  D: "M50 1Q67 28 90 50 67 72 50 99 33 72 10 50 33 28 50 1Z",
};

const [LEFT, MIDDLE, RIGHT] = [37, 50, 63];
/** @param {number[]} heights */
const layOutPairs = (...heights) => heights.flatMap((y) => [LEFT, RIGHT].map((x) => [x, y]));
/** @param {number[]} heights */
const layOutSingles = (...heights) => heights.map((y) => [MIDDLE, y]);

/** @type {Record<string, number[][]>} */
const PIP_CENTRES = {
  2: layOutSingles(32, 108),
  3: layOutSingles(32, 70, 108),
  4: layOutPairs(32, 108),
  5: [...layOutPairs(32, 108), ...layOutSingles(70)],
  6: layOutPairs(32, 70, 108),
  7: [...layOutPairs(32, 70, 108), ...layOutSingles(51)],
  8: [...layOutPairs(32, 70, 108), ...layOutSingles(51, 89)],
  9: [...layOutPairs(26, 55, 85, 114), ...layOutSingles(70)],
  T: [...layOutPairs(26, 55, 85, 114), ...layOutSingles(40.5, 99.5)],
};

const ROBE = ["ink", "M27 70V63q2-9 15-11h16q13 2 15 11v7Z"];
const FACE = ["skin", "M41 34h18v10a9 9.5 0 0 1-18 0Z"];
const EYES = ["line", "M45 40.5h2.5m5 0H55"];

/** The top half of each court card, as layers of a colour and a shape. @type {Record<string, string[][]>} */
const COURTS = {
  K: [
    ROBE,
    ["gold", "M35 54l6-2 9 11 9-11 6 2-11 16h-8Z"],
    ["hair", "M39 33h22l3 17H36Z"],
    FACE,
    ["hair", "M41 45q5 2 9-.5 4 2.5 9 .5 0 10-9 15-9-5-9-15Z"],
    ["gold", "M39 35l-3-17 8 8 6-11 6 11 8-8-3 17Z"],
    ["ink", "M38.5 32h23l-.5 3H39Z"],
    EYES,
  ],
  Q: [
    ["hair", "M40 31h20q8 10 7 26H33q-1-16 7-26Z"],
    ROBE,
    ["gold", "M37 53l5-1h16l5 1q-2 15-13 15T37 53Z"],
    ["skin", "M46 50h8l4 3q-1 9-8 9t-8-9Z"],
    FACE,
    ["gold", "M40 35l-3-11 7 4 6-9 6 9 7-4-3 11q-10-3-20 0Z"],
    ["ink", "M47 47.5h6q-3 3.5-6 0ZM50 25l2 3.5-2 3-2-3Z"],
    EYES,
  ],
  J: [
    ROBE,
    ["gold", "M35 54l7-2 20 18H52Z"],
    ["hair", "M39 33h22q5 9 2 16H37q-3-7 2-16Z"],
    FACE,
    ["gold", "M52 30q1-13 17-14-2 13-13 16Z"],
    ["ink", "M35 33q2-9 15-9t14 9l-4 3H40Z"],
    ["line", "M47.5 48h5"],
    EYES,
  ],
};

/** Renders a suit's symbol, centred on `x` and `y`. @param {string} suit @param {number} x @param {number} y @param {number} size */
export function renderPip(suit, x, y, size, upsideDown = false) {
  const transform = `translate(${x} ${y}) scale(${(upsideDown ? -size : size) / 100}) translate(-50 -50)`;
  return h("path", { d: SUIT_SHAPES[suit], transform });
}

/** Renders `half`, and a copy rotated to the other end of the card. @param {Child} half */
export const renderMirrored = (half) => [half, h("g", { transform: "rotate(180 50 70)" }, half)];

/** Renders the pips or the court figure between a card's corners. @param {string} rank @param {string} suit */
export function renderCardPicture(rank, suit) {
  if (rank === "A") return renderPip(suit, MIDDLE, 70, 50);
  if (rank in PIP_CENTRES)
    return PIP_CENTRES[rank].map(([x, y]) => renderPip(suit, x, y, "9T".includes(rank) ? 19 : 22, y > 70));
  return [
    h("rect.frame", { x: 27, y: 11, width: 46, height: 118, rx: 3 }),
    renderMirrored(COURTS[rank].map(([colour, d]) => h(`path.${colour}`, { d }))),
  ];
}
