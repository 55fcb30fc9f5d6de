"""The stages on Neo4j. Each side starts from an empty graph on the same warm server."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from computing import stack, stack_total
from inputs import Input
from programs import Measure, quickest, repeat, total
from server import Server
from table import Row

DRIVER = "Python driver"
# After one round Java is still compiling, and the side that is timed first pays for it.
WARMING_ROUNDS = 5
Stages = dict[str, Measure]


def best_round(server: Server, work: Callable[[], Stages], seconds: float = 8) -> Stages:
    """Return each stage's quickest time in a few rounds, or in one if that is long."""

    def one_round() -> Stages:
        server.empty()
        return work()

    rounds = repeat(one_round, seconds, most=3)
    return {name: quickest([stages[name] for stages in rounds]) for name in rounds[0]}


def our_holdings(server: Server, holdings: Path, with_gds: bool) -> Stages:
    programs = server.programs
    load, enrich = programs.stakegraph("load", holdings), programs.stakegraph("enrich", "ownership")
    stages = {name: run.measure(run.json()["seconds"][name]) for name, run in (("load", load), ("pull", enrich), ("publish", enrich))}
    again = programs.stakegraph("load", holdings)
    stages["reload"] = again.measure(again.json()["seconds"]["load"])
    if not with_gds:
        return stages
    modularity = programs.stakegraph("run", "--jobs", "ownership").json()["jobs"]["ownership"]["modularity"]
    return stages | {"enrich": enrich.measure(enrich.seconds, modularity=modularity)} | programs.peer("gds")


def our_links(server: Server, prices: Path) -> Stages:
    run = server.programs.stakegraph("run", prices, "--jobs", "correlation")
    return {"links": run.measure(run.json()["seconds"]["publish"], links=run.json()["jobs"]["correlation"]["storedLinks"])}


def driver(server: Server, **files: Path) -> Stages:
    return best_round(server, partial(server.programs.peer, "driver", **files)) if server.programs.with_peers else {}


def warm_up(server: Server, data: Input) -> None:
    """Run every side's statements, since a new JVM is several times slower than a warm one."""
    assert data.holdings and data.prices
    for _ in range(WARMING_ROUNDS):
        server.empty()
        server.programs.peer("driver", holdings=data.holdings, prices=data.prices)
        server.empty()
        our_holdings(server, data.holdings, with_gds=True)
        server.programs.stakegraph("run", *data.files())
    server.warm = True


def database(server: Server, data: Input) -> Iterator[Row]:
    if not data.holdings:
        return
    ours, theirs = best_round(server, partial(our_holdings, server, data.holdings, False)), driver(server, holdings=data.holdings)
    titles = {"load": "load holdings", "pull": "pull holdings", "publish": "publish `ownership`"}
    for name, title in titles.items():
        yield Row(title, ours[name], theirs.get(name))
    together = total([theirs[name] for name in titles], DRIVER) if theirs else None
    yield Row("load, pull and publish", total([ours[name] for name in titles], ""), together)
    yield Row("load unchanged", ours["reload"], theirs.get("reload"))


def gds(server: Server, data: Input) -> Iterator[Row]:
    if data.holdings:
        stages = best_round(server, partial(our_holdings, server, data.holdings, True))
        if theirs := stages.get("gds"):
            theirs.megabytes = None  # it works inside the server
        yield Row("`enrich ownership`", stages["enrich"], theirs)


def links(server: Server, data: Input) -> Iterator[Row]:
    if data.holdings and data.prices:
        ours = best_round(server, partial(our_links, server, data.prices))
        yield Row("publish correlation links", ours["links"], driver(server, prices=data.prices).get("links"))


def neo4j(server: Server, data: Input) -> Iterator[Row]:
    if data.issuers:
        server.empty()
        run = server.programs.stakegraph("run", *data.files())
        server.empty()
        yield Row("files to Neo4j", run.measure(run.seconds), stack_total(stack(server.programs, data, "neo4j"), "combined"))
