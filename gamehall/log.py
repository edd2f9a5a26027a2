"""Logs on standard error: readable in a terminal, and JSON anywhere else."""

import sys
from functools import cache
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from structlog.typing import FilteringBoundLogger


@cache
def log() -> FilteringBoundLogger:
    import structlog  # On first use: it would be a fifth of the time to start.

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
        logger_factory=lambda: structlog.PrintLogger(sys.stderr),
    )
    return cast("FilteringBoundLogger", structlog.get_logger())
