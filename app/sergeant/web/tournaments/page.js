/** Entering, running and following a tournament. */

import { h } from "../core/dom.js";
import { BASE_URL } from "../core/paths.js";
import { scheduleRender } from "../core/renderer.js";
import { renderMessage, t } from "../i18n/messages.js";
import { loadHouseRuleMessages, renderHouseRules } from "../rules/house-rules.js";
import { api, followFeed } from "../session/connection.js";
import { renderCopyField } from "../shell/copy-field.js";
import { renderPlayerLink } from "../shell/lists.js";
import { createOrganiserPanel } from "./organiser-panel.js";
import { renderOwnEntry } from "./own-entry.js";
import { createRoundsPanel } from "./rounds.js";
import { renderStandings } from "./standings.js";
import { describeProgress, formatTournamentSettings } from "./tournament-text.js";

/** Loads `/tournaments/:id`. @type {PageLoader} */
export async function loadTournamentPage({ id, signal }) {
  const fetchTournament = () => api.get(`/v1/tournaments/${id}`, { signal });
  let tournament = await fetchTournament();
  const rounds = createRoundsPanel(() => tournament, signal);
  const organiserPanel = createOrganiserPanel(() => tournament, signal);
  const refreshPanels = () => Promise.all([rounds.refresh(), organiserPanel.refresh()]).then(scheduleRender);
  await Promise.all([refreshPanels(), loadHouseRuleMessages(tournament)]);

  /** @param {Api.Tournament} latest */
  function updateTournament(latest) {
    const hasChanged = latest.version !== tournament.version;
    tournament = latest;
    if (hasChanged) refreshPanels();
    scheduleRender();
  }
  async function reloadTournament() {
    const latest = await fetchTournament();
    if (latest.version >= tournament.version) updateTournament(latest);
  }
  followFeed(`tournaments/${id}`, { signal, onUpdate: updateTournament });

  const render = () =>
    h(
      "div.page",
      h(
        "div",
        h("h1", tournament.name),
        h(
          "p.muted",
          formatTournamentSettings(tournament),
          " · ",
          renderMessage("tournament.organiser", { name: renderPlayerLink(tournament.organiser) }),
        ),
      ),
      h(
        "div.columns.side-first",
        h(
          "div.stack",
          h(
            "section.box",
            h("h2", { "aria-live": "polite" }, describeProgress(tournament)),
            renderHouseRules(tournament),
            renderOwnEntry(tournament, reloadTournament),
            renderCopyField(t("tournament.link"), `${BASE_URL}/tournaments/${id}`),
          ),
          organiserPanel.render(),
        ),
        h("div.stack", renderStandings(tournament), rounds.render()),
      ),
    );
  return { title: tournament.name, render };
}
