"""What can be asked of a match. An action's fields are its payload on the wire."""

import attrs


@attrs.frozen
class AddBot:
    pass


@attrs.frozen
class SelectHero:
    card_id: str


@attrs.frozen
class Buy:
    shop_slot: int | None = None
    card_id: str | None = None
    expected_card_id: str | None = None
    expected_id: str | None = None


@attrs.frozen
class Play:
    instance_id: str | None = None
    source_hand_slot: int | None = None
    target_board_slot: int | None = None
    target_id: str | None = None


@attrs.frozen
class Sell:
    instance_id: str


@attrs.frozen
class Move:
    instance_id: str
    target_board_slot: int


@attrs.frozen
class Refresh:
    pass


@attrs.frozen
class Upgrade:
    pass


@attrs.frozen
class Freeze:
    shop_slot: int | None = None
    frozen: bool | None = None


@attrs.frozen
class HeroPower:
    target_id: str | None = None


@attrs.frozen
class DiscoverChoice:
    request_id: str
    """The offer's."""
    card_id: str


@attrs.frozen
class ChooseOne:
    option: str


@attrs.frozen
class Ready:
    ready: bool | None = None
    """None means yes."""


@attrs.frozen
class AnimationDone:
    pass


@attrs.frozen
class GetState:
    pass


@attrs.frozen
class Concede:
    pass


type TavernAction = (
    Buy | Play | Sell | Move | Refresh | Upgrade | Freeze | HeroPower | DiscoverChoice | ChooseOne
)
type Action = TavernAction | AddBot | SelectHero | Ready | AnimationDone | GetState | Concede


@attrs.frozen
class Act:
    """A seated player's request, with what it claims to be so."""

    who: str
    action: Action
    request_id: str | None = None
    mark: str | None = None
    """The same for a request and its repeats. None if it cannot be told from a new one."""
    version: int | None = None
    cost: int | None = None
    player_id: str | None = None


@attrs.frozen
class Arrive:
    """Take a free seat. `formerly` is who this connection was until now."""

    who: str
    name: str | None = None
    bots: int = 0
    formerly: str | None = None


@attrs.frozen
class Return:
    who: str
    formerly: str | None = None


@attrs.frozen
class Watch:
    who: str


@attrs.frozen
class Leave:
    """`who` has gone to another match, so a lobby need not keep their seat."""

    who: str


type Command = Act | Arrive | Return | Watch | Leave
