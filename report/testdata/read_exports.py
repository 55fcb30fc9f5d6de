"""Reads a folder of exports as an analyst would, and prints what it found as JSON."""

import json
import sys
from pathlib import Path

import networkx as nx
import pandas as pd


def main(folder: Path) -> None:
    stocks = pd.read_parquet(folder / "stocks.parquet")
    holdings = pd.read_parquet(folder / "links-ownership.parquet")
    holders = nx.read_gexf(folder / "network-holders.gexf")
    ownership = nx.read_gexf(folder / "network-ownership.gexf")
    found = {
        "csvNames": list(pd.read_csv(folder / "shareholders.csv")["id"]),
        "parquetNames": list(pd.read_parquet(folder / "shareholders.parquet")["name"]),
        "gexfNames": [label for _, label in holders.nodes(data="label")],
        "values": {
            "columns": list(stocks.columns[:3]),
            "code": stocks["id"][1],
            "risk": stocks["defaultRisk"][1],
            "unscored": int(stocks["defaultRisk"].isna().sum()),
            "date": str(stocks["riskDate"][1]),
            "shares": holdings["shares"].sum(),
            "community": holders.nodes["]]>"]["holderCommunity"],
            "evidence": holders["=1+1"]["<script>"]["evidence"],
            "percent": ownership["Stock:000000"]["Stock:000009"]["percent"],
            "directed": [holders.is_directed(), ownership.is_directed()],
        },
    }
    print(json.dumps(found))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
