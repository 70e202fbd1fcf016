/** The server's warnings, statistics and charts of load. */

import { h } from "../core/dom.js";
import { Resource, refreshPeriodically } from "../core/resource.js";
import { formatDateTime, formatNumber } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { renderLoadError, renderResource, renderTableHead } from "../shell/lists.js";
import { buildAdminPath, formatHours, renderFilterLinks } from "./controls.js";
import { renderLoadChart } from "./load-chart.js";
import { adminApi } from "./session.js";

const REFRESH_INTERVAL_MS = 15_000;
const RANGES_H = [1, 6, 24];
const MEGABYTE = 1_000_000;

const MEASURES = /** @type {const} */ ([
  "players_online",
  "playing_tables",
  "moves_per_s",
  "requests_per_s",
  "server_errors_per_s",
  "open_streams",
  "pending_jobs",
  "oldest_job_ms",
  "redis_used_bytes",
]);

/** Its requests aren't retried, so that an outage shows as an error. @type {import("./page.js").SectionLoader} */
export async function loadOverviewSection(query, signal) {
  const rangeH = RANGES_H.find((hours) => `${hours}` === query.get("hours")) ?? RANGES_H[0];
  const stats = new Resource(async () => ({
    ...(await adminApi.get("/v1/admin/stats")),
    at: new Date().toISOString(),
  }));
  const reports = new Resource(() => adminApi.get("/v1/admin/reports", { query: { limit: 1 } }));
  // The charts are laid out once per response, not on every render.
  const charts = new Resource(async () =>
    renderCharts((await adminApi.get("/v1/admin/load", { query: { minutes: 60 * rangeH } })).items),
  );
  const refreshAll = () => Promise.all([stats.refresh(), reports.refresh(), charts.refresh()]);
  await refreshAll();
  refreshPeriodically(refreshAll, REFRESH_INTERVAL_MS, signal);

  return () => [
    stats.error
      ? renderLoadError(stats.error, refreshAll)
      : stats.value && renderSummary(stats.value, reports.error ? undefined : reports.value?.count),
    h(
      "section.box",
      h(
        "div.page-head",
        h("h2", t("load.title")),
        renderFilterLinks(
          t("load.title"),
          RANGES_H.map((hours) => [
            buildAdminPath("overview", { hours: `${hours}` }),
            formatHours(hours),
            hours === rangeH,
          ]),
        ),
      ),
      charts.error ? renderLoadError(charts.error, refreshAll) : renderResource(charts, (vnode) => vnode),
    ),
    !stats.error && stats.value && renderDetails(stats.value),
  ];
}

/** @param {Api.LoadSample[]} samples */
const renderCharts = (samples) =>
  h(
    "div.admin-grid",
    MEASURES.map((measure) =>
      renderLoadChart(t(`measure.${measure}`), samples, (sample) =>
        measure === "redis_used_bytes" ? sample[measure] / MEGABYTE : sample[measure],
      ),
    ),
  );

/** @param {Api.Stats} stats */
const listWarnings = ({ warnings, down, draining, redis }) => [
  ...down.map((part) => t("warning.down", { part })),
  ...warnings.map((name) => t(`warning.${name}`)),
  ...(draining ? [t("warning.draining")] : []),
  ...redis
    .filter(({ durable }) => !durable)
    .map(({ durability_problem }) => t("warning.durability", { detail: durability_problem ?? "" })),
];

/** @param {Api.Stats & { at: string }} stats @param {number | undefined} reportCount */
function renderSummary(stats, reportCount) {
  const warnings = listWarnings(stats);
  /** @param {string} label @param {Child} value */
  const renderFigure = (label, value) => h("div", h("dt", label), h("dd", value));
  return h(
    "section.box",
    h(
      "div",
      { role: "status" },
      warnings.length ? warnings.map((text) => h("p.down", h("b", text))) : h("p.up", h("b", t("warning.none"))),
    ),
    h(
      "dl.statistics",
      renderFigure(t("stats.openReports"), h("a", { href: buildAdminPath("reports") }, formatOptional(reportCount))),
      renderFigure(t("measure.players_online"), formatNumber(stats.players_online)),
      renderFigure(t("stats.waitingTables"), formatNumber(stats.tables.waiting)),
      renderFigure(t("measure.playing_tables"), formatNumber(stats.tables.playing)),
      renderFigure(t("stats.finishedMatches"), formatNumber(stats.tables.finished)),
    ),
    h(
      "p.muted",
      t("stats.footer", { version: stats.version, time: formatDateTime(stats.at, { timeStyle: "medium" }) }),
    ),
  );
}

/** @param {number | null | undefined} value */
const formatOptional = (value) => (typeof value === "number" ? formatNumber(value, { maximumFractionDigits: 0 }) : "–");

/** @param {number | null} bytes */
const formatMegabytes = (bytes) => formatOptional(bytes === null ? null : bytes / MEGABYTE);

/** @param {Api.Stats} stats */
const renderDetails = ({ processes, jobs, ai, redis, archive }) =>
  h(
    "div.admin-grid",
    renderDataTable(
      ["stats.processes", "stats.host", "stats.state"],
      processes.map(({ part, host, pid, alive }) => [part, `${host}:${pid}`, t(alive ? "stats.up" : "stats.down")]),
    ),
    jobs.some(({ depth }) => depth > 0) &&
      renderDataTable(
        ["stats.jobs", "stats.pending", "stats.oldestMs"],
        jobs
          .filter(({ depth }) => depth > 0)
          .map(({ kind, depth, oldest_ms }) => [kind, formatNumber(depth), formatOptional(oldest_ms)]),
      ),
    renderDataTable(
      ["stats.ai", "stats.decisions", "stats.meanMs", "stats.fallbacks"],
      ai.map(({ level, decisions, mean_think_ms, fallbacks }) => [
        level,
        ...[decisions, mean_think_ms, fallbacks].map(formatOptional),
      ]),
    ),
    renderDataTable(
      ["stats.redis", "stats.usedMb", "stats.maxMb", "stats.replicas"],
      redis.map(({ shard, version, memory, replicas }) => [
        `${shard} (${version})`,
        formatMegabytes(memory.used_bytes),
        formatMegabytes(memory.max_bytes),
        replicas,
      ]),
    ),
    renderDataTable(
      ["stats.archive", "column.matches", "stats.pending", "stats.freeMb"],
      [
        [
          archive.engine,
          formatOptional(archive.matches),
          formatNumber(archive.pending),
          formatMegabytes(archive.disk_free_bytes),
        ],
      ],
    ),
  );

/** @param {MessageKey[]} titleKeys The first also names the table. @param {Child[][]} rows */
const renderDataTable = (titleKeys, rows) =>
  h(
    "div.box.scrollable",
    { tabindex: 0, role: "group", "aria-label": t(titleKeys[0]) },
    h(
      "table.data-table",
      renderTableHead(...titleKeys.map((key) => t(key))),
      h(
        "tbody",
        rows.map(([name, ...cells]) =>
          h(
            "tr",
            h("th", { scope: "row" }, name),
            cells.map((cell) => h("td", cell)),
          ),
        ),
      ),
    ),
  );
