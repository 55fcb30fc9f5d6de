"""The inputs: real data where REAL_DATA_DIR has it, and markets that stakegraph generates."""

import os
from dataclasses import dataclass
from pathlib import Path

from programs import Programs

# The price jobs work on pairs, so 10x has ten times the pairs of priced stocks.
GENERATED = {
    "1x": "--quarters 1",
    "10x": "--quarters 1 --scale 10 --priced 1580",
    "100x": "--quarters 1 --scale 100 --priced 5000",
    "panel": "--quarters 1 --stocks 5000 --priced 0 --days 2501 --issuers=false",
    "13f": "13f --managers 3000 --rows 500000",
}
REAL = ["china", "us", "tables"]
NAMES = [*REAL, *GENERATED]


@dataclass
class Input:
    name: str
    holdings: Path | None = None
    prices: Path | None = None
    companies: Path | None = None
    issuers: Path | None = None
    workbook: Path | None = None  # holdings of another date, which are only read
    tables: Path | None = None  # the folder of the tables that models are fitted on
    dense: bool = False  # too dense to shuffle, or for ego-nets
    rolling: bool = False  # long and narrow enough for monthly windows

    def files(self) -> list[Path]:
        return [path for path in (self.holdings, self.prices, self.companies, self.issuers) if path]


def real_folder() -> Path | None:
    folder = os.environ.get("REAL_DATA_DIR")
    return Path(folder).resolve() if folder else None


def real(name: str) -> Input:
    folder = real_folder()
    if folder is None:
        raise SystemExit(f"the input {name} is real data; set REAL_DATA_DIR to its folder")
    if name == "tables":
        return Input(name, tables=folder)
    folder /= name
    if name == "us":
        return Input(name, prices=folder / "prices-2007-2016.csv.gz", companies=folder / "companies.csv", rolling=True)
    files = ("holdings-2018-12-31.csv", "prices-2017-2018.csv.gz", "companies.csv", "issuers-2018.csv", "holdings-2018-09-30.xlsx")
    holdings, prices, companies, issuers, workbook = (folder / file for file in files)
    return Input(name, holdings, prices, companies, issuers, workbook)


def generated(name: str, programs: Programs) -> Input:
    folder = programs.work / "inputs" / name
    programs.stakegraph("generate", *GENERATED[name].split(), folder)
    if name == "13f":
        return Input(name, holdings=folder / "2024q4_form13f.zip", dense=True)
    if name == "panel":
        return Input(name, prices=folder / "prices.csv", companies=folder / "companies.csv")
    holdings, prices, companies, issuers = (
        folder / f"{kind}.csv" for kind in ("holdings-2024-12-31", "prices", "companies", "issuers")
    )
    return Input(name, holdings, prices, companies, issuers, rolling=name == "1x")


def prepare(name: str, programs: Programs) -> Input:
    return real(name) if name in REAL else generated(name, programs)
