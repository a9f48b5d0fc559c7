"""`gaoneng doctor` and `create-collection`."""

from typing import Annotated

from gaoneng import api
from gaoneng.cli.options import Cluster, Json, Solr
from gaoneng.cli.parameters import Exit, Option
from gaoneng.cli.terminal import Terminal, print_json, print_table, report
from gaoneng.messages import localised


def doctor(solr: Solr = None, cluster: Cluster = None, as_json: Json = False) -> None:
    """Check the set-up, and say how to mend it."""
    with Terminal() as terminal:
        checks = api.doctor(solr=solr, cluster=cluster, progress=terminal)
    if as_json:
        for check in checks:
            print_json(check._asdict())
    else:
        print_table(("part", "state", "detail"), (list(map(localised, check)) for check in checks))
    if any(check.state == "broken" for check in checks):
        raise Exit(1)


def create_collection(
    solr: Solr = None,
    shards: Annotated[
        int | None, Option(metavar="N", description="One a node, unless given.")
    ] = None,
    replicas: Annotated[int, Option(metavar="N", description="Copies of each shard.")] = 1,
) -> None:
    """Make the SolrCloud collection that --solr names, or bring it up to date."""
    made = api.create_collection(solr=solr, shards=shards, replicas=replicas)
    if made:
        report(f"Made the collection, with {made} shard(s) of {replicas} replica(s).")
    else:
        report("Brought the collection's schema up to date.")
