"""Figures as lines of a table, as a saved report, and as the tables in docs/performance.md."""

import os
import platform
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Self

import attrs
import orjson

from bench.figures import Figure
from bench.install import PEERS
from bench.servers import IN_MEMORY, OURS

TEXT_COLUMNS = {"work", "unit", "peer", "target", "part", "version"}


@attrs.frozen
class Line:
    """Our median beside one peer's, or alone."""

    work: str
    unit: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    wanted_ratio: float | None = None
    limit: float | None = None
    output_bytes: float | None = None

    @property
    def ratio(self) -> float | None:
        return None if self.theirs is None else self.theirs / self.ours

    @property
    def met(self) -> bool | None:
        if self.wanted_ratio and self.ratio:
            return self.ratio >= self.wanted_ratio
        return None if self.limit is None else self.ours < self.limit

    @property
    def kind(self) -> str:
        if self.peer == IN_MEMORY:
            return "durability"
        if self.peer:
            return "targets" if self.wanted_ratio else "untargeted"
        return "sizes" if self.output_bytes else "alone"

    def cells(self) -> dict[str, str]:
        target = f"{self.wanted_ratio:.3g}x" if self.wanted_ratio else f"under {self.limit}"
        return {
            "work": self.work,
            "unit": self.unit,
            OURS: _number(self.ours),
            "peer": self.peer,
            "peer's figure": _number(self.theirs),
            "ratio": "" if self.ratio is None else f"{self.ratio:.2f}x",
            "target": "" if self.met is None else f"{target}: {'met' if self.met else 'missed'}",
            "bytes sent": _number(self.output_bytes),
        }


def lines(figures: Iterable[Figure]) -> Iterator[Line]:
    for figure in figures:
        medians = {name: statistics.median(found) for name, found in figure.samples.items()}
        ours = medians.pop(OURS)
        if not medians:
            yield Line(
                figure.work, figure.unit, ours, limit=figure.limit, output_bytes=figure.output_bytes
            )
        for peer, theirs in medians.items():
            yield Line(figure.work, figure.unit, ours, peer, theirs, figure.ratios.get(peer))


def tables(report: Report) -> dict[str, list[dict[str, str]]]:
    """The lines by kind, without the columns that a kind leaves empty."""
    kinds: defaultdict[str, list[dict[str, str]]] = defaultdict(list)
    for benchmark, figures in report.benchmarks.items():
        for line in lines(figures):
            kinds["soak" if benchmark == "soak" else line.kind].append(line.cells())
    return {
        kind: [{key: row[key] for key in row if any(other[key] for other in rows)} for row in rows]
        for kind, rows in kinds.items()
    }


@attrs.frozen
class Report:
    machine: dict[str, str]
    benchmarks: dict[str, list[Figure]]

    @property
    def figures(self) -> list[Figure]:
        return [figure for figures in self.benchmarks.values() for figure in figures]

    @classmethod
    def parse(cls, saved: bytes) -> Self:
        report = orjson.loads(saved)
        benchmarks = {
            name: [Figure(**figure) for figure in figures]
            for name, figures in report["benchmarks"].items()
        }
        return cls(report["machine"], benchmarks)

    def dump(self) -> bytes:
        ratios = [
            {"work": line.work, "peer": line.peer, "ratio": round(line.ratio, 3), "met": line.met}
            for line in lines(self.figures)
            if line.ratio
        ]
        options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
        return orjson.dumps({"ratios": ratios} | attrs.asdict(self), option=options)


def this_machine() -> dict[str, str]:
    about = subprocess.check_output(["lscpu"], text=True, env=os.environ | {"LC_ALL": "C"})
    model = next(line for line in about.splitlines() if line.startswith("Model name"))
    pins = (pin.split("==") for pin in (PEERS / "requirements.txt").read_text().split())
    return {
        "processor": f"{os.cpu_count()} cores of {model.partition(':')[2].strip()}",
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "node": subprocess.check_output(["node", "--version"], text=True).strip(),
        **dict(pins),
        **orjson.loads((PEERS / "package.json").read_bytes())["dependencies"],
    }


def _number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 or value == round(value) else f"{value:.3g}"
