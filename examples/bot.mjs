// Plays a match against two AI seats, with no packages: node bot.mjs [URL]

const url = process.argv[2] ?? "http://127.0.0.1:8358";

async function postJson(path, body, token) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(new URL(path, url), { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error((await response.json()).detail);
  return response.json();
}

// `turn.cards` are the legal choices.
function chooseAction({ turn, deal }) {
  switch (turn.type) {
    case "trump": {
      const bySuit = Object.values(Object.groupBy(deal.hand, (card) => card[1]));
      const [longest] = bySuit.toSorted((a, b) => b.length - a.length);
      return { type: "trump", suit: longest[0][1] };
    }
    case "give":
    case "discard":
      return { type: turn.type, cards: turn.cards.slice(0, turn.count) };
    case "play":
      return { type: "play", card: turn.cards.at(-1) };
    default:
      return { type: "vote", accept: false };
  }
}

const { token } = await postJson("/v1/players", { name: "JavaScript example", kind: "bot" });
let batch = await postJson("/v1/turns", {}, token); // With its cursor, later calls report every finished match.
await postJson("/v1/tables", { ai: ["easy", "easy"], max_deals: 3 }, token);

// The same loop serves any number of tables.
while (batch.finished.length === 0) {
  const actions = batch.tables.map((table) => ({ table: table.id, turn: table.turn.id, ...chooseAction(table) }));
  batch = await postJson("/v1/turns", { actions, wait: 20, since: batch.since }, token);
  for (const { problem } of batch.results) if (problem) console.error(problem.detail);
}
console.log(JSON.stringify(batch.finished[0]));
