"""Makes a Trio run repeat: which task goes next is the seed's choice."""

import random
from contextlib import contextmanager
from unittest import mock

from trio._core import _run


@contextmanager
def seeded_schedule(seed):
    """Trio keeps these two names for Hypothesis. They are private, so a test pins them."""
    with mock.patch.multiple(_run, _ALLOW_DETERMINISTIC_SCHEDULING=True, _r=random.Random(seed)):
        yield
