/** Alerts a player whose tab is in the background: by its title, its icon and a chime. */

import { preferences } from "../core/preferences.js";
import { joinDetails } from "../i18n/format.js";

/** @type {AudioContext | undefined} */
let audio;
let isAlerting = false;

/** Sets the tab's title and icon, and chimes when an alert begins in the background. @param {string} title @param {string | null} alertText */
export function updateTabStatus(title, alertText) {
  const fullTitle = joinDetails(alertText && `● ${alertText}`, title, "Sergeant");
  if (document.title !== fullTitle) document.title = fullTitle;
  if (isAlerting === Boolean(alertText)) return;
  isAlerting = Boolean(alertText);
  const isInBackground = isAlerting && !document.hasFocus();
  const link = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]"));
  const iconUrl = new URL(isInBackground ? "icon-turn.svg" : "icon.svg", link.href).href;
  if (link.href !== iconUrl) link.href = iconUrl;
  if (isInBackground) playChime();
}

/** Plays two notes, unless sound is off or the browser would block it. */
export function playChime() {
  if (preferences.sound !== "on" || !navigator.userActivation.hasBeenActive) return;
  audio ??= new AudioContext();
  for (const [index, frequency] of [660, 880].entries()) {
    const start = audio.currentTime + index * 0.14;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.12, start).exponentialRampToValueAtTime(0.001, start + 0.4);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  }
}
