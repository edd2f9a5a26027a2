"""`python -m bench`. The rest cannot be imported until its libraries are installed."""

from bench.install import install

install()

from bench.command import bench  # noqa: E402

bench(prog_name="python -m bench")
