// Plays a match with the packed library: node library.ts URL [socket|stream|poll]

import { type Action, ApiClient, followTable, ignoreProblems, Problem, type Table, type Turn } from "sergeant-client";

declare const process: { argv: string[] };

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

export async function checkTypes(client: ApiClient, table: Table) {
  // @ts-expect-error A card is one of 52 strings.
  await client.submitAction(table.id, { turn: 1, type: "play", card: "banana" });
  // @ts-expect-error The spec has no such path.
  await client.get("/v1/nowhere");
  // @ts-expect-error The spec has no such field.
  await client.post("/v1/tables", { body: { max_deal: 1 } });
  // @ts-expect-error Only a table that is playing has a deal.
  table.deal.hand;
  // @ts-expect-error There is no such channel.
  client.subscribe("lobby", { onUpdate() {} });
  // @ts-expect-error A room's update has no table.
  client.subscribe("rooms/main", { onUpdate: (update) => update.table });
  client.subscribe(`tables/${table.id}/chat`, { onUpdate: (update) => update.last });
  // @ts-expect-error A reply isn't `any`.
  (await client.get("/v1/rooms/main")).nothing;
  return table.status === "playing" ? table.deal.hand : (await client.get("/v1/rooms/main")).name;
}

const [baseUrl, transport] = process.argv.slice(2);
const paths = new Set<string>();
const originalFetch = fetch;
globalThis.fetch = (url, options) => {
  paths.add(new URL(String(url)).pathname.split("/").at(-1) ?? "");
  return originalFetch(url, options);
};

const { token } = await new ApiClient({ baseUrl }).post("/v1/players", { body: { name: "Library" } });
const client = new ApiClient({ baseUrl, getToken: () => token, canStream: () => transport !== "poll" });
const { id } = await client.post("/v1/tables", { body: { ai: ["easy", "easy"], max_deals: 1 } });

const eventTypes: string[] = [];
for await (const { event, table } of followTable(client, id)) {
  if (event) eventTypes.push(event.type);
  if (table.version !== eventTypes.length) throw new Error(`version ${table.version} after ${eventTypes.length} events`);
  if (table.turn) await client.submitAction(id, chooseAction(table.turn)).catch(ignoreProblems("stale_turn", "not_playing"));
  // Each event must still arrive exactly once.
  if (event?.type === "trick_won" && table.deal?.tricks.length === 2) {
    client.reconnect();
    // A move before the socket has reopened would use HTTP.
    await client.socket.connect();
  }
  if (transport === "poll" && event?.type === "trick_won" && table.deal?.tricks.length === 3)
    await client.delete(`/v1/tables/${id}/seats/me`);
}

const usedPaths = [...paths];
const error = await followTable(client, "nowhere")
  .next()
  .catch((error: unknown) => error);
const errorCode = error instanceof Problem && error.code;
console.log(JSON.stringify({ table: id, events: eventTypes, error_code: errorCode, paths: usedPaths }));
