/**
 * Message catalogues. A message is a string with `{placeholders}`, or an object of such strings by form. The form is
 * `values.form` if that is given, or else the `Intl.PluralRules` category of `values.count`; `other` is the default.
 * The main catalogue is loaded at start-up. Each subdirectory of `catalogs` is a section that is loaded on demand.
 */

import { Problem } from "../api/problem.js";

/** Each language that has a catalogue, with its own name for itself. */
export const LANGUAGES = { en: "English", pl: "Polski", tr: "Türkçe", hi: "हिन्दी" };

/** @typedef {Record<string, string | number | undefined>} MessageValues */

/** The BCP 47 tag for `Intl`: the catalogue's language, with the browser's region for it. */
export let locale = "en";
export let language = "en";

/** @type {Record<string, string | Record<string, string>>} */
const catalog = {};
let failureCount = 0;
let pluralRules = new Intl.PluralRules(locale);
let numberFormat = new Intl.NumberFormat(locale);

/**
 * Loads the catalogue of the first of `tags` that has one, or else the English one. It must resolve before `t` is
 * called, so no module may call `t` while it is being imported.
 * @param {readonly string[]} tags BCP 47 tags, most preferred first.
 * @throws {Problem} If the catalogue can't be fetched.
 */
export async function loadCatalog(tags) {
  const getLanguage = (/** @type {string} */ tag) => tag.split("-")[0].toLowerCase();
  language = tags.map(getLanguage).find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";
  locale = tags.find((tag) => getLanguage(tag) === language && /^\w+-[A-Z]{2}$/.test(tag)) ?? language;
  pluralRules = new Intl.PluralRules(locale);
  numberFormat = new Intl.NumberFormat(locale);
  await loadMessages(".");
}

/**
 * Adds a section's messages in the current language. Await it before `t` is called with one of its keys.
 * @param {string} section A subdirectory of `catalogs`.
 * @throws {Problem} `unreachable`, if it can't be fetched. It may be called again.
 */
export async function loadMessages(section) {
  // A browser may cache a failed import for the life of the page, so a retry needs another URL.
  const query = failureCount ? `?retry=${failureCount}` : "";
  try {
    Object.assign(catalog, (await import(`./catalogs/${section}/${language}.js${query}`)).default);
  } catch {
    failureCount++;
    throw Problem.createUnreachable();
  }
}

/** Translates `key`, with numbers in `values` formatted for the locale. @param {MessageKey} key @param {MessageValues} [values] */
export const t = (key, values) => findMessage(key, values) ?? key;

/** Like `t`, for a key that is built from the server's data. Returns undefined if there is no such message. @param {string} key @param {MessageValues} [values] */
export const findMessage = (key, values = {}) => (key in catalog ? fillTemplate(key, values).join("") : undefined);

/** Like `t`, where `values` may hold elements such as links. @param {MessageKey} key @param {Record<string, Child>} values @returns {Child} */
export const renderMessage = (key, values) => fillTemplate(key, values);

/** @template V @param {string} key @param {Record<string, V>} values */
function fillTemplate(key, values) {
  const message = catalog[key];
  const template =
    typeof message === "string"
      ? message
      : (message[String(values.form ?? pluralRules.select(Number(values.count)))] ?? message.other);
  return template.split(/\{(\w+)\}/).map((part, index) => {
    const value = index % 2 ? values[part] : part;
    return typeof value === "number" ? numberFormat.format(value) : value;
  });
}
