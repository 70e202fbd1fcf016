import { isDialogOpen } from "../shell/dialog.js";

let usesKeyboard = false;
for (const type of ["keydown", "pointerdown"]) {
  addEventListener(
    type,
    () => {
      usesKeyboard = type === "keydown";
    },
    { capture: true },
  );
}

/** In order of priority. */
const FOCUS_TARGETS = [".summary button", ".result", '.hand [tabindex="0"]', ".hand"];

/**
 * Returns an `updated` hook for the table's page. When a move removes the focused element, it moves focus to the hand,
 * or to a summary or result. When a turn starts, it moves focus off a card that can't be played.
 * @param {import("./live-table.js").LiveTable} live
 */
export function createFocusRestorer(live) {
  /** @type {number | undefined} */
  let previousTurnId;
  let hadSummary = false;
  return (/** @type {Element} */ page) => {
    const [turnId, hasSummary] = [live.turn?.id, page.querySelector(".summary") !== null];
    const focused = document.activeElement;
    const isLost = focused?.matches("body, main, .hand");
    const isOnIllegalCard = turnId !== previousTurnId && focused?.matches('.hand-card[aria-disabled="true"]');
    const isBehindSummary = hasSummary && !hadSummary && focused?.matches(".hand-card");
    [previousTurnId, hadSummary] = [turnId, hasSummary];
    if (!(isLost || isOnIllegalCard || isBehindSummary) || isDialogOpen() || getSelection()?.type === "Range") return;
    const selectors = isOnIllegalCard ? ['.hand-card[aria-disabled="false"]'] : FOCUS_TARGETS;
    const target = selectors.map((selector) => page.querySelector(selector)).find(Boolean);
    if (target instanceof HTMLElement) target.focus({ preventScroll: true, focusVisible: usesKeyboard });
  };
}
