/** The library's entry point. Pages import the modules themselves, so that a visit fetches only those it needs. */

export { getRankIndex, getSuit, sortCards } from "../game/cards.js";
export { followTable, listTableSteps } from "../game/follow.js";
export { applyEvent, createInitialTable } from "../game/reducer.js";
export { ApiClient, createIdempotentOptions } from "./client.js";
export { ignoreProblems, Problem } from "./problem.js";
