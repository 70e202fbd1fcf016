import { h } from "../core/dom.js";

const ICON_PATHS = {
  logo: "m4 4 8 4.5L20 4M4 9.7l8 4.5 8-4.5M4 15.4l8 4.5 8-4.5",
  close: "M6 6l12 12M18 6 6 18",
  settings: "M4 7h9m4 0h3M4 17h3m4 0h9M13 7a2 2 0 1 0 4 0 2 2 0 1 0-4 0M7 17a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
  person: "M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4.5 21a7.5 6 0 0 1 15 0",
  cards: "M10 4h10v15H10zM10 6 3 8l4 13 6-2",
  scores: "M5 3h14v18H5zM9 8h6M9 12h6M9 16h3",
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  help: "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 17h.01",
  hint: "M9 17v-2.5a6 6 0 1 1 6 0V17zM10 21h4",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M9 12h10",
  first: "M17 6l-6 6 6 6M7 6v12",
  previous: "m15 6-6 6 6 6",
  next: "m9 6 6 6-6 6",
  last: "m7 6 6 6-6 6M17 6v12",
  trophy: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3q0 5 4 5m10-5h4q0 5-4 5M12 15v5m-4 0h8",
  bolt: "M13 3 5 14h6l-1 7 9-11h-6z",
  link: "M10 14l4-4M11 7l2-2a4 4 0 0 1 6 6l-2 2M13 17l-2 2a4 4 0 0 1-6-6l2-2",
};

/** @typedef {keyof typeof ICON_PATHS} IconName */

/** Renders an icon, hidden from screen readers. @param {IconName} name */
export const renderIcon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICON_PATHS[name] }));

/** Renders a button that shows only an icon. @param {IconName} name @param {string} label @param {() => unknown} onclick @param {object} [props] */
export const renderIconButton = (name, label, onclick, props) =>
  h("button.icon-button", { type: "button", "aria-label": label, title: label, onclick, ...props }, renderIcon(name));
