"""A match as bytes. It is written after nearly every action, so it is kept small."""

from operator import attrgetter

import attrs
import cattrs.preconf.orjson

from maw.rules.match import Match, Outlook
from maw.rules.minion import Minion

_converter = cattrs.preconf.orjson.make_converter()
for _row in (Minion, Outlook):  # Stored as lists, so new fields must go last and have defaults.
    _converter.register_unstructure_hook(_row, attrgetter(*attrs.fields_dict(_row)))
    _converter.register_structure_hook(_row, lambda values, into: into(*values))


def dump(match: Match) -> bytes:
    return _converter.dumps(match)


def load(data: bytes) -> Match:
    return _converter.loads(data, Match)
