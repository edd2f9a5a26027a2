"""What can be asked of a room, and what can happen in one."""

import attrs


@attrs.frozen
class Setup:
    num_players: int
    turn_seconds: int | None = None
    receipt: str | None = None
    """Finds the room again if the request that made it is resent."""


# The fields of these actions are those of their requests' bodies.


@attrs.frozen
class Attack:
    target_player: int
    target_hand_index: int
    guess: int


@attrs.frozen
class Stay:
    pass


@attrs.frozen
class ChooseAttacker:
    hand_index: int


@attrs.frozen
class Register:
    name: str | None = None


@attrs.frozen
class SeatComputer:
    player: int | None = None
    """Whom it replaces. None takes a free seat."""


@attrs.frozen
class Leave:
    pass


@attrs.frozen
class OfferRematch:
    roomid: str


type Move = Attack | Stay | ChooseAttacker
type Action = Move | Register | SeatComputer | Leave | OfferRematch


@attrs.frozen
class Asked:
    """A person's request. One with a `receipt` is applied once, however often it comes."""

    session: str | None
    action: Action
    receipt: str | None = None


@attrs.frozen
class ComputerMoved:
    move: Move
    history_length: int
    """As it was when the move was chosen."""


@attrs.frozen
class Arrived:
    """`who` has opened a connection."""

    who: str


type Command = Asked | ComputerMoved | Arrived


@attrs.frozen
class Registered:
    count: int


@attrs.frozen
class Started:
    pass


@attrs.frozen
class Attacked:
    attack: Attack
    result: bool


@attrs.frozen
class Stayed:
    pass


@attrs.frozen
class AttackerChosen:
    hand_index: int


@attrs.frozen
class Finished:
    winner: int


@attrs.frozen
class TurnBegan:
    player: int


type PublicEvent = Registered | Started | Attacked | Stayed | AttackerChosen | Finished
type Event = PublicEvent | TurnBegan
