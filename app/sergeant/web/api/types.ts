/** The API's shapes, read from the types that `npm run generate` derives from the OpenAPI spec. */

import type { components, paths } from "./openapi.js";

type Pattern<Path> = Path extends `${infer Head}{${string}}${infer Tail}` ? `${Head}${string}${Pattern<Tail>}` : Path;
type Slashes<Path> = Path extends `${string}/${infer Tail}` ? `/${Slashes<Tail>}` : "";
type Operation<M extends Method, Path> = Path extends keyof paths
  ? paths[Path][M]
  : {
      [Template in keyof paths]: [Path, Slashes<Path>] extends [Pattern<Template>, Slashes<Template>]
        ? paths[Template][M]
        : never;
    }[keyof paths];
type Json<Message> = Message extends { content: { "application/json": infer Body } } ? Body : never;
type Success<Responses> = Json<Responses[keyof Responses & (200 | 201 | 202)]>;
type OfTable<Tail extends string> = Reply<"get", `/v1/tables/${string}${Tail}`>;

/** Every schema of the spec, by its name. */
export type Schemas = components["schemas"];
export type Method = "get" | "post" | "put" | "patch" | "delete";
/** Rejects a path that the spec doesn't have for this method. */
export type Known<M extends Method, Path> = [NonNullable<Operation<M, Path>>] extends [never] ? never : Path;
export type Reply<M extends Method, Path> = Operation<M, Path> extends { responses: infer All } ? Success<All> : never;
export type Body<M extends Method, Path> = Operation<M, Path> extends { requestBody?: infer Sent } ? Json<Sent> : never;
export type Query<M extends Method, Path> =
  Operation<M, Path> extends { parameters: { query?: infer Fields } } ? Fields : never;

/** What a feed can follow. A table's chat is `tables/ID/chat`. */
export type Channel = "me" | "tournaments" | `${"tables" | "rooms" | "tournaments"}/${string}`;
export type ChannelUpdate<C extends Channel> = Schemas[C extends `tables/${string}/chat`
  ? "TableChatUpdate"
  : C extends `tables/${string}`
    ? "Update"
    : C extends `rooms/${string}`
      ? "RoomUpdate"
      : C extends `tournaments/${string}`
        ? "Tournament"
        : C extends "me"
          ? "NoticeUpdate"
          : "TournamentListUpdate"];

export type Table = OfTable<"">;
export type Deal = NonNullable<Table["deal"]>;
export type Turn = NonNullable<Table["turn"]>;
export type Clock = Table["settings"]["clock"];
export type Player = NonNullable<Table["seats"][number]["player"]>;
export type ScoredDeal = NonNullable<Table["last_deal"]>;
export type Result = NonNullable<Table["result"]>;
export type Trick = Deal["tricks"][number];
export type Card = Schemas["Card"];
export type Suit = Schemas["Suit"];
export type Contract = Schemas["Contract"];
export type Update = OfTable<"/events">;
export type Event = Update["events"][number];
export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;
export type Exchange = Deal["exchanges"][number];
export type Action = Body<"post", `/v1/tables/${string}/actions`>;
export type MatchRecord = OfTable<"/record">;
export type NewTable = Body<"post", "/v1/tables">;
export type Level = NonNullable<NewTable["ai"]>[number];
export type Hint = OfTable<"/hint">;
export type Analysis = OfTable<"/analysis">;
export type Rematch = OfTable<"/rematch">;
export type Notice = Reply<"get", "/v1/me/events">["events"][number];
export type RoomEvent = Reply<"get", `/v1/rooms/${string}/events`>["events"][number];
export type ChatMessage = Reply<"get", `/v1/rooms/${string}/chat`>["items"][number];
export type Ticket = Reply<"get", "/v1/matchmaking">;
export type Profile = Reply<"get", `/v1/players/${string}`>;
export type Leaderboard = Reply<"get", "/v1/leaderboards">;
export type TournamentEntry = Reply<"get", `/v1/tournaments/${string}/entries`>["items"][number];
export type Tournament = Reply<"get", `/v1/tournaments/${string}`>;
export type TournamentSummary = Reply<"get", "/v1/tournaments">["items"][number];
export type RoundTable = Reply<"get", `/v1/tournaments/${string}/tables`>["items"][number];
export type Ruleset = Reply<"get", "/v1/rulesets">["items"][number];
export type Challenge = Reply<"get", `/v1/challenges/${string}`>;
export type Announcement = Reply<"get", "/v1/announcements">["items"][number];
export type OwnAccount = Reply<"get", "/v1/me/account">;
export type Sanction = NonNullable<OwnAccount["mute"]>;
export type NewReport = Body<"post", "/v1/reports">;
export type Report = Reply<"get", "/v1/admin/reports">["items"][number];
export type Account = Reply<"get", `/v1/admin/players/${string}`>;
export type LoadSample = Reply<"get", "/v1/admin/load">["items"][number];
export type Stats = Reply<"get", "/v1/admin/stats">;
