/** What surrounds every page: the header, the activity bar, dialogs and toasts. */

import { h } from "../core/dom.js";
import { getAppPath } from "../core/paths.js";
import { routerState } from "../core/router.js";
import { describeError } from "../i18n/errors.js";
import { t } from "../i18n/messages.js";
import { listUnattendedTables } from "../session/activity.js";
import { isConnected } from "../session/connection.js";
import { currentPlayer } from "../session/player.js";
import { renderActivityBar } from "./activity-bar.js";
import { listUnansweredChallenges } from "./banners.js";
import { renderDialog } from "./dialog.js";
import { renderIcon, renderIconButton } from "./icons.js";
import { openSettingsDialog } from "./settings.js";
import { updateTabStatus } from "./tab-status.js";
import { renderToasts } from "./toasts.js";

/** @type {{ key: MessageKey, href: string, pathPattern: RegExp }[]} */
const SECTIONS = [
  { key: "nav.play", href: "/", pathPattern: /^\/(quick-match)?$/ },
  { key: "nav.lobby", href: "/rooms/main", pathPattern: /^\/rooms/ },
  { key: "nav.tournaments", href: "/tournaments", pathPattern: /^\/tournaments/ },
  { key: "nav.leaders", href: "/leaderboards", pathPattern: /^\/leaderboards/ },
  { key: "nav.rules", href: "/rules", pathPattern: /^\/rules/ },
];

/** Renders the whole document body, and updates the tab's title and icon. */
export function renderLayout() {
  const { page, error, loadCount } = routerState;
  const isNeededElsewhere = listUnattendedTables().some(({ turn }) => turn);
  const alertText = page?.getAlertText?.() ?? (isNeededElsewhere ? t("activity.turnElsewhere") : null);
  // At a table, a challenge must not take the alert that announces a turn.
  const challengeText = !page?.isFullScreen && listUnansweredChallenges().length ? t("activity.challenge") : null;
  updateTabStatus(page?.title ?? t(loadCount ? "error.notFoundTitle" : "list.loading"), alertText ?? challengeText);
  return h(
    "div.layout",
    { class: { "full-screen": page?.isFullScreen } },
    renderHeader(),
    renderActivityBar(),
    h(
      "main",
      { key: loadCount, tabindex: -1, mounted: focusMain },
      page ? page.render() : loadCount > 0 && renderPageError(error),
    ),
    renderDialog(renderToasts(), alertText),
  );
}

/** Makes a screen reader start each new page from its top. @param {HTMLElement} main */
function focusMain(main) {
  if (routerState.loadCount > 1 && !main.contains(document.activeElement)) main.focus({ preventScroll: true });
}

const renderHeader = () =>
  h(
    "header.site-header",
    h("a.brand", { href: "/" }, renderIcon("logo"), "Sergeant"),
    h(
      "nav",
      { "aria-label": t("nav.label") },
      SECTIONS.map(({ key, href, pathPattern }) =>
        h("a", { href, "aria-current": pathPattern.test(getAppPath()) ? "page" : null }, t(key)),
      ),
    ),
    h(
      "p.connection",
      { role: "status", class: { lost: !isConnected() } },
      h("span", t(isConnected() ? "connection.online" : "connection.reconnecting")),
    ),
    h(
      "a.me",
      { href: "/me", "aria-label": [t("profile.mine"), currentPlayer?.name].filter(Boolean).join(": ") },
      renderIcon("person"),
      h("bdi", currentPlayer?.name),
    ),
    renderIconButton("settings", t("settings.title"), openSettingsDialog),
  );

/** @param {unknown} error */
function renderPageError(error) {
  const isNotFound = !error || /** @type {{ status?: number }} */ (error).status === 404;
  return h(
    "div.page.narrow.centred",
    h("h1", t(isNotFound ? "error.notFoundTitle" : "error.pageTitle")),
    h("p", error ? describeError(error) : t("error.noPage")),
    h(
      "div.buttons",
      !isNotFound && h("button", { onclick: () => location.reload() }, t("error.retry")),
      h("a.button.primary", { href: "/" }, t("error.goHome")),
    ),
  );
}
