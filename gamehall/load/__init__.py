"""`gamehall load`: computer players on real sockets, and what they measured.

A game takes part through a module called `load` in its package, with one function:

    async def play_room(url: str, meter: Meter, pace: float) -> None

It fills one room at the game's root `url` and plays until the game ends, taking about `pace`
seconds over each move. It is called again for as long as the run lasts, also after it fails.
"""

from gamehall.load.command import load
from gamehall.load.meter import Latencies, Meter, hesitate

__all__ = ["Latencies", "Meter", "hesitate", "load"]
