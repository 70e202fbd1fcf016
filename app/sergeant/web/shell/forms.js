/** Form controls. The browser keeps their values: read them with `readFormValues` on submit. */

import { h } from "../core/dom.js";

/** @typedef {[value: string, label: string][]} Options */

/** Returns a form's values by name. An unchecked checkbox is absent. @param {Event} event The form's event. */
export const readFormValues = (event) =>
  /** @type {Record<string, string>} */ (
    Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (event.currentTarget)))
  );

/** Renders `control` under its label. @param {string} label @param {Child} control */
export const renderField = (label, control) => h("label.field", h("span", label), control);

/** Renders a labelled drop-down list. @param {string} label @param {string} name @param {Options} options @param {string} [selectedValue] */
export const renderSelect = (label, name, options, selectedValue) =>
  renderField(
    label,
    h(
      "select",
      { name },
      options.map(([value, text]) => h("option", { value, selected: value === selectedValue }, text)),
    ),
  );

/** Renders a labelled checkbox. @param {string} label @param {string} name */
export const renderCheckbox = (label, name, checked = false) =>
  h("label.check", h("input", { type: "checkbox", name, checked }), h("span", label));

/**
 * Renders radio buttons side by side.
 * @param {string} legend @param {string} name @param {Options} options @param {string} selectedValue
 * @param {(value: string) => unknown} [onSelect]
 */
export const renderRadioGroup = (legend, name, options, selectedValue, onSelect) =>
  h(
    "fieldset.field",
    h("legend", legend),
    h(
      "div.radio-group",
      options.map(([value, text]) =>
        h(
          "label",
          h("input", {
            type: "radio",
            name,
            value,
            checked: value === selectedValue,
            onchange: () => onSelect?.(value),
          }),
          h("span", text),
        ),
      ),
    ),
  );
