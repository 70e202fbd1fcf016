/** Opens the page that the URL names, and keeps Back and Forward working. */

import { addPathPrefix, getAppPath } from "./paths.js";
import { scheduleRender } from "./renderer.js";

/**
 * @typedef {{ id: string, query: URLSearchParams, signal: AbortSignal }} PageRequest `signal` aborts on leaving the page.
 * @typedef {object} Page
 * @property {string} title
 * @property {() => Child} render
 * @property {boolean} [isFullScreen]
 * @property {() => string | null} [getAlertText] Why the player is needed now, if they are.
 * @property {() => boolean} [isInTimedMatch] Whether the player's clock can run on this page.
 * @typedef {(request: PageRequest) => Page | Promise<Page>} PageLoader
 */

/** @type {{ page: Page | null, error: unknown, loadCount: number }} */
export const routerState = { page: null, error: null, loadCount: 0 };

/** Fires `navigate` before each page loads, and `load` after it has opened or failed to. */
export const routerEvents = new EventTarget();

/** @type {Record<string, PageLoader>} */
let routes = {};
let pageController = new AbortController();

/** Opens the current page, and handles links from now on. @param {Record<string, PageLoader>} routeTable By app path, where `:id` stands for one segment. */
export function startRouter(routeTable) {
  routes = routeTable;
  addEventListener("popstate", openCurrentPage);
  addEventListener("click", followLink);
  return openCurrentPage();
}

/** Adds a history entry and opens its page. @param {string} path An app path, with any query. */
export function navigateTo(path) {
  if (path !== getAppPath() + location.search) history.pushState(null, "", addPathPrefix(path));
  return openCurrentPage().then(() => scrollTo(0, 0));
}

/** Sets parameters in the URL without adding a history entry. @param {Record<string, string>} parameters */
export function replaceQueryParameters(parameters) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  history.replaceState(null, "", url);
}

/** Loads the page at the current URL. The old page stays until the new one is ready. A failure sets `routerState.error`. */
export async function openCurrentPage() {
  pageController.abort();
  pageController = new AbortController();
  const { signal } = pageController;
  routerEvents.dispatchEvent(new Event("navigate"));
  const route = matchRoute(getAppPath());
  let page = null;
  let error = null;
  try {
    page = await route?.loadPage({ id: route.id, query: new URLSearchParams(location.search), signal });
  } catch (caught) {
    error = caught;
  }
  if (signal.aborted) return;
  Object.assign(routerState, { page, error, loadCount: routerState.loadCount + 1 });
  routerEvents.dispatchEvent(new Event("load"));
  scheduleRender();
}

/** @param {string} path */
function matchRoute(path) {
  for (const [pattern, loadPage] of Object.entries(routes)) {
    const match = path.match(`^${pattern.replace(":id", "([\\w-]+)")}/?$`);
    if (match) return { loadPage, id: match[1] };
  }
  return null;
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = /** @type {Element} */ (event.target).closest("a");
  const opensNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || opensNewTab || !matchRoute(getAppPath(link))) return;
  event.preventDefault();
  navigateTo(getAppPath(link) + link.search);
}
