"""Logs on standard error: readable in a terminal, and JSON anywhere else."""

import sys
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from structlog.typing import FilteringBoundLogger


class _StandardError:
    def info(self, line: str) -> None:
        with suppress(OSError):  # A full disk or a closed pipe must not end the server.
            sys.stderr.write(f"{line}\n")

    warning = error = exception = info


@cache
def log() -> FilteringBoundLogger:
    import structlog  # Not at the top: it would be a fifth of the time to start.

    renderer = (
        structlog.dev.ConsoleRenderer(repr_native_str=True)
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            # Plain tracebacks. The rich kind prints local variables, which may hold tokens.
            structlog.processors.format_exc_info,
            renderer,
        ],
        logger_factory=lambda *_: _StandardError(),
    )
    return cast("FilteringBoundLogger", structlog.get_logger())
