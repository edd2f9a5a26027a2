"""A match's history: one record a round, holding just what its spectators were sent."""

import zlib

import orjson

from maw.protocol.bursts import Burst
from maw.protocol.messages import GameOver, LeaderboardUpdate


def round_record(bursts: list[Burst], leaderboard: LeaderboardUpdate) -> bytes:
    """Deflated: a combat log is a tenth of the size that way, and matches are kept for good."""
    fights = [burst.for_replay() for burst in bursts]
    record = {"turn": leaderboard["turn"], "fights": fights, "leaderboard": leaderboard}
    return zlib.compress(orjson.dumps(record), level=1)


def replay(ending: GameOver, records: list[bytes]) -> dict[str, object]:
    rounds = [orjson.Fragment(zlib.decompress(record)) for record in records]
    return {"match_id": ending["match_id"], "rounds": rounds, "game_over": ending}
