"""Project the loaded holdings, and write their Louvain communities and PageRank, with Graph Data Science."""

import argparse

import neo4j

import stopwatch
from driver import connect

PROJECT = """CALL gds.graph.project('ownership', ['Shareholder', 'Stock'],
    {HOLDS: {orientation: 'UNDIRECTED', properties: $properties}})"""
SETTINGS = "relationshipWeightProperty: $weight, concurrency: 4"  # the most that its free edition allows
LOUVAIN = f"CALL gds.louvain.write('ownership', {{writeProperty: 'gdsCommunity', {SETTINGS}}}) YIELD modularity"
PAGERANK = f"CALL gds.pageRank.write('ownership', {{writeProperty: 'gdsPageRank', {SETTINGS}}})"


def enrich(session: neo4j.Session, weight: str | None) -> float:
    """Return the modularity."""
    session.run(PROJECT, properties=[weight] if weight else []).consume()
    modularity: float = session.run(LOUVAIN, weight=weight).value()[0]
    session.run(PAGERANK, weight=weight).consume()
    return modularity


def measure(watch: stopwatch.Stopwatch, _: argparse.Namespace) -> None:
    with connect() as session:
        lacking = session.run("MATCH ()-[r:HOLDS]->() WHERE r.percent IS NULL RETURN count(r)").value()[0]
        try:
            modularity = watch.once("gds", "Graph Data Science", lambda: enrich(session, None if lacking else "percent"))
        finally:
            session.run("CALL gds.graph.drop('ownership', false) YIELD graphName").consume()
    watch.rate("gds", modularity=modularity)


if __name__ == "__main__":
    stopwatch.main(measure)
