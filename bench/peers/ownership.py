"""Find the communities, PageRank and ego-nets of the ownership graph with igraph and NetworKit."""

import argparse
from functools import partial

import igraph
import networkit
import numpy as np
import pandas as pd

import stopwatch
from reading import Holdings, Ints, read_holdings

HOPS = 3


def edges_of(holdings: Holdings) -> tuple[int, Ints, Ints]:
    """Return the number of nodes and the ends of each edge. The stocks are the first nodes."""
    holder, stock = holdings.ends()
    return len(holdings.stocks) + len(holdings.holders), stock, holder + len(holdings.stocks)


def new_graph(nodes: int, first: Ints, second: Ints) -> igraph.Graph:
    # igraph takes Python's integers several times as fast as an array's.
    return igraph.Graph(nodes, zip(first.tolist(), second.tolist(), strict=True))


def weights_of(holdings: Holdings) -> list[float] | None:
    percent = holdings.rows.get("percent")
    return None if percent is None or percent.isna().any() else percent.tolist()


def networkit_graph(holdings: Holdings) -> networkit.Graph:
    nodes, first, second = edges_of(holdings)
    weights, ends = weights_of(holdings), (first.astype(np.uint64), second.astype(np.uint64))
    graph = networkit.Graph(nodes, weighted=weights is not None)
    graph.addEdges(ends if weights is None else (np.array(weights), ends))
    return graph


def louvain(graph: networkit.Graph) -> networkit.Partition:
    return networkit.community.PLM(graph).run().getPartition()


def timed_communities(watch: stopwatch.Stopwatch, holdings: Holdings) -> None:
    """Building the graphs is not timed."""
    graph, weights, twin = new_graph(*edges_of(holdings)), weights_of(holdings), networkit_graph(holdings)
    partition = watch.quickest("louvain", "NetworKit", partial(louvain, twin))
    watch.rate("louvain", modularity=networkit.community.Modularity().getQuality(partition, twin))
    clusters = watch.quickest("leiden", "igraph", partial(graph.community_leiden, "modularity", weights))
    watch.rate("leiden", modularity=graph.modularity(clusters, weights))
    watch.quickest("pagerank", "igraph", partial(graph.pagerank, weights=weights))


def ego_net(graph: igraph.Graph, ego: int) -> list[float]:
    """Return the size, density and transitivity at each distance: 9 of stakegraph's 30 features, and the costly ones."""
    features = []
    for hops in range(1, HOPS + 1):
        near = graph.induced_subgraph(graph.neighborhood(ego, hops), "create_from_scratch")
        features += [near.vcount(), near.density(), near.transitivity_undirected("zero")]
    return features


def timed_ego(watch: stopwatch.Stopwatch, holdings: Holdings) -> pd.DataFrame:
    graph = new_graph(*edges_of(holdings))
    order = np.random.default_rng(1).permutation(len(holdings.stocks))
    rows = watch.each("ego", "igraph", order.tolist(), partial(ego_net, graph))
    return pd.DataFrame(rows, holdings.stocks[order[: len(rows)]]).add_prefix("ego")


def measure(watch: stopwatch.Stopwatch, files: argparse.Namespace) -> None:
    holdings = read_holdings(files.holdings, "c")
    if files.part == "ego":
        timed_ego(watch, holdings)
    else:
        timed_communities(watch, holdings)


if __name__ == "__main__":
    stopwatch.main(measure)
