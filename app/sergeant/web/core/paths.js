/**
 * A proxy may serve the site under a path prefix, such as `/cards/`. The rest of the client uses app paths, which
 * start with `/` and omit the prefix.
 */

/** The site's URL, with its prefix and no trailing slash. */
export const BASE_URL = import.meta.url.replace(/\/static\/(@[^/]+\/)?core\/paths\.js$/, "");

const PREFIX = new URL(`${BASE_URL}/`).pathname.slice(0, -1);

/** Returns the URL path of an app path. @param {string} appPath */
export const addPathPrefix = (appPath) => PREFIX + appPath;

/** Returns the app path of `url`, by default the current page's, or "" if it is outside the site. @param {{ href: string, pathname: string }} url */
export const getAppPath = (url = location) =>
  url.href.startsWith(`${BASE_URL}/`) ? url.pathname.slice(PREFIX.length) : "";
