/** The user's settings, which all tabs share. */

import { scheduleRender } from "./renderer.js";
import { readStoredValue, StoredSet, subscribeToStoredValue, writeStoredValue } from "./storage.js";

export const preferences = {
  language: "system",
  theme: "system",
  deck: "two-colour",
  motion: "system",
  pace: "normal",
  sound: "on",
  tips: "on",
  /** Empty for the server's default. */
  ruleset: "",
  /** Empty until the user chooses one. The suggested level applies meanwhile. */
  level: "",
};

/** The tips that have been shown once. */
export const seenTips = new StoredSet("seenTips", 50);

/** Stores a preference and applies it. @param {keyof typeof preferences} name @param {string} value */
export function setPreference(name, value) {
  writeStoredValue("preferences", { ...preferences, [name]: value });
  applyPreferences({ [name]: value });
}

/** @param {Partial<typeof preferences> | null} changes */
function applyPreferences(changes) {
  const { theme, deck, motion } = Object.assign(preferences, changes);
  Object.assign(document.documentElement.dataset, { theme, deck, motion });
  scheduleRender();
}

applyPreferences(readStoredValue("preferences"));
subscribeToStoredValue("preferences", () => applyPreferences(readStoredValue("preferences")));
