/** Starts the client: the catalogue, the session, then the page at the current URL. */

import { preferences } from "./core/preferences.js";
import { mountApp, scheduleRender } from "./core/renderer.js";
import { openCurrentPage, routerState, startRouter } from "./core/router.js";
import { loadCatalog, locale, t } from "./i18n/messages.js";
import { routes } from "./routes.js";
import { startActivityTracking } from "./session/activity.js";
import { subscribeToNotices } from "./session/notices.js";
import { resumeSession } from "./session/player.js";
import { loadRulesets } from "./session/rulesets.js";
import { tokenEvents } from "./session/token.js";
import { startBannerTracking } from "./shell/banners.js";
import { renderLayout } from "./shell/layout.js";
import { handleNotices } from "./shell/notice-handlers.js";
import { showErrorToast, showToast } from "./shell/toasts.js";

const appSignal = new AbortController().signal;

// These URLs are relative, and a browser may resolve them again after the router has changed the page's URL.
for (const link of document.querySelectorAll("link"))
  if (link.rel !== "stylesheet") link.setAttribute("href", link.href);

await loadCatalog([preferences.language, ...navigator.languages]);
document.documentElement.lang = locale;

mountApp(/** @type {Element} */ (document.getElementById("app")), renderLayout, showErrorToast);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showErrorToast(event.reason);
});

subscribeToNotices(handleNotices);
startActivityTracking();
startBannerTracking();
tokenEvents.addEventListener("replaced", () => resumeSession(appSignal).then(openCurrentPage));
tokenEvents.addEventListener("rejected", () => {
  showToast(t("account.signedOut"));
  if (routerState.loadCount) resumeSession(appSignal).then(openCurrentPage);
});

try {
  await Promise.all([resumeSession(appSignal), loadRulesets(appSignal)]);
  await startRouter(routes);
} catch (error) {
  Object.assign(routerState, { error, loadCount: 1 });
  scheduleRender();
}
