/** Makes the library's types available to every page as `Api`, with no import. */

export * from "../api/types.js";

export as namespace Api;
