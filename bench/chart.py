"""The chart of docs/performance.md: every ratio that has a target, on a logarithmic scale."""

from collections.abc import Iterable, Iterator
from math import log2
from xml.sax.saxutils import escape

from bench.report import Line

WIDTH, LEFT, TOP, ROW = 860, 440, 64, 28
TICKS = (0.25, 0.5, 1, 2, 4, 8)
PIXELS_A_DOUBLING = 70
STYLE = """
  text { font: 13px system-ui, sans-serif; fill: #24292f }
  .title { font-size: 15px; font-weight: 600 }
  .quiet { fill: #57606a }
  .grid { stroke: #d8dee4 }
  .level { stroke: #57606a }
  .met { fill: #1f77b4 }
  .missed { fill: #e08a3c }
  .target { stroke: #24292f; stroke-width: 2 }
"""


def chart(lines: Iterable[Line]) -> str:
    rows = [line for line in lines if line.wanted_ratio]
    bottom = TOP + ROW * len(rows)
    height = bottom + 32
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img">',
        "<title>Gamehall against its peers</title>",
        f"<style>{STYLE}</style>",
        f'<rect width="{WIDTH}" height="{height}" rx="8" fill="#fff"/>',
        _text(16, 26, "The peer's cost over Gamehall's", "title", "start"),
        _text(16, 46, "Right of 1x is in Gamehall's favour.", "quiet", "start"),
        _text(WIDTH - 16, 46, "Black marks are targets: blue met, orange missed.", "quiet", "end"),
    ]
    for tick in TICKS:
        parts.append(_upright(tick, TOP, bottom, "level" if tick == 1 else "grid"))
        parts.append(_text(_x(tick), bottom + 18, f"{tick}x", "quiet", "middle"))
    for index, line in enumerate(rows):
        parts += _bar(line, TOP + ROW * index)
    return "\n".join([*parts, "</svg>", ""])


def _bar(line: Line, top: int) -> Iterator[str]:
    assert line.ratio and line.wanted_ratio
    start, end = sorted((_x(1), _x(line.ratio)))
    kind = "met" if line.met else "missed"
    yield _text(LEFT - 12, top + 18, f"{line.work}, against {line.peer}", "work", "end")
    yield f'<rect class="{kind}" x="{start}" y="{top + 6}" width="{end - start}" height="16"/>'
    yield _upright(line.wanted_ratio, top + 3, top + 25, "target")
    yield _text(WIDTH - 16, top + 18, f"{line.ratio:.2f}x", "ratio", "end")


def _x(ratio: float) -> int:
    within_scale = min(max(ratio, TICKS[0]), TICKS[-1])
    return LEFT + round(PIXELS_A_DOUBLING * log2(within_scale / TICKS[0]))


def _upright(ratio: float, top: int, bottom: int, kind: str) -> str:
    return f'<path class="{kind}" d="M{_x(ratio)} {top}V{bottom}"/>'


def _text(x: int, y: int, words: str, kind: str, anchor: str) -> str:
    return f'<text class="{kind}" x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'
