import shutil

import pytest

from tests.deploy.machine import ROOT, layered_environment, run


@pytest.fixture(scope="session")
def with_outbid(tmp_path_factory):
    """The `bin` of an environment in which the example is installed beside Gamehall."""
    folder = tmp_path_factory.mktemp("outbid")
    programs = layered_environment(folder / "env")
    source = shutil.copytree(ROOT / "examples/outbid", folder / "source")
    run(programs / "pip", "install", "--no-deps", source)
    shutil.rmtree(source)
    return programs
