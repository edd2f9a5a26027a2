import json
import os
import pty
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest
from click.testing import CliRunner

from maw import fights
from maw.calculator.matchups import read_matchups
from maw.cli import fight_command, odds_command
from tests.maw.rules.scenes import describe
from tests.maw.rules.test_properties import random_fight

GAMEHALL = Path(sys.executable).with_name("gamehall")
MATCHUP = {"a": ["Rat Pack", "Spawn of N'Zoth"], "b": ["Harmless Bonehead", "Eternal Knight"]}


@pytest.fixture
def run(tmp_path):
    def run(command, content, *options):
        path = tmp_path / "input.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return CliRunner().invoke(command, [str(path), *options], catch_exceptions=False)

    return run


def messages_of(fought):
    return [
        fights.combat_start("match", fought),
        *fights.combat_events(fought),
        fights.combat_result("match", fought),
    ]


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


def test_the_odds_are_within_two_points_of_the_firestone_simulators(run, shared):
    data = (shared / "combat-odds.json").read_bytes()
    results = json.loads(run(odds_command, data, "--json").stdout)
    for case, result in zip(json.loads(data), results, strict=True):
        assert (result["name"], result["fights"]) == (case["name"], 20_000)
        for rate in ("win", "tie", "loss"):
            assert result[rate] == pytest.approx(case[rate], abs=2), case["name"]


def test_odds_that_can_be_worked_out_by_hand_come_out_right(run):
    # The two 1/1s kill each other, and the walls are left: 3 for the tavern and 1 for each.
    wall, twin = {"attack": 0, "health": 9}, {"attack": 1, "health": 1}
    a = {"board": [twin, wall, wall], "tavern_tier": 3}
    [result] = json.loads(
        run(odds_command, {"a": a, "b": [twin]}, "--json", "--fights", "250").stdout
    )
    assert result == {
        "name": "entry 1",
        "fights": 250,
        "win": 100,
        "tie": 0,
        "loss": 0,
        "damage_dealt": 5,
        "damage_taken": 0,
    }


def test_a_seed_repeats_its_figures_and_another_changes_them(run):
    first, again, other = (
        run(odds_command, MATCHUP, "--json", "--fights", "500", "--seed", seed).stdout
        for seed in "112"
    )
    assert first == again != other


def test_the_table_shows_a_name_as_text(run):
    matchup = {"name": "[bold]x\x1b[2J", "a": [], "b": ["Imp Mama"]}
    row = run(odds_command, matchup, "--fights", "1").stdout.splitlines()[1]
    assert row.split() == ["[bold]x", "[2J", "0.0%", "0.0%", "100.0%", "-", "5.0"]


