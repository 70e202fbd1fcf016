/** The activity bar's rows for a ban, challenges, announcements, a mute and corrected ratings. */

import { h } from "../core/dom.js";
import { Resource } from "../core/resource.js";
import { routerState } from "../core/router.js";
import { StoredSet } from "../core/storage.js";
import { describeSanction } from "../i18n/errors.js";
import { formatSigned } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { api } from "../session/connection.js";
import { currentBan, currentPlayer } from "../session/player.js";
import { getRuleset } from "../session/rulesets.js";
import { announcements, bannerNotices } from "../shell/banners.js";
import { openDialog } from "../shell/dialog.js";
import { renderIconButton } from "../shell/icons.js";
import { describeChallengeOutcome, renderChallengeRows } from "./challenges.js";

/** More would cover a phone's screen. */
const MAX_NOTICE_ROW_COUNT = 2;
const MAX_UNTRUNCATED_LENGTH = 130;

const dismissedIds = new StoredSet("dismissedBanners", 200);

/** The challenges that have ended, by id. A notice has only their status. @type {Map<string, Resource<Api.Challenge>>} */
const endedChallenges = new Map();

/** Renders the rows that aren't dismissed, most urgent first. A table has space for only one. */
export function renderBannerRows() {
  const announcement = announcements.value?.find(
    ({ id, expires_at }) => !dismissedIds.has(id) && !hasPassed(expires_at),
  );
  const rows = [
    currentBan && h("p.urgent", { key: "ban" }, h("span.banner-text", describeSanction("ban", currentBan))),
    ...renderChallengeRows(),
    announcement && renderDismissibleRow(announcement.id, t("banner.announcement", { text: announcement.text })),
    ...renderNoticeRows(),
  ].filter(Boolean);
  return routerState.page?.isFullScreen ? rows.slice(0, 1) : rows;
}

/** @param {string | null} time */
const hasPassed = (time) => time !== null && Date.parse(time) < Date.now();

function renderNoticeRows() {
  const rows = [];
  for (const notice of [...bannerNotices.values()].sort((a, b) => b.seq - a.seq)) {
    const id = `${currentPlayer?.id}:${notice.type === "challenge_changed" ? notice.challenge : notice.seq}`;
    const text = !dismissedIds.has(id) && describeNotice(notice);
    if (text !== false) rows.push(text && renderDismissibleRow(id, text));
    if (rows.length === MAX_NOTICE_ROW_COUNT) break;
  }
  return rows;
}

/** @param {Api.Notice} notice @returns {string | null | false} Null while it loads, and false if there is nothing to say. */
function describeNotice(notice) {
  switch (notice.type) {
    case "mute_changed":
      return notice.mute && !hasPassed(notice.mute.until) ? describeSanction("mute", notice.mute) : t("banner.unmuted");
    case "rating_corrected":
      return t("banner.ratingCorrected", {
        ruleset: getRuleset(notice.ruleset).name,
        rating: `${notice.after}`,
        change: formatSigned(notice.after - notice.before),
      });
    case "challenge_changed": {
      if (notice.status === "pending" || notice.status === "accepted") return false;
      const { value, error } = getEndedChallenge(notice.challenge);
      return error ? t("challenge.ended") : value && describeChallengeOutcome(value);
    }
    default:
      return false;
  }
}

/** Starts to load the challenge on the first call for its `id`. @param {string} id */
function getEndedChallenge(id) {
  let challenge = endedChallenges.get(id);
  if (!challenge) {
    challenge = new Resource(() => api.get(`/v1/challenges/${id}`, { signal: AbortSignal.timeout(15_000) }));
    endedChallenges.set(id, challenge);
    challenge.refresh();
  }
  return challenge;
}

/** A long text is truncated, and opens in a dialog. @param {string} id @param {string} text */
function renderDismissibleRow(id, text) {
  const isTruncated = text.length > MAX_UNTRUNCATED_LENGTH || routerState.page?.isFullScreen;
  const openText = () => openDialog(t("banner.title"), () => h("p.banner-text", text));
  return h(
    "p",
    { key: id },
    h("span.banner-text", { class: { truncated: isTruncated } }, text),
    isTruncated && h("button", { onclick: openText }, t("banner.read")),
    renderIconButton("close", t("toast.dismiss"), () => dismissedIds.add(id)),
  );
}
