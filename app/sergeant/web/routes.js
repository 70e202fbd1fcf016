import { loadHomePage } from "./pages/home.js";
import { loadTablePage } from "./table/page.js";

/**
 * Every page. The server has the same list, in app/sergeant/server/client.py. A page's code is fetched when it is
 * first opened, except for the table's, which must be ready when a clock starts.
 * @type {Record<string, PageLoader>}
 */
export const routes = {
  "/": loadHomePage,
  "/admin": async (request) => (await import("./admin/page.js")).loadAdminPage(request),
  "/leaderboards": async (request) => (await import("./players/leaderboards.js")).loadLeaderboardsPage(request),
  "/me": async (request) => (await import("./players/profile.js")).loadOwnProfilePage(request),
  "/players": async (request) => (await import("./players/search.js")).loadPlayerSearchPage(request),
  "/players/:id": async (request) => (await import("./players/profile.js")).loadProfilePage(request),
  "/quick-match": async (request) => (await import("./lobby/quick-match.js")).loadQuickMatchPage(request),
  "/rooms/:id": async (request) => (await import("./lobby/room.js")).loadRoomPage(request),
  "/rules": async (request) => (await import("./pages/rules.js")).loadRulesPage(request),
  "/tables/:id": loadTablePage,
  "/tables/:id/replay": async (request) => (await import("./replay/page.js")).loadReplayPage(request),
  "/tournaments": async (request) => (await import("./tournaments/list.js")).loadTournamentsPage(request),
  "/tournaments/:id": async (request) => (await import("./tournaments/page.js")).loadTournamentPage(request),
};
