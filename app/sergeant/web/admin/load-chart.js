/** A line chart of one measure of load over time. */

import { h } from "../core/dom.js";
import { formatDateTime, formatNumber } from "../i18n/format.js";
import { t } from "../i18n/messages.js";

const [WIDTH, HEIGHT] = [320, 120];
const [LEFT, RIGHT, TOP, BOTTOM] = [40, WIDTH - 6, 8, HEIGHT - 20];

/** A longer interval between samples is an outage, and is drawn as a gap. */
const MAX_INTERVAL_MS = 150_000;

/**
 * Renders the chart, from the first sample to the last, with the current and highest values as text.
 * @param {string} title @param {Api.LoadSample[]} samples Oldest first, and at least one.
 * @param {(sample: Api.LoadSample) => number} getValue
 */
export function renderLoadChart(title, samples, getValue) {
  const values = samples.map(getValue);
  const times = samples.map(({ at }) => Date.parse(at));
  const peak = Math.max(...values);
  const axisMax = computeAxisMax(peak);
  const spanMs = times[times.length - 1] - times[0];
  /** @param {number} index */
  const scaleX = (index) => (spanMs ? LEFT + ((RIGHT - LEFT) * (times[index] - times[0])) / spanMs : RIGHT);
  /** @param {number} value */
  const scaleY = (value) => BOTTOM - ((BOTTOM - TOP) * value) / axisMax;
  // "h0" makes an isolated sample a dot.
  const line = values.map((value, index) => {
    const point = `${scaleX(index).toFixed(1)} ${scaleY(value).toFixed(1)}`;
    return index > 0 && times[index] - times[index - 1] <= MAX_INTERVAL_MS ? `L${point}` : `M${point}h0`;
  });
  const summary = t("load.summary", { now: formatValue(values[values.length - 1]), peak: formatValue(peak) });
  const startLabel = formatDateTime(samples[0].at, { weekday: "short", hour: "numeric", minute: "numeric" });
  return h(
    "figure.load-chart",
    h("figcaption", h("b", title), h("span.muted", summary)),
    h(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${title}: ${summary}` },
      [0, axisMax / 2, axisMax].map((value) => [
        h("path.grid", { d: `M${LEFT} ${scaleY(value)}H${RIGHT}` }),
        h(
          "text",
          { x: LEFT - 4, y: scaleY(value) + 4, "text-anchor": "end" },
          formatNumber(value, { notation: "compact" }),
        ),
      ]),
      h("text", { x: LEFT, y: HEIGHT - 4 }, startLabel),
      h("text", { x: RIGHT, y: HEIGHT - 4, "text-anchor": "end" }, t("load.now")),
      h("path.line", { d: line.join("") }),
    ),
  );
}

/** Returns the lowest of 1, 2, 4 and 10 times a power of ten that is at least `peak`. @param {number} peak */
function computeAxisMax(peak) {
  if (peak <= 0) return 2;
  const magnitude = 10 ** Math.floor(Math.log10(peak));
  return magnitude * ([1, 2, 4].find((factor) => factor * magnitude >= peak) ?? 10);
}

/** @param {number} value */
const formatValue = (value) => formatNumber(value, { maximumFractionDigits: 2 });
