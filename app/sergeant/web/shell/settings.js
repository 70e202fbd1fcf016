import { h } from "../core/dom.js";
import { preferences, seenTips, setPreference } from "../core/preferences.js";
import { LANGUAGES, t } from "../i18n/messages.js";
import { openDialog } from "./dialog.js";
import { renderRadioGroup, renderSelect } from "./forms.js";

const OPTIONS_BY_SETTING = /** @type {const} */ ([
  ["theme", ["system", "light", "dark"]],
  ["deck", ["two-colour", "four-colour"]],
  ["pace", ["relaxed", "normal", "fast", "instant"]],
  ["motion", ["system", "reduced"]],
  ["sound", ["on", "off"]],
  ["tips", ["on", "off"]],
]);

/** Opens the dialog of preferences. Each change applies at once, and a new language reloads the page. */
export const openSettingsDialog = () =>
  openDialog(t("settings.title"), () =>
    h(
      "form.stack",
      h(
        "div",
        { onchange: changeLanguage },
        renderSelect(
          t("settings.language"),
          "language",
          [["system", t("option.system")], ...Object.entries(LANGUAGES)],
          preferences.language,
        ),
      ),
      OPTIONS_BY_SETTING.map(([name, values]) =>
        renderRadioGroup(
          t(`settings.${name}`),
          name,
          values.map((value) => [value, t(`option.${value}`)]),
          preferences[name],
          (value) => changeSetting(name, value),
        ),
      ),
    ),
  );

/** @param {keyof typeof preferences} name @param {string} value */
function changeSetting(name, value) {
  if (name === "tips") seenTips.clear();
  setPreference(name, value);
}

/** @param {Event} event */
function changeLanguage(event) {
  setPreference("language", /** @type {HTMLSelectElement} */ (event.target).value);
  location.reload();
}
