/** The server sends several events at once. This shows them one by one, at a pace that a person can follow. */

import { preferences } from "../core/preferences.js";
import { appendEvent } from "../game/history.js";
import { applyEvent, getActingSeat } from "../game/reducer.js";

/** How long each event is shown, at the normal pace. @type {Record<string, number>} */
const EVENT_DURATIONS_MS = {
  deal_started: 700,
  hands_completed: 600,
  card_pulled: 700,
  cards_given: 500,
  exchange_done: 1100,
  trump_named: 800,
  discarded: 400,
  talon_taken: 900,
  card_played: 380,
  trick_won: 1000,
  claimed: 1800,
  voted: 600,
  claim_ended: 700,
  deal_scored: 4500,
};

/** Added for an event that shows the viewer private cards. */
const PRIVATE_CARDS_EXTRA_MS = 1300;

/** For `exchange_done` after a pull, of which a deal may have eight. The notes keep their cards in view. */
const PULL_RETURN_MS = 700;

/** The next Table lacks what these events show, so it is delayed too. */
const TRANSIENT_EVENTS = new Set(["trick_won", "claim_ended", "deal_scored"]);

/** @type {Record<string, number>} */
const PACE_FACTORS = { relaxed: 1.6, normal: 1, fast: 0.5, instant: 0 };

/** With more queued than this, as after an outage, the events go to the history without being animated. */
const MAX_QUEUED_EVENTS = 40;

/** @typedef {{ event: Api.Event, table?: never } | { table: Api.Table, event?: never }} Step */

export class AnimationQueue {
  /** The event that is being shown. @type {Api.Event | null} */
  event = null;
  /** @type {Step[]} */
  #queue = [];
  #shownAt = 0;
  #durationScale = 1;
  #scaledTurnId = 0;
  #timer = 0;
  #onStep;

  /**
   * @param {Api.Update} update Its events become the history.
   * @param {(event: Api.Event | null) => void} onStep Called after each change to `shown`.
   */
  constructor({ table, events }, onStep) {
    /** The table as the player sees it. */
    this.shown = table;
    /** The table as the server last sent it. */
    this.latest = table;
    /** The entries up to `shown`. @type {HistoryEntry[]} */
    this.history = events.reduce(appendEvent, []);
    this.#onStep = onStep;
  }

  /** Queues the events of `update`, and then its Table. @param {Api.Update} update */
  enqueueUpdate({ events, table, more, reset }) {
    const queuedEvents = [...this.#queue.flatMap((step) => step.event ?? []), ...events];
    // The last part of a long backlog has events that an earlier part's Table already includes.
    const isBacklog = more || events[0]?.seq <= this.latest.version || queuedEvents.length > MAX_QUEUED_EVENTS;
    this.latest = table;
    if (reset || isBacklog) {
      this.history = reset ? events.reduce(appendEvent, []) : queuedEvents.reduce(appendEvent, this.history);
      this.#queue = [{ table }];
      this.event = null;
    } else {
      if (!events.length && this.#queue.at(-1)?.table) this.#queue.pop();
      this.#queue.push(...events.map((event) => ({ event })), { table });
    }
    this.#scaleToTimeBudget();
    this.#drainQueue();
  }

  /** Stops showing the current event, and moves on. */
  skipEvent() {
    this.#shownAt = -Infinity;
    this.event = null;
    this.#drainQueue();
  }

  /** How long the current event is shown. At an untimed table, a deal's summary stays until the player skips it. */
  get durationMs() {
    const { event, latest } = this;
    if (event?.type === "deal_scored") {
      if (latest.result && latest.last_deal?.number === event.number) return 0;
      if (latest.you !== null && !latest.settings.clock) return Infinity;
    }
    return document.hidden ? 0 : getEventDurationMs(event, latest) * this.#durationScale;
  }

  /** Once the player's clock is running, shortens the queued events to a small share of their time. */
  #scaleToTimeBudget() {
    const { turn, you, seats, settings } = this.latest;
    if (turn?.id === this.#scaledTurnId) return;
    this.#durationScale = 1;
    if (!turn || you === null || !settings.clock) return;
    this.#scaledTurnId = turn.id;
    const timeLeftMs = seats[you].time_left_ms ?? 0;
    const budgetMs = Math.min(3000, timeLeftMs / 10, settings.clock.increment_s * 500 + timeLeftMs / 400);
    const totalMs = this.#queue.reduce(
      (sum, step) => sum + getEventDurationMs(step.event, this.latest),
      getEventDurationMs(this.event, this.latest),
    );
    this.#durationScale = totalMs > budgetMs ? budgetMs / totalMs : 1;
  }

  #drainQueue() {
    clearTimeout(this.#timer);
    while (this.#queue.length) {
      const delayMs = this.#mustWait(this.#queue[0]) ? this.#shownAt + this.durationMs - performance.now() : 0;
      if (delayMs > 0) {
        if (delayMs < Infinity) this.#timer = setTimeout(() => this.#drainQueue(), delayMs);
        return;
      }
      this.#showStep(/** @type {Step} */ (this.#queue.shift()));
    }
  }

  /** The player's own actions are shown at once. @param {Step} nextStep */
  #mustWait({ event }) {
    if (TRANSIENT_EVENTS.has(this.event?.type ?? "")) return true;
    return event !== undefined && getActingSeat(event) !== this.latest.you;
  }

  /** @param {Step} step */
  #showStep({ event, table }) {
    if (event) {
      const nextStep = this.#queue[0];
      const nextSeat = nextStep.event && getActingSeat(nextStep.event);
      const waiting_for = nextStep.table?.waiting_for ?? (nextSeat === undefined ? [] : [nextSeat]);
      this.shown = {
        ...applyEvent(this.shown, event),
        waiting_for: TRANSIENT_EVENTS.has(event.type) ? [] : waiting_for,
      };
      this.history = appendEvent(this.history, event);
      this.event = event;
      this.#shownAt = performance.now();
    } else {
      this.shown = table;
      if (TRANSIENT_EVENTS.has(this.event?.type ?? "")) this.event = null;
    }
    this.#onStep(event ?? null);
  }
}

/** @param {Api.Event | null | undefined} event @param {Api.Table} table */
function getEventDurationMs(event, { settings }) {
  if (!event) return 0;
  if (event.type === "exchange_done" && settings.rules.exchange === "pull")
    return PULL_RETURN_MS * PACE_FACTORS[preferences.pace];
  const privateCards =
    event.type === "exchange_done"
      ? event.returned
      : event.type === "talon_taken" || event.type === "talon_shown"
        ? event.cards
        : null;
  return (
    ((EVENT_DURATIONS_MS[event.type] ?? 0) + (privateCards?.length ? PRIVATE_CARDS_EXTRA_MS : 0)) *
    PACE_FACTORS[preferences.pace]
  );
}
