/** The entry point of the library's type declarations. */

export type { TableStep } from "../game/follow.js";
export type { ClientOptions } from "./client.js";
export type { FeedOptions } from "./feed.js";
export * from "./index.js";
export type * from "./types.js";
