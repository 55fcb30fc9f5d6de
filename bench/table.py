"""Lay the measurements out in Markdown."""

import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path

from programs import Measure

QUALITIES = {
    "links": "{:,.0f} links",
    "modularity": "Q {:.4f}",
    "rocAuc": "AUC {:.3f}",
    "r2": "R² {:.3f}",
    "energy": "energy {:,.0f}",
    "peersScore": "peers {:.3f}",
    "groupsScore": "groups {:.3f}",
}


@dataclass
class Row:
    stage: str
    ours: Measure
    theirs: Measure | None = None
    tenth: Measure | None = None  # ours on a tenth of the input, where that is not 1x
    note: str = ""


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def seconds(measure: Measure) -> str:
    return "≈" * measure.estimated + figure(measure.seconds)


def both(row: Row, ours: str, theirs: str) -> str:
    return f"{ours or '–'} / {theirs or '–'}" if row.theirs and (ours or theirs) else ours


def memory(measure: Measure | None) -> str:
    return f"{measure.megabytes:,.0f}" if measure and measure.megabytes else ""


def quality(measure: Measure | None, like: Measure) -> str:
    """Show the measures of quality that stakegraph's side has."""
    found = measure.quality if measure else {}
    return ", ".join(QUALITIES[name].format(found[name]) for name in like.quality if name in found)


def line(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def heading() -> str:
    names = line("input", "stage", "stakegraph, s", "peer", "peer, s", "times as fast", "peak MB, ours / peer", "result, ours / peer")
    return names + "\n|---|---|--:|---|--:|--:|--:|---|"


def format_row(name: str, row: Row) -> str:
    """A loss is in bold."""
    peer = ["", "", ""]
    if row.theirs:
        ratio = row.theirs.seconds / row.ours.seconds
        times = "≈" * row.theirs.estimated + (f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.1f}")
        peer = [row.theirs.peer, seconds(row.theirs), times if ratio >= 1 else f"**{ratio:.2f}**"]
    results = row.note or both(row, quality(row.ours, row.ours), quality(row.theirs, row.ours))
    return line(name, row.stage, seconds(row.ours), *peer, both(row, memory(row.ours), memory(row.theirs)), results)


def growth(rows: dict[str, list[Row]]) -> str:
    """Say how many times stakegraph's time and memory grow from 1x to 10x."""
    at_1x = {row.stage: row.ours for row in rows.get("1x", [])}
    pairs = [(at_1x.get(row.stage), row) for row in rows.get("10x", [])] + [(row.tenth, row) for some in rows.values() for row in some]
    lines = [
        line(row.stage, f"{row.ours.seconds / one.seconds:.1f}", f"{row.ours.megabytes / one.megabytes:.1f}")
        for one, row in pairs
        if one and one.megabytes and row.ours.megabytes
    ]
    return "\n".join(["", line("from 1x to 10x", "time grows", "peak memory grows"), "|---|--:|--:|", *lines]) if lines else ""


def hardware() -> str:
    processor = Path("/proc/cpuinfo").read_text()
    model = re.findall(r"^model name\s*: (.*)", processor, re.MULTILINE) or [platform.machine()]
    vectors = next((f" with {name}" for flag, name in (("avx512f", "AVX-512"), ("avx2", "AVX2")) if flag in processor.split()), "")
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return f"{len(os.sched_getaffinity(0))} cores of {model[0]}{vectors}, {gigabytes:.0f} GB, Linux, Python {platform.python_version()}."
