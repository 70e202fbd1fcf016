/** The commitments that this browser saw before their matches ended, so that the check needn't trust the record's. */

import { readStoredValue, writeStoredValue } from "../core/storage.js";

const MAX_COMMITMENTS = 100;

/** @returns {[id: string, commitment: string][]} */
const readCommitments = () => readStoredValue("commitments") ?? [];

/** Returns the commitment stored for a table, or undefined. @param {string} id */
export const getStoredCommitment = (id) => new Map(readCommitments()).get(id);

/** Stores an unfinished table's commitment, unless one is already stored. @param {Api.Table} table */
export function storeCommitment({ id, commitment, result }) {
  if (!result && !getStoredCommitment(id))
    writeStoredValue("commitments", [...readCommitments(), [id, commitment]].slice(-MAX_COMMITMENTS));
}
