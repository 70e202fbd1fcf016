/** The data of the activity bar's challenges, announcements and sanctions. Their code is fetched when there is one. */

import { h } from "../core/dom.js";
import { Resource, subscribeToWakeUp } from "../core/resource.js";
import { routerEvents } from "../core/router.js";
import { loadMessages, t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { subscribeToNotices } from "../session/notices.js";
import { currentBan, currentPlayer, sessionEvents } from "../session/player.js";

const createRetryOptions = () => ({ signal: AbortSignal.timeout(60_000) });

/** The pending challenges from and to the current player. */
export const challenges = new Resource(async () =>
  currentPlayer ? (await api.get("/v1/challenges", createRetryOptions())).items : [],
);

export const announcements = new Resource(async () =>
  currentBan ? [] : (await api.get("/v1/announcements", createRetryOptions())).items,
);

/** The latest notice about each challenge, each corrected rating and the mute, oldest first. @type {Map<string, Api.Notice>} */
export const bannerNotices = new Map();

const bannerModule = new Resource(
  async () => (await Promise.all([import("../community/banner-rows.js"), loadMessages("community")]))[0],
);
let isModuleRequested = false;

/** Keeps the banners' data current from now on. */
export function startBannerTracking() {
  const refreshAll = () => Promise.all([challenges.refresh(), announcements.refresh()]);
  sessionEvents.addEventListener("change", () => {
    challenges.setValue([]);
    bannerNotices.clear();
  });
  subscribeToNotices((notices, isBacklog) => {
    for (const notice of notices) {
      if (notice.type === "challenge_changed") bannerNotices.set(notice.challenge, notice);
      if (notice.type === "rating_corrected") bannerNotices.set(notice.ruleset, notice);
      if (notice.type === "mute_changed") bannerNotices.set(notice.type, notice);
    }
    if (isBacklog || notices.some(({ type }) => /^(challenge|announcement)/.test(type))) refreshAll();
  });
  routerEvents.addEventListener("load", () => {
    // A visitor has no notices.
    if (!currentPlayer || challenges.error || announcements.error) refreshAll();
  });
  subscribeToWakeUp(refreshAll);
}

/** Returns the pending challenges that the current player has yet to answer. */
export const listUnansweredChallenges = () =>
  challenges.value?.filter(
    ({ challenger, accepted }) => ![challenger.id, ...accepted].includes(currentPlayer?.id ?? ""),
  ) ?? [];

/** Renders the banners, as rows of the activity bar. */
export function renderBanners() {
  if (
    !isModuleRequested &&
    (currentBan || bannerNotices.size || challenges.value?.length || announcements.value?.length)
  ) {
    isModuleRequested = true;
    bannerModule.load();
  }
  if (!bannerModule.error) return bannerModule.value?.renderBannerRows();
  // A browser may cache a failed import until the page is reloaded.
  return h(
    "p",
    h("span", t("problem.unreachable")),
    h("button", { onclick: () => location.reload() }, t("error.retry")),
  );
}
