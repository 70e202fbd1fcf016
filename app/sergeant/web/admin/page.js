/** The admin's page. Its query selects a section, so each one has a URL. */

import { h } from "../core/dom.js";
import { Resource } from "../core/resource.js";
import { loadMessages, t } from "../i18n/messages.js";
import { renderResource } from "../shell/lists.js";
import { loadAnnouncementsSection } from "./announcements.js";
import { loadAuditSection } from "./audit.js";
import { loadMatchesSection } from "./matches.js";
import { loadOverviewSection } from "./overview.js";
import { loadPlayerSection } from "./player.js";
import { loadPlayersSection } from "./players.js";
import { loadReportsSection } from "./reports.js";
import { adminToken, renderAdminTokenForm, setAdminToken } from "./session.js";

/** @typedef {(query: URLSearchParams, signal: AbortSignal) => Promise<() => Child>} SectionLoader */

/** @satisfies {Record<string, SectionLoader>} */
const SECTIONS = {
  overview: loadOverviewSection,
  reports: loadReportsSection,
  players: (query, signal) => (query.has("id") ? loadPlayerSection : loadPlayersSection)(query, signal),
  matches: loadMatchesSection,
  announcements: loadAnnouncementsSection,
  audit: loadAuditSection,
};
const SECTION_NAMES = /** @type {(keyof typeof SECTIONS)[]} */ (Object.keys(SECTIONS));

/** Loads `/admin`. @type {PageLoader} */
export async function loadAdminPage({ query, signal }) {
  await Promise.all([loadMessages("admin"), loadMessages("community")]);
  if (!adminToken) return { title: t("admin.title"), render: renderAdminTokenForm };
  const sectionName = SECTION_NAMES.find((name) => name === query.get("section")) ?? "overview";
  const section = new Resource(() => SECTIONS[sectionName](query, signal));
  // Not awaited: the other sections stay within reach while this one is retried through an outage.
  section.load();

  const render = () =>
    h(
      "div.page.admin",
      h("link", { rel: "stylesheet", href: new URL("../styles/admin.css", import.meta.url).href }),
      h(
        "div.page-head",
        h("h1", t("admin.title")),
        h("button", { onclick: () => setAdminToken(null) }, t("admin.signOut")),
      ),
      h(
        "nav.chips",
        { "aria-label": t("admin.title") },
        SECTION_NAMES.map((name) =>
          h(
            "a",
            { href: `/admin?section=${name}`, "aria-current": name === sectionName ? "page" : null },
            t(`adminSection.${name}`),
          ),
        ),
      ),
      renderResource(section, (renderSection) => renderSection()),
    );
  return { title: `${t(`adminSection.${sectionName}`)} · ${t("admin.title")}`, render };
}
