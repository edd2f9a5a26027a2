"""A match's history: one record a round, holding just what its spectators were sent."""

import orjson

from maw.protocol.bursts import Burst
from maw.protocol.messages import GameOver, LeaderboardUpdate


def round_record(bursts: list[Burst], leaderboard: LeaderboardUpdate) -> bytes:
    fights = [orjson.Fragment(burst.record) for burst in bursts]
    return orjson.dumps({"turn": leaderboard["turn"], "fights": fights, "leaderboard": leaderboard})


def replay(ending: GameOver, records: list[bytes]) -> dict[str, object]:
    rounds = [orjson.Fragment(record) for record in records]
    return {"match_id": ending["match_id"], "rounds": rounds, "game_over": ending}
