import pytest

from tests.gamehall.net.halls import tcp_hall


@pytest.fixture(autouse=True)
def _nothing_is_logged(capsys, caplog):
    """A test that expects a log line takes it, with `capsys.readouterr()`."""
    yield
    assert capsys.readouterr().err == ""
    assert caplog.get_records("call") == []


@pytest.fixture
async def hall():
    """Every game, on real sockets, with the default limits."""
    async with tcp_hall() as hall:
        yield hall
