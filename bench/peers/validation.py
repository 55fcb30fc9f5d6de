"""Validate the networks of shareholders and of stocks with SciPy."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, stats

import stopwatch
from reading import Holdings, Ints, read_holdings

Floats = NDArray[np.float64]
ALPHA = 0.01
SHUFFLES = 100
SWAP_ROUNDS = 4
BIN_RATIO = 1.5
# A sparse product of more overlaps than this is made in parts.
OVERLAPS_AT_ONCE = 20_000_000


@dataclass
class Tests:
    """A p for each subsystem in which a pair overlaps. A pair is first × nodes + second."""

    pairs: Ints
    p: Floats


class Projection:
    """All subsystems as one matrix, with a row for each node in each subsystem that it has items of."""

    def __init__(self, node: Ints, item: Ints, binned: bool = False) -> None:
        self.nodes = int(node.max()) + 1
        subsystem = np.bincount(item)
        if binned:
            subsystem = (np.log(subsystem) / np.log(BIN_RATIO) + 1e-9).astype(np.int64)
        row, keys = pd.factorize(subsystem[item] * self.nodes + node)
        row_subsystem, self.node = np.divmod(keys, self.nodes)
        members = np.bincount(row_subsystem)
        self.tests = int((members * (members - 1) // 2).sum())
        size, degree = np.bincount(subsystem)[row_subsystem], np.bincount(row)
        self.kind, kinds = pd.factorize(size * len(subsystem) + degree)
        self.size, self.degree = np.divmod(kinds, len(subsystem))
        # A node with every item of its subsystem has p = 1 there.
        useful = (degree < size)[row]
        self.matrix = sparse.csr_array((np.ones(useful.sum(), np.int32), (row[useful], item[useful])))

    def overlaps(self) -> Iterator[Tests]:
        by_item, kinds = self.matrix.T.tocsr(), len(self.size)
        parts = 1 + int((np.diff(by_item.indptr).astype(np.int64) ** 2).sum()) // OVERLAPS_AT_ONCE
        for rows in np.array_split(np.arange(self.matrix.shape[0]), parts):
            shared = sparse.triu(self.matrix[rows[0] : rows[-1] + 1] @ by_item, 1 + rows[0])
            one, other = shared.row + rows[0], shared.col
            case, cases = pd.factorize((shared.data.astype(np.int64) * kinds + self.kind[one]) * kinds + self.kind[other])
            overlap, a, b = cases // kinds**2, cases // kinds % kinds, cases % kinds
            p = stats.hypergeom.sf(overlap - 1, self.size[a], self.degree[a], self.degree[b])
            first, second = self.node[one], self.node[other]
            yield Tests(np.minimum(first, second) * self.nodes + np.maximum(first, second), p[case])


def hypergeometric(node: Ints, item: Ints, binned: bool = False) -> Ints:
    """Return the links that pass at one false discovery rate for all subsystems, a row each."""
    projection = Projection(node, item, binned)
    small = [Tests(part.pairs[part.p <= ALPHA], part.p[part.p <= ALPHA]) for part in projection.overlaps()]
    pairs, p = np.concatenate([part.pairs for part in small]), np.concatenate([part.p for part in small])
    ascending = np.sort(p)
    limit = ascending[ascending * projection.tests <= ALPHA * np.arange(1, len(p) + 1)].max(initial=-1)
    return np.column_stack(np.divmod(np.unique(pairs[p <= limit]), projection.nodes))


def evidence(node: Ints, item: Ints) -> Floats:
    """Return each overlapping pair's -log10 p over all subsystems, in ascending order."""
    parts = list(Projection(node, item).overlaps())
    pair, _ = pd.factorize(np.concatenate([part.pairs for part in parts]))
    surprise = -np.log10(np.concatenate([part.p for part in parts]).clip(1e-300))
    return np.sort(np.bincount(pair, surprise).round(6))


def swap_holders(holder: Ints, stock: Ints, random: np.random.Generator) -> None:
    """Pair the holdings off and swap the holders of each two, unless that would repeat a holding."""
    stocks = stock.max() + 1
    couples = random.permutation(len(holder))[: len(holder) // 2 * 2].reshape(2, -1)
    proposed = holder[couples[::-1]] * stocks + stock[couples]
    code, _ = pd.factorize(np.concatenate([proposed.ravel(), holder * stocks + stock]))
    free = (np.bincount(code)[code[: proposed.size]] == 1).reshape(2, -1).all(axis=0)
    holder[couples[:, free]] = holder[couples[::-1, free]]


def timed_combined(watch: stopwatch.Stopwatch, holdings: Holdings) -> None:
    """Count the links of both sides, which share their shuffles."""
    holder, stock = holdings.ends()
    real = evidence(holder, stock), evidence(stock, holder)
    levels = [np.unique(side) for side in real]
    shuffled, random = holder.copy(), np.random.default_rng(1)

    def reaching(sides: tuple[Floats, Floats]) -> list[Ints]:
        return [len(side) - np.searchsorted(side, at) for side, at in zip(sides, levels, strict=True)]

    def shuffle(rounds: int) -> list[Ints]:
        for _ in range(rounds):
            swap_holders(shuffled, stock, random)
        return reaching((evidence(shuffled, stock), evidence(stock, shuffled)))

    shuffle(4 * SWAP_ROUNDS)
    by_chance = watch.each("combined", "SciPy", [SWAP_ROUNDS] * SHUFFLES, shuffle)
    if len(by_chance) == SHUFFLES:
        links = 0
        for side, found in enumerate(reaching(real)):
            false = (1 + sum(counts[side] for counts in by_chance)) / SHUFFLES
            links += found[false <= ALPHA * found].max(initial=0)
        watch.rate("combined", links=links)


def timed_hypergeometric(watch: stopwatch.Stopwatch, holdings: Holdings, binned: bool) -> tuple[Ints, Ints]:
    holder, stock = holdings.ends()
    links = watch.quickest(
        "hypergeometric", "SciPy", lambda: (hypergeometric(holder, stock, binned), hypergeometric(stock, holder, binned))
    )
    watch.rate("hypergeometric", links=sum(map(len, links)))
    return links


def measure(watch: stopwatch.Stopwatch, files: argparse.Namespace) -> None:
    holdings = read_holdings(files.holdings, "c")
    if files.part == "combined":
        timed_combined(watch, holdings)
    else:
        timed_hypergeometric(watch, holdings, files.part == "binned")


if __name__ == "__main__":
    stopwatch.main(measure)
