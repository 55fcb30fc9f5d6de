"""Timing, arguments and output, for all the peer scripts. Imports are never timed."""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
Item = TypeVar("Item")
REPEATS = 5
REPEAT_SECONDS = 0.5


@dataclass
class Stage:
    peer: str
    seconds: float
    estimated: bool = False
    quality: dict[str, float] = field(default_factory=dict)


@dataclass
class Stopwatch:
    patience: float  # seconds after which a long series is scaled up from the part done
    stages: dict[str, Stage] = field(default_factory=dict)

    def once(self, stage: str, peer: str, work: Callable[[], T]) -> T:
        """Time some work. Of several peers or runs of one stage, the quickest is kept."""
        start = time.perf_counter()
        result = work()
        seconds = time.perf_counter() - start
        if stage not in self.stages or seconds < self.stages[stage].seconds:
            self.stages[stage] = Stage(peer, seconds)
        return result

    def quickest(self, stage: str, peer: str, work: Callable[[], T]) -> T:
        """Time some work, several times if it is short."""
        deadline = time.perf_counter() + REPEAT_SECONDS
        for _ in range(REPEATS):
            result = self.once(stage, peer, work)
            if time.perf_counter() > deadline:
                break
        return result

    def each(self, stage: str, peer: str, items: Sequence[Item], work: Callable[[Item], T]) -> list[T]:
        """Time work on each item, or on as many of the first as patience allows."""
        start = time.perf_counter()
        results = []
        for item in items:
            results.append(work(item))
            if time.perf_counter() - start > self.patience:
                break
        seconds = (time.perf_counter() - start) * len(items) / len(results)
        self.stages[stage] = Stage(peer, seconds, estimated=len(results) < len(items))
        return results

    def rate(self, stage: str, **quality: float) -> None:
        """Record how good a stage's result is."""
        self.stages[stage].quality = {name: float(value) for name, value in quality.items()}


def main(measure: Callable[[Stopwatch, argparse.Namespace], None]) -> None:
    """Run a script's measurements, and print its stages as JSON."""
    parser = argparse.ArgumentParser()
    for kind in ("holdings", "prices", "companies", "issuers", "out"):
        parser.add_argument(f"--{kind}", type=Path)
    parser.add_argument("--part", help="which of the script's measurements to make")
    parser.add_argument("--patience", type=float, default=2)
    arguments = parser.parse_args()
    watch = Stopwatch(arguments.patience)
    measure(watch, arguments)
    print(json.dumps({name: asdict(stage) for name, stage in watch.stages.items()}, indent=1))
