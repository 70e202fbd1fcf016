// Plays a match with nothing but the types that openapi-typescript generates: node play.ts URL

import createClient from "openapi-fetch";
import type { components, paths } from "./generated.js";

type Schemas = components["schemas"];

function chooseAction(turn: Schemas["Turn"]): Schemas["Action"] {
  switch (turn.type) {
    case "give":
    case "discard":
      return { turn: turn.id, type: turn.type, cards: turn.cards.slice(0, turn.count) };
    case "trump":
      return { turn: turn.id, type: "trump", suit: "S" };
    case "play":
      return turn.can_claim ? { turn: turn.id, type: "claim" } : { turn: turn.id, type: "play", card: turn.cards[0] };
    case "vote":
      return { turn: turn.id, type: "vote", accept: false };
  }
}

async function unwrapData<T>(request: Promise<{ data?: T; error?: Schemas["Problem"] }>): Promise<T> {
  const { data, error } = await request;
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

// @ts-expect-error The types must be strict enough to reject a play without a card.
export const incomplete: Schemas["Action"] = { turn: 1, type: "play" };
// @ts-expect-error A card is one of 52 strings.
export const unknownCard: Schemas["Action"] = { turn: 1, type: "play", card: "banana" };

export const narrowByStatus = (table: Schemas["Table"]): number =>
  table.status === "playing" ? table.deal.tricks.length : table.status === "finished" ? table.result.winners.length : 0;

const baseUrl = process.argv[2];
const { token } = await unwrapData(createClient<paths>({ baseUrl }).POST("/v1/players", { body: { name: "Generated" } }));
const client = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
let table = await unwrapData(client.POST("/v1/tables", { body: { ai: ["easy", "easy"], max_deals: 3 } }));
const path = { table_id: table.id };

const events: Schemas["Event"][] = [];
while (table.result === null) {
  const query = { after: events.length, wait: 20 };
  const update = await unwrapData(client.GET("/v1/tables/{table_id}/events", { params: { path, query } }));
  events.push(...update.events);
  table = update.table;
  if (table.turn) {
    await unwrapData(client.POST("/v1/tables/{table_id}/actions", { params: { path }, body: chooseAction(table.turn) }));
  }
}

const { error } = await client.GET("/v1/tables/{table_id}/record", { params: { path: { table_id: "nowhere" } } });
console.log(JSON.stringify({ table: table.id, events: events.map((event) => event.type), error_code: error?.code }));
