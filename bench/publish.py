"""Puts a report's figures into docs/performance.md, and draws its chart."""

import re

from bench.chart import chart
from bench.install import BENCH
from bench.report import TEXT_COLUMNS, Report, lines, tables

DOCS = BENCH.parent / "docs"
PUBLISHED = BENCH / "published.json"


def publish(report: Report) -> None:
    """Benchmarks that this run left out keep the figures that they had."""
    earlier = Report.parse(PUBLISHED.read_bytes()).benchmarks if PUBLISHED.exists() else {}
    report = Report(report.machine, earlier | report.benchmarks)
    PUBLISHED.write_bytes(report.dump())
    (DOCS / "performance.svg").write_text(chart(lines(report.figures)))
    page = (DOCS / "performance.md").read_text()
    machine = [{"part": part, "version": version} for part, version in report.machine.items()]
    for kind, rows in (tables(report) | {"machine": machine}).items():
        marked = re.compile(rf"(<!-- {kind} -->\n\n)(\|.*\n)*")
        page = marked.sub(rf"\g<1>{_markdown(rows)}", page)
    (DOCS / "performance.md").write_text(page)


def _markdown(rows: list[dict[str, str]]) -> str:
    rule = ["---" if column in TEXT_COLUMNS else "---:" for column in rows[0]]
    table = [list(rows[0]), rule, *(list(row.values()) for row in rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in table)
