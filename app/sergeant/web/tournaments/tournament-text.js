/** A tournament's settings and progress. */

import { formatDateTime, joinDetails } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { formatTableSettings } from "../table/settings-text.js";

/** Whether it has neither finished nor been cancelled. @param {Api.TournamentSummary} tournament */
export const isInProgress = ({ status }) => status === "waiting" || status === "playing";

/** Whether a round has yet to be paired, so that an entry can still count. @param {Api.TournamentSummary} tournament */
export const hasRoundsLeft = (tournament) => isInProgress(tournament) && tournament.round < tournament.rounds;

/** Formats the settings as one line. @param {Api.TournamentSummary} tournament */
export const formatTournamentSettings = (tournament) =>
  joinDetails(
    formatTableSettings(tournament),
    t("tournament.format", {
      count: tournament.rounds,
      deals: t("count.deals", { count: tournament.deals_per_round }),
    }),
    tournament.players !== "all" && t(`tournament.only.${tournament.players}`),
    tournament.entry === "approval" && t("tournament.byApproval"),
    tournament.rated && t("table.rated"),
  );

/** Says when it starts, which round it is in, or that it has ended. @param {Api.TournamentSummary} tournament */
export function describeProgress({ status, starts_at, round, rounds, next_round_at }) {
  switch (status) {
    case "waiting":
      return starts_at ? t("tournament.startsAt", { time: formatDateTime(starts_at) }) : t("tournament.startsManually");
    case "playing":
      return next_round_at
        ? t("tournament.nextRoundAt", {
            round: round + 1,
            time: formatDateTime(next_round_at, { timeStyle: "medium" }),
          })
        : t("tournament.roundOf", { round, rounds });
    case "finished":
      return t("tournament.finished");
    case "cancelled":
      return t("tournament.cancelled");
  }
}