def test_cards_go_by_any_spelling_of_a_name_or_an_id_with_printed_stats_by_default():
    board = [
        " spawn of n\N{RIGHT SINGLE QUOTATION MARK}zoth",
        {"card_id": "KAR_005", "health": 9.0},
        {"card_id": "Mama Bear", "golden": True},
        {"name": "Bronze Warden", "keywords": ["taunt", "Deathrattle"]},
        {"card_id": None, "name": "Wall", "attack": 0, "health": 4},
        "Eternal Knight",
    ]
    side = {"board": board, "bonuses": {"undead": {"attack": 2}}}
    [matchup] = read_matchups({"a": side, "b": []})
    assert describe(matchup.a.board) == [
        *("Spawn of N'Zoth 2/2", "Rat Pack 2/9", "Mama Bear 12/12", "Bronze Warden 2/1"),
        *("Wall 0/4", "Eternal Knight 7/1", None),
    ]
    assert matchup.a.board[3].keywords == ["Taunt"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_any_other(run, encoding):
    text = json.dumps(MATCHUP, indent=2).replace("\n", "\r\n")
    saved, clean = (
        run(odds_command, data, "--fights", "50") for data in (text.encode(encoding), MATCHUP)
    )
    assert (saved.exit_code, saved.stdout) == (0, clean.stdout)


def with_minion(minion):
    return [MATCHUP, {"name": "mine", "a": [], "b": ["Rat", minion]}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b'{"a": [],\n "b": [}', 'line 2, column 8 is not valid JSON, at "}"'),
        (b'{"a": ["\xe9"], "b": []}', "save the file as UTF-8"),
        (b'{"a": [], "b": [], "a": []}', 'the field "a" twice'),
        pytest.param(b"[" * 1_000_000, "nested too deeply", id="deep"),
        pytest.param(b" " * (17 << 20), "larger than the limit of 16 MiB", id="large"),
        pytest.param(b"9" * 5_000, "thousands of digits", id="long"),
        (MATCHUP | {"name": "\ud800"}, "its name has a broken"),
        (with_minion("Rät"), 'unknown card "Rät"'),
        ([], "it lists no match-ups"),
        ([MATCHUP, 7], "entry 2: a match-up"),
        ({"a": []}, 'entry 1: "b" is missing'),
        ({"a": "Rat", "b": []}, 'side a: a board must be a list, not "Rat"'),
        ({"a": ["Rat"] * 8, "b": []}, "7 minions at most, and this has 8"),
        ({"a": {"board": [], "tavern_tier": 5}, "b": []}, "tavern_tier must be a whole number"),
        ({"a": {"board": [], "bonuses": {"Elf": {}}}, "b": []}, 'unknown tribe or card "Elf"'),
        (
            with_minion("Rat Pak"),
            'entry 2 ("mine"): side b: minion 2: unknown card "Rat Pak"; did you mean "Rat Pack"?',
        ),
        (with_minion("Titus"), 'did you mean "Titus Rivendare"?'),
        (with_minion({"name": "Rat", "atack": 4}), 'unknown field "atack"; did you mean "attack"?'),
        (with_minion({"name": "Rat", "attack": True}), "attack must be a whole number"),
        (with_minion({"name": "Rat", "health": 0}), "from 1 to 1,000,000, not 0"),
        (with_minion({"name": "Rat", "keywords": ["Poisonous"]}), 'unknown keyword "Poisonous"'),
        (with_minion({"name": "Rat", "keywords": "Taunt"}), "keywords must be a list"),
        (with_minion({"name": "Rat", "slot": 0}), "slot 0 is used twice"),
        (with_minion({"card_id": "KAR_005", "name": "Rat"}), "its card_id is Rat Pack's"),
        (with_minion({"attack": 3}), 'or else both "attack" and "health"'),
        (with_minion(3), "a card's name or an object, not 3"),
    ],
)
def test_a_bad_file_gets_one_line_with_the_place_and_the_cause(run, content, cause):
    result = run(odds_command, content)
    assert (result.exit_code, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert "input.json: " in line
    assert cause in line


def test_a_saved_combat_start_gives_the_messages_that_were_sent(run):
    sent = [messages_of(random_fight(seed)) for seed in range(200)]
    printed = lines(run(fight_command, [messages[0] for messages in sent]).stdout)
    assert printed == [message for messages in sent for message in messages[1:]]


def test_the_digest_is_the_hash_of_the_payloads_as_compact_sorted_json(run):
    *events, result = lines(run(fight_command, messages_of(random_fight(3))[0]).stdout)
    log = json.dumps([event["payload"] for event in events], separators=(",", ":"), sort_keys=True)
    assert result["digest"] == f"sha256:{sha256(log.encode()).hexdigest()}"


@pytest.mark.parametrize("query", ["", "&log=array"])
async def test_a_recording_of_a_real_socket_gives_the_servers_digest(run, server, query):
    recording = []
    async with (
        server.endpoint("maw") as endpoint,
        endpoint.websocket(f"/ws?join=manual{query}") as socket,
    ):
        for action, payload, awaited in (
            ("JOIN", {"bots": 3}, '"hero_select"'),
            ("SELECT_HERO", {"card_id": "BG23_HERO_306"}, '"phase":"recruit"'),
            ("BUY", {"shop_slot": 0}, '"hand_add"'),
            ("PLAY", {"source_hand_slot": 0}, '"board_insert"'),
            ("READY", {}, '"digest"'),
        ):
            await socket.send_message(json.dumps({"action": action, "payload": payload}))
            while awaited not in (message := await socket.get_message()):
                recording.append(message)
    printed = lines(run(fight_command, "\n".join(recording).encode()).stdout)
    assert printed[-1] == json.loads(message)
    assert printed[0]["payload"]["kind"] == "set_attacker"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"combat_seed": -1}, "combat_seed must be a whole number"),
        ({"pairing": ["p1", "p1"]}, "two different players"),
        ({"pairing": ["p1", "p3"]}, "one board for each of the two players"),
        ({"first_attacker": "p4"}, "who is not in this fight"),
        ({"boards": {"p1": [], "p2": [{"card_id": "XY"}]}}, 'player "p2": minion 1: unknown card'),
    ],
)
def test_a_bad_combat_start_is_refused_with_its_cause(run, change, cause):
    result = run(fight_command, messages_of(random_fight(3))[0] | change)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


def test_a_file_with_no_fight_in_it_is_refused(run):
    assert "no combat_start message" in run(fight_command, MATCHUP).stderr


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_another_process_with_another_hash_seed_gives_the_same_digests(hash_seed):
    sent = [messages_of(random_fight(seed)) for seed in range(50)]
    output = subprocess.check_output(
        [GAMEHALL, "maw", "fight", "-"],
        input=json.dumps([messages[0] for messages in sent]),
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        text=True,
    )
    digests = [message["digest"] for message in lines(output) if "digest" in message]
    assert digests == [messages[-1]["digest"] for messages in sent]


def test_a_terminal_is_shown_progress_and_the_json_stays_clean():
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as terminal, open(theirs, "wb") as stderr:
        output = subprocess.check_output(
            [GAMEHALL, "maw", "odds", "-", "--json", "--fights", "500"],
            input=json.dumps(MATCHUP).encode(),
            stderr=stderr,
            env=os.environ | {"TERM": "xterm"},
        )
        assert b"Fighting" in terminal.read(4096)
    assert json.loads(output)[0]["fights"] == 500
