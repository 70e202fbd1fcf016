/** The server's rule sets, loaded once at start-up. */

import { findMessage } from "../i18n/messages.js";
import { anonymousApi } from "./connection.js";

/** @type {Api.Ruleset[]} */
export const rulesets = [];

/** Fills `rulesets`, translated where the catalogue has their text, retrying through an outage. @param {AbortSignal} signal */
export async function loadRulesets(signal) {
  for (const ruleset of (await anonymousApi.get("/v1/rulesets", { signal })).items) {
    const name = findMessage(`rulesetName.${ruleset.id}`) ?? ruleset.name;
    rulesets.push({ ...ruleset, name, description: findMessage(`ruleset.${ruleset.id}`) ?? ruleset.description });
  }
}

/** Returns the rule set with this `id`, or the default one for an unknown id. @param {string} id */
export const getRuleset = (id) => rulesets.find((ruleset) => ruleset.id === id) ?? rulesets[0];

/** Returns the rule set that `table` plays by, with its house rules applied. @param {Pick<Api.Table, "settings">} table */
export const getTableRules = ({ settings }) => ({ ...getRuleset(settings.ruleset), ...settings.rules });
