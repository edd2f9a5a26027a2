"""What a game needs from the server. `docs/writing-a-game.md` shows these names at work."""

from gamehall.chance import Chance, fingerprint
from gamehall.codec import parse_object, structure
from gamehall.game import (
    BotMove,
    CoreCommand,
    Departed,
    Game,
    Resumed,
    Timeout,
    resumed_deadline,
)
from gamehall.net.http import Request, Response, json_response
from gamehall.net.packet import Packet, json_packet, packet
from gamehall.net.routes import Route
from gamehall.net.static import page
from gamehall.net.websocket import Disconnected, Socket
from gamehall.refusal import Refusal, no_such_room
from gamehall.rooms.directory import Rooms
from gamehall.rooms.scene import Scene
from gamehall.rooms.seat import Seat
from gamehall.settings import GameSettings, Limits, port_setting, setting

__all__ = [
    "BotMove",
    "Chance",
    "CoreCommand",
    "Departed",
    "Disconnected",
    "Game",
    "GameSettings",
    "Limits",
    "Packet",
    "Refusal",
    "Request",
    "Response",
    "Resumed",
    "Rooms",
    "Route",
    "Scene",
    "Seat",
    "Socket",
    "Timeout",
    "fingerprint",
    "json_packet",
    "json_response",
    "no_such_room",
    "packet",
    "page",
    "parse_object",
    "port_setting",
    "resumed_deadline",
    "setting",
    "structure",
]
