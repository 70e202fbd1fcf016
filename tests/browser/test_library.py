"""The library's feeds, in Node.js. tests/contract/test_library_package.py covers the package itself."""

import pytest

from tests.browser.node import run_in_node
from tests.browser.scenarios import seat_players
from tests.features.tournaments.driver import TournamentDriver
from tests.support import assert_status

SET_UP = """
    const { ApiClient, followTable } = await load("api/index.js");
    const { sleep } = await load("api/retry.js");
    const controller = new AbortController();
    const signal = AbortSignal.any([controller.signal, AbortSignal.timeout(60_000)]);
    const client = new ApiClient({ ...argument.options, getToken: () => argument.token });
    async function waitUntil(condition) {
        while (!condition()) { signal.throwIfAborted(); await sleep(10); }
    }
"""


def run_with_client(server, player, script, options=None, **argument):
    argument |= {"token": player.token, "options": {"baseUrl": server.url, **(options or {})}}
    return run_in_node(f"{SET_UP} try {{ {script} }} finally {{ controller.abort(); }}", argument)


@pytest.mark.parametrize("use_socket", [True, False])
def test_a_finished_table_and_a_tournament_have_the_same_updates_on_either_transport(server, use_socket):
    table, players = seat_players(server)
    table = players[0].leave_table(table)
    tournament = TournamentDriver(server, [])
    cancelled = assert_status(tournament.organiser.post(f"{tournament.path}/cancel"))
    script = """
        const versions = async (from) =>
            (await Array.fromAsync(followTable(client, argument.table.id, { from, signal })))
                .map(({ event, table }) => [event?.seq ?? null, table.version]);
        const updates = [];
        client.subscribe(`tournaments/${argument.tournament_id}`, { onUpdate: (update) => updates.push(update) });
        await waitUntil(() => updates.length);
        return [await versions(), await versions(argument.table), updates];
    """

    from_start, from_end, updates = run_with_client(
        server, players[0], script, {"useSocket": use_socket}, table=table, tournament_id=tournament.id
    )

    assert from_start == [[seq, seq] for seq in range(1, table["version"] + 1)]
    assert from_end == [[None, table["version"]]]
    assert updates == [cancelled]


def test_two_feeds_of_one_channel_get_every_event_and_the_second_takes_over_the_socket(server):
    table, players = seat_players(server)
    script = """
        const [channel, firstController] = [`tables/${argument.id}/chat`, new AbortController()];
        const texts = [[], []];
        for (const [index, feedSignal] of [firstController.signal, signal].entries()) {
            const onUpdate = ({ events }) => texts[index].push(...events.map(({ message }) => message.text));
            client.subscribe(channel, { after: 0, signal: feedSignal, onUpdate });
        }
        await client.post(`/v1/${channel}`, { body: { text: "One" } });
        await waitUntil(() => texts.flat().length === 2);
        firstController.abort();
        await waitUntil(() => client.socket.openConnection?.canSubscribe(channel) === false);
        await client.post(`/v1/${channel}`, { body: { text: "Two" } });
        await waitUntil(() => texts[1].length === 2);
        return texts;
    """

    assert run_with_client(server, players[0], script, id=table["id"]) == [["One"], ["One", "Two"]]


def test_a_feed_is_rejected_when_its_token_is_revoked(server):
    script = """
        const results = [];
        let hasUpdate = false;
        client.options.onTokenRejected = (token) => results.push(token === argument.token);
        const onRejected = ({ code }) => results.push(code);
        client.subscribe("me", { signal, onUpdate: () => (hasUpdate = true), onRejected });
        await waitUntil(() => hasUpdate);
        await client.delete("/v1/me");
        await waitUntil(() => results.length === 2);
        return results;
    """

    assert run_with_client(server, server.create_guest(), script) == [True, "unauthenticated"]


def test_many_feeds_share_one_socket_with_no_warning(server):
    guest = server.create_guest(kind="bot")
    script = """
        const problems = [];
        process.on("warning", ({ message }) => problems.push(message));
        globalThis.fetch = (url) => Promise.reject(problems.push(url));
        let updateCount = 0;
        for (const id of argument.ids) client.subscribe(`tables/${id}`, { signal, onUpdate: () => updateCount++ });
        await waitUntil(() => updateCount === 20);
        client.reconnect();
        await waitUntil(() => updateCount === 40);
        return problems;
    """

    assert run_with_client(server, guest, script, ids=[guest.create_table(private=True)["id"] for _ in range(20)]) == []
