/** A chart of each player's cumulative lost tricks. A click goes to the action at that point. */

import { h } from "../core/dom.js";
import { t } from "../i18n/messages.js";

const [WIDTH, HEIGHT] = [320, 170];
const [LEFT, RIGHT, TOP, BOTTOM] = [22, WIDTH - 8, 10, HEIGHT - 18];
const MIN_LABELLED_DEAL_WIDTH = 14;

/**
 * Lays out the chart once.
 * @param {Api.Analysis} analysis @param {Api.MatchRecord} record @param {(action: number) => void} goToAction
 * @returns {(action: number) => Child} Renders it with a cursor at that index of `record.actions`.
 */
export function createLossChart({ decisions, players }, { actions }, goToAction) {
  const maxLoss = Math.max(2, 2 * Math.ceil(Math.max(...players.map(({ loss }) => loss)) / 2));
  /** @param {number} action */
  const scaleX = (action) => LEFT + ((RIGHT - LEFT) * action) / actions.length;
  /** @param {number} loss */
  const scaleY = (loss) => BOTTOM - ((BOTTOM - TOP) * loss) / maxLoss;

  const starts = actions.flatMap(({ deal }, index) => (deal === actions[index - 1]?.deal ? [] : [index]));
  const dealBands = starts.map((start, index) => {
    const [from, to] = [scaleX(start), scaleX(starts[index + 1] ?? actions.length)];
    return [
      index % 2 === 1 && h("rect.band", { x: from, y: TOP, width: to - from, height: BOTTOM - TOP }),
      to - from >= MIN_LABELLED_DEAL_WIDTH &&
        h(
          "text",
          { x: (from + to) / 2, y: HEIGHT - 4, "text-anchor": "middle" },
          to - from > 70 ? t("deal.number", { number: index + 1 }) : index + 1,
        ),
    ];
  });
  const grid = [0, maxLoss / 2, maxLoss].map((loss) => [
    h("path.grid", { d: `M${LEFT} ${scaleY(loss)}H${RIGHT}` }),
    h("text", { x: LEFT - 4, y: scaleY(loss) + 4, "text-anchor": "end" }, loss),
  ]);
  const lines = players.map(({ seat, worst }) => {
    let [total, path] = [0, `M${LEFT} ${BOTTOM}`];
    const marks = [];
    for (const { action, loss } of decisions.filter((decision) => decision.seat === seat && decision.loss > 0)) {
      total += loss;
      path += `H${scaleX(action)}V${scaleY(total)}`;
      if (worst.includes(action))
        marks.push(h("circle", { cx: scaleX(action), cy: scaleY(total), r: 4.5, "data-action": action }));
    }
    return h(`g.series.of-seat-${seat}`, h("path", { d: `${path}H${RIGHT}` }), marks);
  });

  /** @param {MouseEvent} event */
  function goToClickedAction({ target, currentTarget, clientX }) {
    const box = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    const fraction = (((clientX - box.left) / box.width) * WIDTH - LEFT) / (RIGHT - LEFT);
    const marked = /** @type {Element} */ (target).getAttribute("data-action");
    goToAction(
      marked ? Number(marked) : Math.max(0, Math.min(Math.round(fraction * actions.length), actions.length - 1)),
    );
  }

  const [backdrop, series] = [h("g", dealBands, grid), h("g", lines)];
  const label = t("analysis.chartLabel");
  return (action) =>
    h(
      "svg.chart",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label, onclick: goToClickedAction },
      backdrop,
      h("path.cursor", { d: `M${scaleX(action)} ${TOP}V${BOTTOM}` }),
      series,
    );
}
