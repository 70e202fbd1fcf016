/**
 * Discards the second half of a double tap, double click or repeated Enter, whatever it lands on: the same control,
 * or one that the first half moved or opened there. Controls that are meant to be pressed repeatedly have
 * `data-repeatable`.
 */

const GUARD_MS = 500;
const MAX_PENDING_MS = 3000;
const TOUCH_RADIUS_PX = 30;
const MOUSE_RADIUS_PX = 8;

/** The latest activation of a control. @type {{ event: MouseEvent, control: Element, expiresAt: number } | null} */
let lastTap = null;
let radiusPx = MOUSE_RADIUS_PX;

/** Installs the guard on the window, ahead of every other listener. */
export function installTapGuard() {
  const options = { capture: true };
  addEventListener("mousedown", discardIfSecondTap, options);
  addEventListener("click", (event) => discardIfSecondTap(event) || recordTap(event), options);
  addEventListener(
    "pointerdown",
    (event) => {
      radiusPx = event.pointerType === "mouse" ? MOUSE_RADIUS_PX : TOUCH_RADIUS_PX;
    },
    options,
  );
  // Any other input shows that the next activation is deliberate.
  addEventListener(
    "pointermove",
    (event) => event.pointerType === "mouse" && !isNearLastTap(event) && clearTap(),
    options,
  );
  addEventListener("keydown", ({ key }) => key !== "Enter" && key !== " " && clearTap(), options);
  addEventListener("input", clearTap, options);
}

/** Keeps the latest tap guarded until `GUARD_MS` after `request` settles, since its result may move controls. @param {Promise<unknown>} request */
export async function extendTapGuard(request) {
  const tap = lastTap;
  if (!tap || performance.now() > tap.expiresAt) return;
  tap.expiresAt = performance.now() + MAX_PENDING_MS;
  await Promise.allSettled([request]);
  tap.expiresAt = performance.now() + GUARD_MS;
}

function clearTap() {
  lastTap = null;
}

/** @param {MouseEvent} event */
function recordTap(event) {
  const control = findControl(event);
  if (control) lastTap = { event, control, expiresAt: performance.now() + GUARD_MS };
}

/** @param {MouseEvent} event @returns {boolean} Whether it was discarded. */
function discardIfSecondTap(event) {
  if (!lastTap || performance.now() > lastTap.expiresAt) return false;
  const isSecondTap = isFromKeyboard(event)
    ? isFromKeyboard(lastTap.event) && !isRepeatable(findControl(event))
    : isNearLastTap(event) && !(isRepeatable(findControl(event)) && isRepeatable(lastTap.control));
  if (isSecondTap) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  return isSecondTap;
}

/** @param {MouseEvent} event */
const findControl = (event) => /** @type {Element} */ (event.target).closest("button, a");

/** @param {Element | null} control */
const isRepeatable = (control) => Boolean(control?.isConnected && control.hasAttribute("data-repeatable"));

/** @param {MouseEvent} event */
const isFromKeyboard = (event) => event.type === "click" && event.detail === 0;

/** @param {MouseEvent} event */
const isNearLastTap = ({ clientX, clientY }) =>
  lastTap !== null && Math.hypot(clientX - lastTap.event.clientX, clientY - lastTap.event.clientY) <= radiusPx;
