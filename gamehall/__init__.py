"""What a game needs from the server. `docs/writing-a-game.md` shows these names at work."""

from gamehall.chance import Chance, fingerprint
from gamehall.codec import parse_object, structure
from gamehall.game import (
    BotMove,
    CoreCommand,
    Departed,
    Game,
    GameSettings,
    Resumed,
    Timeout,
    resumed_deadline,
)
from gamehall.net.packet import Packet, json_packet, packet
from gamehall.refusal import Refusal

__all__ = [
    "BotMove",
    "Chance",
    "CoreCommand",
    "Departed",
    "Game",
    "GameSettings",
    "Packet",
    "Refusal",
    "Resumed",
    "Timeout",
    "fingerprint",
    "json_packet",
    "packet",
    "parse_object",
    "resumed_deadline",
    "structure",
]
