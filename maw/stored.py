"""A match as bytes. It is written after nearly every action, so speed and size both count."""

from operator import attrgetter

import attrs
import cattrs.preconf.orjson
import orjson
from cattrs.fns import identity

from maw.rules.match import Match, Outlook, Seat
from maw.rules.minion import Minion

_converter = cattrs.preconf.orjson.make_converter()

# These are stored as lists, without their names: a new field must go last, and have a default.
_ROWS = {kind: attrgetter(*attrs.fields_dict(kind)) for kind in (Minion, Outlook)}
for _kind, _as_row in _ROWS.items():
    _converter.register_unstructure_hook(_kind, _as_row)
    _converter.register_structure_hook(_kind, lambda row, into: into(*row))

# Shortcuts, which give the same bytes in two thirds of the time.
_JSON_ALREADY = (list[str], dict[str, int], dict[str, tuple[int, int]])
_converter.register_unstructure_hook_func(lambda kind: kind in _JSON_ALREADY, identity)
_converter.register_unstructure_hook_func(
    lambda kind: kind == list[Minion | None],
    lambda slots: [minion and _ROWS[Minion](minion) for minion in slots],
)
_seat_as_dict = _converter.get_unstructure_hook(Seat)


@_converter.register_unstructure_hook
def _encoded(seat: Seat) -> orjson.Fragment:
    """Most actions change one seat of the four."""
    if seat.stored_form is None:
        seat.stored_form = bytes(memoryview(orjson.dumps(_seat_as_dict(seat))))  # Trims it.
    return orjson.Fragment(seat.stored_form)


def dump(match: Match) -> bytes:
    return _converter.dumps(match)


def load(data: bytes) -> Match:
    return _converter.loads(data, Match)
