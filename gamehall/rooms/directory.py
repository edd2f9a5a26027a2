"""How a game finds its rooms: by key, loading or making them on demand."""

from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, cast

import trio

from gamehall.chance import Chance
from gamehall.game import Game, Resumed
from gamehall.log import log
from gamehall.net.http import Request
from gamehall.net.websocket import Socket
from gamehall.refusal import Refusal, no_such_room, restarting, room_broken, store_unavailable
from gamehall.rooms.ledger import Ledger, Lost, stored_key
from gamehall.rooms.letters import Act, Join, Moved, Read
from gamehall.rooms.member import Member
from gamehall.rooms.room import Room
from gamehall.rooms.scene import Scene
from gamehall.rooms.seat import Seat
from gamehall.rooms.services import Services
from gamehall.store.backend import Stored, StoreError


class _Broken(Exception):
    pass


class Rooms[State, Command, Memo]:
    """A key is a room's id, or one of `Game.keys`. Every method may raise a refusal.

    In a cluster they may also raise an exception that hands the request to the room's owner. So
    catch only refusals, and come here before doing anything else that lasts.
    """

    def __init__(self, game: Game[State, Command, Any, Memo], services: Services) -> None:
        self.game, self.services = game, services
        self.random_bytes = services.random_bytes
        """For tokens and cookies. A simulation seeds it."""
        self.wall_time = services.wall_time
        self.in_memory: dict[str, Room] = {}
        self._by_key: dict[str, Room] = {}
        self._under_way: dict[Hashable, trio.Event] = {}
        self._tally = services.metrics.games[game.name]

    async def create(self, setup: Any, request: Request, key: str | None = None) -> str:
        """A new room's id, once it is stored. Given a `key`, a room that has it already will do."""
        if key is not None:
            return (await self._find(key, setup, request)).id
        with self._refusing():
            return (await self._make(setup, request, None)).id

    async def ask(self, key: str, command: Command) -> Any:
        """Apply and store a command. Gives what the game's `tell` passed to `Scene.answer`."""
        while True:
            room = await self._find(key)
            with suppress(Moved):
                return await room.ask(Act(command))

    async def read[T](self, key: str, look: Callable[[Scene[State, Memo]], T]) -> T:
        """Run `look` in the game task, on stored state. Return nothing that the state shares."""
        while True:
            room = await self._find(key)
            try:
                return cast("T", await room.ask(Read(look)))
            except Moved:
                continue

    async def history(self, key: str) -> list[bytes]:
        """Everything given to `Scene.record`, in order."""
        room_id = await self.read(key, lambda scene: scene.room_id)
        with self._refusing():
            return await self.services.store.history(room_id)

    async def join(
        self,
        socket: Socket,
        key: str,
        who: str,
        command: Command | None = None,
        create: Any = None,
        tag: Any = None,
    ) -> Seat[Command]:
        """Make the socket a viewer called `who`, unless the rules refuse `command`.

        `create` is the setup of a new room, for when none has the key. Once the seat is granted,
        the socket leaves any other. It leaves this one when its handler ends.
        """
        while True:
            room = await self._find(key, create, socket.request)
            member = Member(who, tag, id(socket))
            seat = Seat[Command](room, member, socket)
            try:
                await room.ask(Join(member, key, command))
                await seat.take()
            except Moved:
                continue
            except trio.Cancelled:
                await seat.leave()
                raise
            return seat

    @asynccontextmanager
    async def alone(self, name: Hashable) -> AsyncIterator[None]:
        """Tasks of this process that give the same name run the block one at a time."""
        while name in self._under_way:
            await self._under_way[name].wait()
        self._under_way[name] = trio.Event()
        try:
            yield
        finally:
            self._under_way.pop(name).set()

    # For rooms

    def file(self, room: Room, keys: frozenset[str]) -> None:
        for key in room.keys - keys:
            if self._by_key.get(key) is room:
                del self._by_key[key]
        for key in keys:
            self._by_key.setdefault(key, room)
        room.keys = keys

    def forget(self, room: Room) -> None:
        self.file(room, frozenset())
        del self.in_memory[room.id]
        self._tally.rooms -= 1

    # Finding

    async def _find(self, key: str, setup: Any = None, request: Request | None = None) -> Room:
        while True:
            if room := self._by_key.get(key):
                if not room.closing:
                    return room
                await room.gone.wait()
                continue
            with self._refusing(), suppress(Lost):  # Lost: another node made it first.
                async with self.alone(("key", key)):
                    if key not in self._by_key:
                        await self._open(key, setup, request)

    async def _open(self, key: str, setup: Any, request: Request | None) -> None:
        if self.services.stopping:
            raise restarting()
        store, hashed = self.services.store, stored_key(self.game.name, key)
        stores = self.game.state_type or store.shared
        if stores and (room_id := await store.find(hashed)):
            try:
                room = await self._load(room_id)
            except _Broken:
                if setup is None:
                    raise room_broken() from None
                await store.drop_key(hashed, room_id)  # One bad room must not block a queue.
                return
            if room and key not in room.keys:
                # The room and the store disagree, perhaps only until a commit has been heard of.
                with suppress(Moved):
                    await room.ask(Read(id))
                if key not in room.keys and not room.closing:
                    await store.drop_key(hashed, room_id)
        elif setup is None or request is None:
            raise no_such_room()
        else:
            await self._make(setup, request, key)

    async def _load(self, room_id: str) -> Room | None:
        async with self.alone(("room", room_id)):
            if room_id in self.in_memory:
                return self.in_memory[room_id]
            with self._space():
                ledger = self._ledger(room_id)
                if (row := await self.services.store.claim(room_id)) is None:
                    return None
                async with self.services.heavy:
                    return self._rebuild(ledger, row)

    def _rebuild(self, ledger: Ledger, row: Stored) -> Room:
        if row.fault:
            raise _Broken
        game, room_id = self.game, ledger.room_id
        ledger.seq, ledger.epoch, ledger.clock = row.seq, row.epoch, row.clock
        try:
            state = game.load(row.state)
            ledger.keys = frozenset((room_id, *game.keys(state)))
            game.apply(state, Resumed(away=max(0.0, self.wall_time() - row.updated)), row.clock)
            # Resuming again would give the same, so this can be told before it is stored.
            ledger.saved = ledger.dump(state)
            room = Room(self, ledger, state)
        except Exception:
            log().exception("a stored room cannot be rebuilt", game=game.name, room=room_id)
            raise _Broken from None
        return self._start(room)

    async def _make(self, setup: Any, request: Request, key: str | None) -> Room:
        self.services.check_maker(request.address)
        ledger = self._ledger(self.random_bytes(16).hex())
        with self._space():
            state = self.game.create(setup, ledger.room_id, Chance(self.random_bytes(32).hex()))
            if key is not None and key not in self.game.keys(state):
                raise ValueError("a room made for a key must hold that key")
            contested = None if key is None else stored_key(self.game.name, key)
            async with self.alone(("room", ledger.room_id)):
                await ledger.commit(state, 0.0, [], contested_key=contested)
                return self._start(Room(self, ledger, state))

    def _ledger(self, room_id: str) -> Ledger:
        return Ledger(self.game, self.services.store, self.wall_time, room_id)

    def _start(self, room: Room) -> Room:
        if self.services.stopping:
            raise restarting()
        self.services.nursery.start_soon(room.run, name=f"{self.game.name} room")
        self.in_memory[room.id] = room
        self.file(room, room.keys)
        self._tally.rooms += 1
        return room

    @contextmanager
    def _space(self) -> Iterator[None]:
        self.services.check_space()
        self.services.opening += 1
        try:
            yield
        finally:
            self.services.opening -= 1

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            try:
                yield
            except StoreError:
                raise store_unavailable() from None
        except Refusal as refusal:
            self._tally.refusals[refusal.code.lower()] += 1
            raise
