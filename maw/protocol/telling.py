"""Who is sent what, after each command."""

from collections.abc import Sequence

from gamehall import CoreCommand, Packet, Refusal, Scene, json_packet
from maw.protocol import views
from maw.protocol.bursts import Burst
from maw.protocol.deltas import gist, player_ops
from maw.protocol.errors import error_packet
from maw.protocol.messages import Gist, Op, PlayerView, StateDelta, Welcome
from maw.protocol.replay import round_record
from maw.protocol.told import Backdrop, Told, Viewer
from maw.rules.commands import Act, Arrive, ChooseOne, Command, GetState, Return, Watch
from maw.rules.events import Acted, Began, Closed, Eliminated, Event, Fought, Repeated, Ticked
from maw.rules.match import Match, Phase, Seat
from maw.rules.referee import phase_for, seats_touched
from maw.rules.timer import timer_ms

type MatchScene = Scene[Match, Told]


def tell(scene: MatchScene, command: Command | CoreCommand, events: Sequence[Event]) -> None:
    match command, events:
        case Act(who), [Acted() as acted] if _stays_private(scene, who):
            _tell_actor_alone(scene, command, acted)
        case Act(who, GetState()), _:
            scene.reply(_state(scene, who))
        case Act(who, request_id=request_id), [Repeated()]:
            delta = _delta(scene, scene.state.seat_of(who), [], request_id)
            scene.reply(json_packet({**delta, "duplicate": True}))
        case _, [Closed()]:
            for who in list(scene.viewers):
                scene.dismiss(who, 1000, "finished")
        case Watch(who), _:
            scene.send(who, _greeting(scene, command))
        case _, [_, *_]:
            News(scene, command, events).spread()


def refuse(scene: MatchScene, command: Command, refusal: Refusal) -> None:
    act = command if isinstance(command, Act) else None
    scene.reply(error_packet(refusal, act.request_id if act else None))
    if act and refusal.code == "STATE_MISMATCH":
        scene.reply(_state(scene, act.who))


def _stays_private(scene: MatchScene, who: str) -> bool:
    """Whether an action in a tavern left alone the one thing of it that rivals see live."""
    seat = scene.state.seat_of(who)
    if seat is None or scene.state.phase is Phase.HERO_SELECT:
        return False
    return seat.ready == scene.memo.public[seat.id]["flags"]["ready"]


def _tell_actor_alone(scene: MatchScene, act: Act, acted: Acted) -> None:
    """Nearly every command comes this way, so it builds just one view."""
    seat, told = scene.state.seat_of(act.who), scene.memo
    assert seat is not None
    if not seat.is_bot:
        old = told.own[seat.id]
        told.note_views(scene.state, [seat], public=False)
        new = told.own[seat.id]
        scene.send(seat.who, _answer(scene, seat, act, acted, old, []) + _offer(seat, old, new))


class News:
    """One command's effects on everyone. What several viewers share is worked out once."""

    def __init__(
        self, scene: MatchScene, command: Command | CoreCommand, events: Sequence[Event]
    ) -> None:
        match, told = scene.state, scene.memo
        self._scene, self._command, self._events = scene, command, events
        self._old_own, old_public = dict(told.own), dict(told.public)
        old_phase, old_backdrop = told.phase, told.backdrop
        (told.phase, _), told.backdrop = phase_for(match, None), Backdrop.of(match)
        if touched := seats_touched(match, command, events):
            told.note_views(match, touched)

        self._is_fresh = told.backdrop != old_backdrop
        self._same_seats = told.backdrop.seated == old_backdrop.seated
        self._new_phase = told.phase if told.phase is not old_phase else None
        self._public_ops = {
            player_id: player_ops(old, told.public[player_id])
            for player_id, old in old_public.items()
            if not self._is_fresh and old is not told.public[player_id]
        }
        self._leaderboard = self._note_fights()

    def spread(self) -> None:
        scene, command = self._scene, self._command
        entrance = command if isinstance(command, Arrive | Return) else None
        for_spectators: dict[bool, Packet] = {}
        for who, viewer in scene.viewers.items():
            if entrance and who == entrance.who:
                scene.send(who, _greeting(scene, entrance))
            elif entrance and who == entrance.formerly:
                continue  # It is the newcomer's own socket, about to leave its old place.
            elif viewer.token is not None:
                scene.send(who, self._for_player(who, viewer))
            else:
                if viewer.wants_array_log not in for_spectators:
                    news = self._changes(who, None, viewer) + self._extras(None, viewer)
                    for_spectators[viewer.wants_array_log] = news
                scene.send(who, for_spectators[viewer.wants_array_log])

    def _note_fights(self) -> Packet:
        match, told = self._scene.state, self._scene.memo
        for event in self._events:
            if isinstance(event, Fought):
                fights = zip(match.bouts, event.fights, strict=True)
                told.bursts = [Burst(match, bout, fight) for bout, fight in fights]
                leaderboard = views.leaderboard(match, event.health_before)
                self._scene.record(round_record(told.bursts, leaderboard))
                return json_packet(leaderboard)
        if not match.bouts:
            told.bursts = []
        return b""

    def _for_player(self, who: str, viewer: Viewer) -> Packet:
        seat = self._scene.state.seat_of(who)
        if seat is None:  # They have left the lobby.
            act = self._act_by(who)
            return json_packet(_delta(self._scene, None, [], act.request_id)) if act else b""
        return self._changes(who, seat, viewer) + self._extras(seat, viewer)

    def _act_by(self, who: str) -> Act | None:
        """The request of theirs that is owed an answer."""
        command = self._command
        if isinstance(command, Act) and command.who == who and isinstance(self._events[0], Acted):
            return command
        return None

    def _changes(self, who: str, seat: Seat | None, viewer: Viewer) -> Packet:
        scene, told = self._scene, self._scene.memo
        follows = viewer.has_state or scene.state.phase is not Phase.LOBBY
        ops = [] if self._is_fresh or not follows else self._shared_ops(seat)
        changes = b""
        if seat is not None and (act := self._act_by(who)):
            old = self._old_own[seat.id] if self._same_seats else told.own[seat.id]
            assert isinstance(self._events[0], Acted)
            changes = _answer(scene, seat, act, self._events[0], old, ops)
        elif follows and not self._is_fresh:
            if seat is not None and self._old_own[seat.id] is not told.own[seat.id]:
                ops = player_ops(self._old_own[seat.id], told.own[seat.id]) + ops
            changes = json_packet(_delta(scene, seat, ops, None)) if ops else b""
        if follows and self._is_fresh:
            players = told.players(scene.state, seat)
            changes += json_packet(views.state_of(scene.state, seat, players, scene.now))
        if seat is not None and self._same_seats:
            changes += _offer(seat, self._old_own[seat.id], told.own[seat.id])
        return changes

    def _shared_ops(self, seat: Seat | None) -> list[Op]:
        match, first = self._scene.state, self._events[0]
        ops = [
            op
            for player_id, player_changes in self._public_ops.items()
            if seat is None or player_id != seat.id
            for op in player_changes
        ]
        if self._new_phase:
            ops.append({"op": "phase", "value": views.phase_name(self._new_phase)})
        if self._new_phase or isinstance(first, Ticked):
            left = first.timer_ms if isinstance(first, Ticked) else timer_ms(match, self._scene.now)
            for timed in [seat] if seat else match.seats:
                ops.append({"op": "timer_tick", "player_id": timed.id, "value": left})
        return ops

    def _extras(self, seat: Seat | None, viewer: Viewer) -> Packet:
        scene, match = self._scene, self._scene.state
        if match.phase is Phase.LOBBY:
            return json_packet(views.lobby_notice(match, seat, scene.now))
        extras = _fights(scene, seat, viewer) + self._leaderboard if self._leaderboard else b""
        if Began(Phase.GAME_OVER) in self._events or (seat and Eliminated(seat.id) in self._events):
            extras += json_packet(views.game_over(match, seat))
        return extras


