"""Load, pull and publish with Neo4j's Python driver, as its manual advises: UNWIND and MERGE, in batches.

The server is that of NEO4J_URI and NEO4J_PASSWORD, and its graph must be empty.
"""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import neo4j
import numpy as np
import pandas as pd

import stopwatch
from correlation import Network, analyse, log_returns
from reading import Holdings, read_holdings, read_prices, stock_ids

BATCH = 20_000
PEER = "Python driver"


@contextmanager
def connect() -> Iterator[neo4j.Session]:
    auth = ("neo4j", os.environ["NEO4J_PASSWORD"])
    with (
        neo4j.GraphDatabase.driver(os.environ["NEO4J_URI"], auth=auth, telemetry_disabled=True) as driver,
        driver.session(database="neo4j", fetch_size=-1) as session,
    ):
        for label in ("Shareholder", "Stock"):
            session.run(f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.id IS UNIQUE").consume()
        yield session


def for_each_row(session: neo4j.Session, table: pd.DataFrame, statement: str) -> None:
    names = table.columns.tolist()
    rows = [dict(zip(names, row, strict=True)) for row in zip(*(table[name].tolist() for name in names), strict=True)]
    for first in range(0, len(rows), BATCH):
        session.run(f"UNWIND $rows AS row {statement}", rows=rows[first : first + BATCH]).consume()


def merge_nodes(session: neo4j.Session, label: str, ids: pd.Index) -> None:
    for_each_row(session, pd.DataFrame({"id": ids}), f"MERGE (n:{label} {{id: row.id}}) ON CREATE SET n.name = row.id")


def load_holdings(session: neo4j.Session, holdings: Holdings) -> None:
    """Write the dated record and the current snapshot, as stakegraph does."""
    merge_nodes(session, "Shareholder", holdings.holders)
    merge_nodes(session, "Stock", holdings.stocks)
    holder, stock = holdings.ends()
    for_each_row(
        session,
        holdings.rows.assign(holder=holdings.holders[holder], stock=holdings.stocks[stock]),
        """WITH row, date('2024-12-31') AS day
        MATCH (holder:Shareholder {id: row.holder}) MATCH (stock:Stock {id: row.stock})
        MERGE (holder)-[held:HELD {asOf: day}]->(stock) MERGE (holder)-[holds:HOLDS]->(stock)
        SET held += {shares: row.shares, percent: row.percent}, holds += {asOf: day, shares: row.shares, percent: row.percent}""",
    )


def load_prices(session: neo4j.Session, closes: pd.DataFrame) -> None:
    ids = stock_ids(closes.columns)
    merge_nodes(session, "Stock", ids)
    for year, part in closes.groupby(pd.to_datetime(closes.index).year):
        for_each_row(
            session,
            pd.DataFrame({"id": ids, "year": year, "closes": part.to_numpy().T.tolist()}),
            "MATCH (s:Stock {id: row.id}) MERGE (s)-[:PRICED]->(p:Prices {year: row.year}) SET p.closes = row.closes",
        )


def load_issuers(session: neo4j.Session, issuers: pd.DataFrame) -> None:
    for_each_row(
        session,
        issuers.reset_index(names="id"),
        "MERGE (s:Stock {id: row.id}) MERGE (s)-[:REPORTED]->(f:Financials {date: row.date}) SET f += row",
    )


def pull(session: neo4j.Session) -> pd.DataFrame:
    """Collect a row for each stock, since the driver is slow with many small records."""
    statement = "MATCH (h:Shareholder)-[r:HOLDS]->(s:Stock) RETURN s.id, collect(h.id), collect(coalesce(r.percent, 0))"
    table = pd.DataFrame(session.run(statement).values(), columns=["stock", "holder", "percent"])
    return table.explode(["holder", "percent"])


def publish_nodes(session: neo4j.Session, label: str, table: pd.DataFrame) -> None:
    """Set a property for each column on the nodes that the index names."""
    properties = ", ".join(f"n.{name} = row.{name}" for name in table.columns)
    for_each_row(session, table.reset_index(names="id"), f"MATCH (n:{label} {{id: row.id}}) SET {properties}")


def publish_links(session: neo4j.Session, label: str, kind: str, links: pd.DataFrame) -> None:
    properties = "".join(f" SET link.{name} = row.{name}" for name in links.columns.drop(["source", "target"]))
    ends = f"MATCH (a:{label} {{id: row.source}}) MATCH (b:{label} {{id: row.target}})"
    for_each_row(session, links, f"{ends} MERGE (a)-[link:{kind}]->(b){properties}")


def correlation_links(closes: pd.DataFrame, network: Network) -> pd.DataFrame:
    """The peer has no unfiltered correlations, so another number stands in for their size."""
    ids, links = stock_ids(closes.columns[network.stocks]), network.links
    return links.assign(source=ids[links.source], target=ids[links.target], correlation=links.groupCorrelation)


def timed_holdings(watch: stopwatch.Stopwatch, session: neo4j.Session, holdings: Holdings) -> None:
    def publish() -> None:
        for label, ids in (("Shareholder", holdings.holders), ("Stock", holdings.stocks)):
            numbers = np.arange(len(ids))
            table = pd.DataFrame({"ownershipCommunity": numbers % 1000, "ownershipPageRank": 1 / (1 + numbers)}, ids)
            publish_nodes(session, label, table)

    watch.once("load", PEER, partial(load_holdings, session, holdings))
    watch.once("pull", PEER, partial(pull, session))
    watch.once("publish", PEER, publish)
    watch.once("reload", PEER, partial(load_holdings, session, holdings))


def measure(watch: stopwatch.Stopwatch, files: argparse.Namespace) -> None:
    with connect() as session:
        if files.holdings:
            timed_holdings(watch, session, read_holdings(files.holdings, "c"))
        if files.prices:
            closes = read_prices(files.prices, "c")
            links = correlation_links(closes, analyse(log_returns(closes)))
            merge_nodes(session, "Stock", stock_ids(closes.columns))
            watch.once("links", PEER, partial(publish_links, session, "Stock", "CORRELATED_WITH", links))
            watch.rate("links", links=len(links))


if __name__ == "__main__":
    stopwatch.main(measure)
