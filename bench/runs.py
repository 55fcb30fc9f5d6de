"""Whole commands as a user gives them, each side in a new workspace with a server of its own."""

import gzip
import shutil
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from inputs import Input
from programs import Measure, Programs, execute, quickest
from server import started
from table import Row

RELEASE = "a0873ae"
NIGHTS = 3
# The real closes end before the date of the statements, so each changes what the risk model learns from. Later ones do not.
LATER_DAYS = [b"2019-01-02", b"2019-01-03", b"2019-01-04"]
QUARTERS = [f"{day}-{year}" for year in (2023, 2024) for day in ("31-MAR", "30-JUN", "30-SEP", "31-DEC")]


def release(programs: Programs) -> Programs:
    """Build the release from the history of this clone."""
    binary = programs.work / f"stakegraph-{RELEASE}"
    if not binary.exists():
        with tempfile.TemporaryDirectory() as source:
            execute("git", "archive", f"--output={source}/source.tar", RELEASE)
            shutil.unpack_archive(f"{source}/source.tar", source)
            execute("go", "build", "-C", source, "-o", binary, "./cmd/stakegraph")
    return replace(programs, binary=binary)


@contextmanager
def new_workspace(programs: Programs) -> Iterator[Programs]:
    with tempfile.TemporaryDirectory(dir=programs.work) as folder:
        inside = replace(programs, work=Path(folder))
        try:
            yield inside
        finally:
            inside.stakegraph("db", "stop")


def timed_run(programs: Programs, *arguments: str | Path) -> tuple[Measure, Measure]:
    """Return the time until the report is on disk, and until the command ends."""
    start = time.time()
    run = programs.stakegraph("run", *arguments)
    reported = (programs.work / "stakegraph-out" / "report.html").stat().st_mtime
    return run.measure(reported - start), run.measure(run.seconds)


def split_prices(prices: Path, folder: Path) -> tuple[Path, list[Path]]:
    """Give each of the last days a file of its own, and then the days before the last again, backwards, as later days."""
    header, *days = gzip.decompress(prices.read_bytes()).splitlines(keepends=True)
    later = [date + day[day.index(b","):] for date, day in zip(LATER_DAYS, reversed(days[:-1]), strict=False)]
    earlier, nights = folder / "prices-earlier.csv.gz", [folder / f"night-{number}.csv" for number in range(NIGHTS + len(later))]
    earlier.write_bytes(gzip.compress(b"".join([header, *days[:-NIGHTS]]), compresslevel=6))
    for night, day in zip(nights, days[-NIGHTS:] + later, strict=True):
        night.write_bytes(header + day)
    return earlier, nights


def quickest_night(nights: list[tuple[Measure, Measure]]) -> tuple[Measure, Measure]:
    return quickest([report for report, _ in nights]), quickest([whole for _, whole in nights])


def life_of_a_workspace(programs: Programs, files: list[Path], nights: list[Path]) -> dict[str, Measure]:
    with new_workspace(programs) as inside:
        first = timed_run(inside, *files)
        nightly = [timed_run(inside, night) for night in nights]
        started(inside).empty()
        warm = timed_run(inside, *files)
    runs = {
        "first run": first,
        "run on a warm server": warm,
        "nightly run": quickest_night(nightly[:NIGHTS]),
        "nightly run after the statements' date": quickest_night(nightly[NIGHTS:]),
    }
    return {f"{name}, {moment}": measure for name, run in runs.items() for moment, measure in zip(("report on disk", "graph whole"), run, strict=True)}


def runs(programs: Programs, data: Input) -> Iterator[Row]:
    if not (data.workbook and data.prices):
        return
    earlier, nights = split_prices(data.prices, programs.work)
    files = [*replace(data, prices=earlier).files(), data.workbook]
    with new_workspace(programs) as inside:  # what is done once on a machine is not timed
        inside.stakegraph("db", "start")
    ours = life_of_a_workspace(programs, files, nights)
    theirs = life_of_a_workspace(release(programs), files, nights) if programs.with_peers else {}
    for name, measure in ours.items():
        yield Row(name, measure, replace(theirs[name], peer=f"stakegraph {RELEASE}") if theirs else None)


def quarter_of(filings: Path, number: int, folder: Path) -> Path:
    """Redate a quarter of filings, and leave out a tenth of its positions, other ones in each quarter."""
    path = folder / f"form13f-{number}.zip"
    with zipfile.ZipFile(filings) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            with source.open(name) as lines, target.open(name, "w") as out:
                for position, line in enumerate(lines):
                    if name != "INFOTABLE.tsv" or position == 0 or position % 10 != number:
                        out.write(line.replace(b"-25-000001", b"-25-00000%d" % number).replace(QUARTERS[-1].encode(), QUARTERS[number].encode()))
    return path


def history(programs: Programs, data: Input) -> Iterator[Row]:
    if not (data.dense and data.holdings):
        return
    with new_workspace(programs) as inside:
        *earlier, last = (quarter_of(data.holdings, number, inside.work) for number in range(len(QUARTERS)))
        for name, files in (("first run on seven quarters", earlier), ("run on the eighth", [last])):
            report, whole = timed_run(inside, *files, "--jobs", "holders,stocks,ownership")
            yield Row(f"{name}, report on disk", report)
            yield Row(f"{name}, graph whole", whole)