def _greeting(scene: MatchScene, command: Arrive | Return | Watch) -> Packet:
    match, viewer = scene.state, scene.viewers[command.who]
    seat = match.seat_of(command.who)
    greeting = b""
    if seat is not None:
        welcome: Welcome = {
            "type": "welcome",
            "token": viewer.token,
            "player_id": seat.id,
            "match_id": match.id,
            "room": match.room,
        }
        greeting += json_packet(welcome)
    if match.phase is not Phase.LOBBY or not isinstance(command, Arrive):
        greeting += _state(scene, command.who)
    if match.phase is Phase.LOBBY:
        greeting += json_packet(views.lobby_notice(match, seat, scene.now))
    if offer := seat and views.open_offer(seat):
        greeting += json_packet(offer)
    if match.bouts:
        greeting += _fights(scene, seat, viewer)
    if match.phase is Phase.GAME_OVER or (seat and seat.is_dead):
        greeting += json_packet(views.game_over(match, seat))
    return greeting


def _state(scene: MatchScene, who: str) -> Packet:
    if viewer := scene.viewers.get(who):
        viewer.has_state = True
    return json_packet(views.full_state(scene.state, scene.state.seat_of(who), scene.now))


def _fights(scene: MatchScene, seat: Seat | None, viewer: Viewer) -> Packet:
    """A fighter's own fight. Those who only watch get both."""
    bursts, player_id = scene.memo.fights(scene.state), seat.id if seat else None
    own = [
        burst
        for bout, burst in zip(scene.state.bouts, bursts, strict=True)
        if player_id in bout.pairing and player_id != bout.ghost
    ]
    if viewer.wants_array_log:
        return b"".join(burst.array(player_id) for burst in own or bursts)
    return b"".join(burst.frames for burst in own or bursts)


def _answer(
    scene: MatchScene, seat: Seat, act: Act, acted: Acted, old: PlayerView, shared: list[Op]
) -> Packet:
    new = scene.memo.own[seat.id]
    ops = player_ops(old, new, acted.bought_from)
    if isinstance(act.action, ChooseOne):
        for op in ops:
            if op["op"] == "board_update" and op["instance_id"] == acted.chosen_for:
                op["meta"] = {"choice": act.action.option}
    ops.append({"op": "log", "level": "info", "message": acted.summary})
    summary = gist(old, new, ops, acted.bought_from)
    return json_packet(_delta(scene, seat, ops + shared, act.request_id, summary))


def _offer(seat: Seat, old: PlayerView, new: PlayerView) -> Packet:
    is_new = new["offer_id"] not in (None, old["offer_id"])
    return json_packet(views.open_offer(seat)) if is_new else b""


def _delta(
    scene: MatchScene,
    seat: Seat | None,
    ops: list[Op],
    request_id: str | None,
    summary: Gist | None = None,
) -> StateDelta:
    return {
        "type": "state_delta",
        "match_id": scene.state.id,
        "events": ops,
        "payload": summary or {},
        "version": seat.version if seat else 0,
        "server_time_ms": int(scene.wall_time * 1000),
        "request_id": request_id,
    }
