/** The whole page is one function of the state. It is rendered after every DOM event, and on `scheduleRender()`. */

import { patchTree } from "./dom.js";
import { extendTapGuard, installTapGuard } from "./tap-guard.js";

let renderRoot = () => {};
let isRenderScheduled = false;

/**
 * Starts rendering into `root`. An element whose handler returns a promise ignores events until that settles.
 * @param {Element} root @param {() => Child} renderApp
 * @param {(error: unknown) => void} reportError Gets whatever a handler throws.
 */
export function mountApp(root, renderApp, reportError) {
  /** @type {import("./dom.js").Dispatch} */
  async function dispatchToHandler(handler, event) {
    const element = /** @type {Element} */ (event.currentTarget);
    if (event.type === "submit") event.preventDefault();
    if (element.hasAttribute("aria-busy")) return;
    try {
      const result = handler(event);
      if (result instanceof Promise) {
        element.setAttribute("aria-busy", "true");
        extendTapGuard(result);
        scheduleRender();
        await result;
      }
    } catch (error) {
      reportError(error);
    }
    element.removeAttribute("aria-busy");
    scheduleRender();
  }

  installTapGuard();
  renderRoot = () => patchTree(root, [renderApp()], dispatchToHandler);
  scheduleRender();
}

/** Renders the page in a microtask. Calls before then are coalesced. */
export function scheduleRender() {
  if (isRenderScheduled) return;
  isRenderScheduled = true;
  queueMicrotask(() => {
    isRenderScheduled = false;
    renderRoot();
  });
}

/** Renders twice a second, for clocks and countdowns, until `signal` aborts. @param {AbortSignal} signal */
export function renderPeriodically(signal) {
  const timer = setInterval(() => document.hidden || scheduleRender(), 500);
  signal.addEventListener("abort", () => clearInterval(timer));
}
