/** The state of a table's page: its feed, its clocks, the selected cards and the player's actions. */

import { ignoreProblems } from "../api/problem.js";
import { scheduleRender } from "../core/renderer.js";
import { openCurrentPage } from "../core/router.js";
import { HISTORY_EVENT_COUNT } from "../game/history.js";
import { explainProblems } from "../i18n/errors.js";
import { api, followFeed } from "../session/connection.js";
import { AnimationQueue } from "./animation-queue.js";
import { TournamentInfo } from "./tournament-info.js";

/** @typedef {Api.Action extends infer Each ? (Each extends unknown ? Omit<Each, "turn"> : never) : never} TurnAction */

const CONFIRMATION_TIMEOUT_MS = 4000;
const DEADLINE_GRACE_MS = 2000;
const MAX_TIMER_MS = 2 ** 31 - 1;

/**
 * Fetches a table, retrying through an outage.
 * @param {string} id @param {string | undefined} invite @param {AbortSignal} signal
 * @throws {import("../i18n/errors.js").LocalizedError} If the table doesn't exist or can't be watched.
 */
export const fetchTable = (id, invite, signal) =>
  api.get(`/v1/tables/${id}`, { query: { invite }, signal }).catch(
    explainProblems({
      not_found: "table.notFound",
      forbidden: "table.embargoed",
    }),
  );

/** A table that is followed until `signal` aborts. It fires `finish` when the match ends meanwhile. */
export class LiveTable extends EventTarget {
  /** @type {Api.Card[]} */
  selectedCards = [];
  /** The id of the turn whose action has been sent. */
  #answeredTurnId = 0;
  #receivedAt = performance.now();
  #deadlineTimer = 0;
  #feed;

  /** Loads a table with its history. Throws as `fetchTable` does. @param {string} id @param {string | undefined} invite @param {AbortSignal} signal */
  static async load(id, invite, signal) {
    const { version } = await fetchTable(id, invite, signal);
    const query = { invite, after: Math.max(0, version - HISTORY_EVENT_COUNT) };
    return new LiveTable(await api.get(`/v1/tables/${id}/events`, { query, signal }), invite, signal);
  }

  /** @param {Api.Update} firstUpdate @param {string | undefined} invite @param {AbortSignal} signal */
  constructor(firstUpdate, invite, signal) {
    super();
    const { table } = firstUpdate;
    this.id = table.id;
    this.invite = table.invite ?? invite;
    this.signal = signal;
    this.animations = new AnimationQueue(firstUpdate, (event) => this.#handleStep(event));
    this.tournament = new TournamentInfo(() => this.animations.latest, signal);
    if (table.result) return;

    this.#feed = followFeed(`tables/${table.id}`, {
      after: table.version,
      invite: this.invite,
      signal,
      onRejected: openCurrentPage,
      onUpdate: (update) => {
        this.#handleUpdate(update);
        if (!update.table.result || update.more) return;
        this.tournament.refresh();
        this.dispatchEvent(new Event("finish"));
      },
    });
  }

  /** The table as the player sees it now. */
  get table() {
    return this.tournament.annotateTable(this.animations.shown);
  }

  /** The history up to `table`. */
  get history() {
    return this.animations.history;
  }

  /** The player's turn, once all that led to it has been shown and while it is unanswered. */
  get turn() {
    const { turn } = this.animations.shown;
    return turn && turn.id === this.animations.latest.turn?.id && turn.id !== this.#answeredTurnId ? turn : null;
  }

  /** Whether an action has been sent, and the feed has yet to confirm it. */
  get isActionPending() {
    return this.animations.latest.turn?.id === this.#answeredTurnId;
  }

  /** Returns a seat's remaining time, or null if the table is untimed. @param {number} seat */
  getTimeLeftMs(seat) {
    const { seats, waiting_for, deal, deadline } = this.animations.latest;
    const timeLeftMs = seats[seat].time_left_ms;
    const isRunning = deadline && waiting_for.includes(seat) && deal?.phase !== "claim";
    return timeLeftMs !== null && isRunning ? timeLeftMs - this.#elapsedMs : timeLeftMs;
  }

  /** The time until the open vote lapses, or null if there is none. */
  get voteLeftMs() {
    return this.animations.latest.deal?.claim ? this.#deadlineLeftMs : null;
  }

  /** The time for the player's move if it is less than their clock's, as for a quick match's first. Otherwise null. */
  get moveLimitLeftMs() {
    const [{ you, turn }, leftMs] = [this.animations.latest, this.#deadlineLeftMs];
    if (you === null || !turn || turn.type === "vote" || leftMs === null) return null;
    return leftMs < (this.getTimeLeftMs(you) ?? 0) - 1000 ? leftMs : null;
  }

  get #deadlineLeftMs() {
    const { deadline, server_time } = this.animations.latest;
    return deadline ? Date.parse(deadline) - Date.parse(server_time) - this.#elapsedMs : null;
  }

  /** The time since the latest update. It stops while disconnected, as the server's clocks do while it is down. */
  get #elapsedMs() {
    return Math.max(0, (api.connection.disconnectedAt ?? performance.now()) - this.#receivedAt);
  }

  /**
   * Answers the player's turn, if there is one. The turn id makes this idempotent, so it is retried through an outage.
   * @param {TurnAction} action
   * @throws {import("../api/problem.js").Problem} The turn is then open again.
   */
  async submitAction(action) {
    const { turn, signal } = this;
    if (!turn) return;
    this.#answeredTurnId = turn.id;
    try {
      // If the turn has passed, as by a move in another tab, the feed will show how.
      await api
        .submitAction(this.id, { ...action, turn: turn.id }, { signal })
        .catch(ignoreProblems("stale_turn", "not_playing"));
      setTimeout(() => this.#resyncIfUnconfirmed(turn.id), CONFIRMATION_TIMEOUT_MS);
    } catch (error) {
      this.#answeredTurnId = 0;
      throw error;
    } finally {
      this.pollNow();
    }
  }

  /** After a change to the table, skips the wait before the next poll. */
  pollNow() {
    this.#feed?.pollNow();
  }

  /** @param {Api.Update} update */
  #handleUpdate(update) {
    this.#receivedAt = performance.now();
    if (update.reset) this.#answeredTurnId = 0;
    this.animations.enqueueUpdate(update);
    // A deadline that passes with no event means that the stream is dead, or that the server stopped the clocks.
    const leftMs = this.#deadlineLeftMs;
    clearTimeout(this.#deadlineTimer);
    if (leftMs !== null) {
      const delayMs = Math.min(Math.max(leftMs, 0) + DEADLINE_GRACE_MS, MAX_TIMER_MS);
      this.#deadlineTimer = setTimeout(() => this.#feed?.reconnect(), delayMs);
    }
    scheduleRender();
  }

  /** An accepted action that the feed hasn't shown means a dead stream, or a failover that lost it. @param {number} turnId */
  #resyncIfUnconfirmed(turnId) {
    if (this.animations.latest.turn?.id !== turnId) return;
    this.#answeredTurnId = 0;
    this.#feed?.reconnect();
  }

  /** @param {Api.Event | null} event */
  #handleStep(event) {
    const { table, turn } = this;
    const selectableCards = turn && "cards" in turn ? turn.cards : (table.deal?.hand ?? []);
    const clearsSelection = event && ["deal_started", "cards_given", "discarded"].includes(event.type);
    this.selectedCards = clearsSelection ? [] : this.selectedCards.filter((card) => selectableCards.includes(card));
    scheduleRender();
  }
}
