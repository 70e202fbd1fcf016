import { scheduleRender } from "../core/renderer.js";
import { replaceQueryParameters } from "../core/router.js";
import { buildFrames, fetchDealEvents, listDealtDeals } from "../game/replay.js";
import { api } from "../session/connection.js";

/** Browsers limit how often a page may replace its URL. */
const URL_DEBOUNCE_MS = 350;

/** @typedef {import("../game/replay.js").Frame} Frame */

/** The deal and step that a replay shows. It fetches each deal when it is needed, and keeps its position in the URL. */
export class ReplayPosition {
  dealNumber = 0;
  step = 0;
  /** The frames of the current deal. @type {Frame[]} */
  frames = [];
  #requestCount = 0;
  #urlTimer = 0;
  #table;
  #record;
  #options;

  /** @param {Api.Table} table @param {Api.MatchRecord} record @param {{ invite?: string, signal: AbortSignal }} options */
  constructor(table, record, options) {
    this.#table = table;
    this.#record = record;
    this.#options = options;
    this.dealCount = listDealtDeals(record).length;
  }

  get frame() {
    return this.frames[this.step];
  }

  /** The index in the record of the latest action that is shown, or else of the deal's first. */
  get actionIndex() {
    const frame = this.frames.findLast(({ actionIndex }, step) => step <= this.step && actionIndex !== null);
    return (frame ?? this.frames[1])?.actionIndex ?? 0;
  }

  /**
   * Goes to a step of a deal, each clamped to its range. If the deal can't be fetched, it rejects and stays put.
   * @param {number} dealNumber @param {number | ((frames: Frame[]) => number)} step
   */
  async goToStep(dealNumber, step) {
    const requestNumber = ++this.#requestCount;
    const number = clampInteger(dealNumber, 1, this.dealCount);
    if (number !== this.dealNumber) {
      const events = await fetchDealEvents(api, this.#record, number, this.#options);
      if (requestNumber !== this.#requestCount) return;
      this.frames = buildFrames(this.#table, this.#record, events);
      this.dealNumber = number;
    }
    this.step = clampInteger(typeof step === "number" ? step : step(this.frames), 0, this.frames.length - 1);
    clearTimeout(this.#urlTimer);
    this.#urlTimer = setTimeout(() => {
      if (!this.#options.signal.aborted) replaceQueryParameters({ deal: `${this.dealNumber}`, step: `${this.step}` });
    }, URL_DEBOUNCE_MS);
    scheduleRender();
  }

  /** @param {number} actionIndex An index of `record.actions`. */
  goToAction(actionIndex) {
    return this.goToStep(this.#record.actions[actionIndex].deal, (frames) =>
      frames.findIndex((frame) => frame.actionIndex === actionIndex),
    );
  }

  stepBackward() {
    const { dealNumber, step } = this;
    return step === 0 && dealNumber > 1 ? this.goToStep(dealNumber - 1, Infinity) : this.goToStep(dealNumber, step - 1);
  }

  stepForward() {
    const { dealNumber, step } = this;
    const isAtDealEnd = step === this.frames.length - 1 && dealNumber < this.dealCount;
    return isAtDealEnd ? this.goToStep(dealNumber + 1, 0) : this.goToStep(dealNumber, step + 1);
  }
}

/** @param {number} value @param {number} min @param {number} max */
const clampInteger = (value, min, max) => Math.max(min, Math.min(Math.trunc(value) || 0, max));
