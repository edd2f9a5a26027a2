import numpy
import pytest

from maw.rules.pcg import INCREMENT, Pcg64


@pytest.mark.parametrize("seed", [0, 1, 834752, 2**53 - 1])
def test_the_stream_is_numpys_pcg64_from_the_same_state(seed):
    ours, theirs = Pcg64(seed), numpy.random.PCG64()
    theirs.state = theirs.state | {"state": {"state": ours.state, "inc": INCREMENT}}
    assert [ours.below(2**64) for _ in range(1_000)] == theirs.random_raw(1_000).tolist()
    assert [ours.below(7) for _ in range(100)] == [
        raw * 7 >> 64 for raw in theirs.random_raw(100).tolist()
    ]


def test_a_choice_of_one_draws_nothing():
    chance = Pcg64(5)
    assert (chance.below(1), chance.state) == (0, Pcg64(5).state)
