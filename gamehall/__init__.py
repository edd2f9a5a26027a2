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
from gamehall.names import ROOM_ID, as_room_id, tidy_name
from gamehall.net.http import Request, Response, json_response
from gamehall.net.packet import Packet, json_packet, packet
from gamehall.net.routes import Route
from gamehall.net.static import page
from gamehall.net.websocket import Disconnected, Socket
from gamehall.refusal import Refusal
from gamehall.rooms.directory import Rooms
from gamehall.rooms.scene import Scene
from gamehall.rooms.seat import Seat
from gamehall.settings import GameSettings, Limits, port_setting, setting

__all__ = [
    "ROOM_ID",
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
    "as_room_id",
    "fingerprint",
    "json_packet",
    "json_response",
    "packet",
    "page",
    "parse_object",
    "port_setting",
    "resumed_deadline",
    "setting",
    "structure",
    "tidy_name",
]
