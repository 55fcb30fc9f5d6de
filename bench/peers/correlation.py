"""Find correlation communities with pandas, NumPy and igraph, and time it.

    python correlation.py PRICES.csv[.gz] [--repeats 3] [--windows 250,0]

The file is wide: a row for each day and a column for each stock. Each stage reports its quickest
run, and imports are not timed. "whole" goes from the file to communities and PageRank. A stage
"windows-N" repeats all but the reading and the logarithms at each month end, over the last N
returns, or over all so far where N is 0.
"""

import argparse
import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import igraph
import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
T = TypeVar("T")
COVERAGE = 0.8
THRESHOLD = 0.05


@dataclass
class Modes:
    """The eigenvalues, largest first, and the loadings of the group modes by stock."""

    eigenvalues: Floats
    loadings: Floats


def log_returns(closes: pd.DataFrame) -> Floats:
    """Return days by stocks, NaN next to a close that is not positive."""
    values = closes.to_numpy(dtype=np.float64)
    logs = np.log(values, out=np.full_like(values, np.nan), where=values > 0)
    returns: Floats = logs[1:] - logs[:-1]
    return returns


def standardize(returns: Floats) -> Floats:
    """Return the usable stocks' returns at mean 0 and length 1, with 0 in the gaps."""
    gaps = np.isnan(returns)
    observed = len(returns) - gaps.sum(axis=0)
    centred = np.where(gaps, 0, returns)
    centred -= centred.sum(axis=0) / observed.clip(1)
    centred[gaps] = 0
    lengths = np.sqrt(np.einsum("ds,ds->s", centred, centred))
    usable = (observed >= COVERAGE * len(returns)) & (lengths > 0)
    unit: Floats = centred[:, usable]
    unit /= lengths[usable]
    return unit


def find_modes(unit: Floats) -> Modes:
    """Decompose the smaller Gram matrix."""
    days, stocks = unit.shape
    ascending, vectors = np.linalg.eigh(unit @ unit.T if days < stocks else unit.T @ unit)
    groups = np.flatnonzero(ascending[:-1] > (1 + np.sqrt(stocks / days)) ** 2)
    chosen = vectors[:, groups]
    return Modes(ascending[::-1], unit.T @ chosen if days < stocks else chosen * np.sqrt(ascending[groups]))


def analyse(returns: Floats) -> dict[str, float]:
    """Go from returns to Louvain communities and PageRank."""
    modes = find_modes(standardize(returns))
    first, second = np.nonzero(np.triu(modes.loadings @ modes.loadings.T > THRESHOLD, 1))
    graph = igraph.Graph(len(modes.loadings), list(zip(first.tolist(), second.tolist(), strict=True)))
    graph.pagerank()
    return {
        "largestEigenvalue": float(modes.eigenvalues[0]),
        "groupModes": modes.loadings.shape[1],
        "links": graph.ecount(),
        "modularity": graph.community_multilevel().modularity if graph.ecount() else 0,
    }


def monthly_windows(closes: pd.DataFrame, window: int) -> dict[str, float]:
    """Analyse the window that ends at each month end."""
    returns = log_returns(closes)
    months = pd.to_datetime(closes.index).to_period("M")
    ends = np.flatnonzero(~months.duplicated(keep="last"))
    found = [analyse(returns[end - window if window else 0 : end]) for end in ends if end >= max(3, window)]
    return {
        "windows": len(found),
        "links": sum(month["links"] for month in found),
        "meanModularity": float(np.mean([month["modularity"] for month in found])),
    }


def main() -> None:
    """Print the timings as JSON."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prices", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--windows", default="", help="lengths of monthly windows, separated by commas")
    arguments = parser.parse_args()
    stages: dict[str, Any] = {}

    def timed(stage: str, peer: str, work: Callable[[], T]) -> T:
        seconds = []
        for _ in range(arguments.repeats):
            start = time.perf_counter()
            result = work()
            seconds.append(time.perf_counter() - start)
        stages[stage] = {"peer": peer, "seconds": min(seconds), "quality": result if isinstance(result, dict) else {}}
        return result

    read = partial(pd.read_csv, arguments.prices, index_col=0)
    closes = timed("read", "pandas", read)
    timed("whole", "pandas, NumPy and igraph", lambda: analyse(log_returns(read())))
    timed("linear-algebra", "NumPy on OpenBLAS", partial(find_modes, standardize(log_returns(closes))))
    for window in filter(None, arguments.windows.split(",")):
        timed(f"windows-{window}", "NumPy and igraph", partial(monthly_windows, closes, int(window)))
    print(json.dumps(stages, indent=1))


if __name__ == "__main__":
    main()
