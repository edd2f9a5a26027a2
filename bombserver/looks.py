"""Players' names and colours."""

from collections.abc import Sequence
from colorsys import hls_to_rgb

import attrs

from gamehall import Chance

_MOODS = (
    "Brave", "Calm", "Dizzy", "Eager", "Fuzzy", "Giddy", "Hasty", "Jolly",
    "Keen", "Lucky", "Merry", "Nifty", "Plucky", "Quick", "Sunny", "Witty",
)  # fmt: skip
_ANIMALS = (
    "Badger", "Crab", "Dingo", "Ferret", "Gecko", "Heron", "Koala", "Lemur",
    "Moose", "Newt", "Otter", "Puffin", "Quail", "Robin", "Toad", "Yak",
)  # fmt: skip
# Degrees, in an order that keeps the first few far apart.
_HUES = (45, 195, 330, 125, 265, 18, 165, 75, 225, 295, 0, 100)
# Lightness and saturation. All are light, for a dark page.
_SHADES = ((0.64, 0.95), (0.84, 0.9), (0.62, 0.4))
COLOURS = tuple(
    "#" + bytes(round(255 * part) for part in hls_to_rgb(hue / 360, *shade)).hex().upper()
    for shade in _SHADES
    for hue in _HUES
)


@attrs.frozen
class Look:
    name: str
    colour: str


def pick_look(chance: Chance, taken: Sequence[Look], *, bot: bool) -> Look:
    names, colours = {look.name for look in taken}, {look.colour for look in taken}
    while (name := ("Bot" if bot else chance.pick(_MOODS)) + chance.pick(_ANIMALS)) in names:
        pass
    return Look(name, next(colour for colour in COLOURS if colour not in colours))
