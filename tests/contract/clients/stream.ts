// Plays a match from the stream of the client that @hey-api/openapi-ts generates: node stream.js URL

import { client } from "./generated/client.gen.js";
import { type Action, act, createPlayer, createTable, getRecord, streamTable, type Turn } from "./generated/index.js";

function chooseAction(turn: Turn): Action {
  switch (turn.type) {
    case "give":
    case "discard":
      return { turn: turn.id, type: turn.type, cards: turn.cards.slice(0, turn.count) };
    case "trump":
      return { turn: turn.id, type: "trump", suit: turn.suits[0] };
    case "play":
      return { turn: turn.id, type: "play", card: turn.cards[0] };
    case "vote":
      return { turn: turn.id, type: "vote", accept: false };
  }
}

// @ts-expect-error A card is one of 52 strings.
export const unknownCard: Action = { turn: 1, type: "play", card: "banana" };

client.setConfig({ baseUrl: process.argv[2] });
const guest = await createPlayer({ body: {}, throwOnError: true });
client.setConfig({ auth: guest.data.token });
const created = await createTable({ body: { ai: ["easy", "easy"], max_deals: 1 }, throwOnError: true });
const path = { table_id: created.data.id };

const eventTypes: string[] = [];
for await (const { events, table } of (await streamTable({ path })).stream) {
  eventTypes.push(...events.map((event) => event.type));
  if (table.status === "playing") console.assert(table.deal.number === 1);
  if (table.status === "finished") console.assert(table.result.winners.length > 0);
  if (table.turn) await act({ path, body: chooseAction(table.turn), throwOnError: true });
}

const { error } = await getRecord({ path: { table_id: "nowhere" } });
console.log(JSON.stringify({ table: path.table_id, events: eventTypes, error_code: error?.code }));
