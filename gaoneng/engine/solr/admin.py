"""Making a SolrCloud collection from the configset, and examining what a Solr has made of it."""

import io
import zlib
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from gaoneng.engine.solr.connection import Connection
from gaoneng.errors import GaonengError

MOST_SHARDS, MOST_REPLICAS = 1024, 16
_PACKAGE = Path(__file__).parents[2]
_SHIPPED = _PACKAGE / "configsets"
CONFIGSET = (_SHIPPED if _SHIPPED.is_dir() else _PACKAGE.parent / "solr/configsets") / "windows"


def is_cloud(solr: Connection) -> bool:
    with solr.answering():
        return bool(solr.ask("admin/info/system")["mode"] == "solrcloud")


def create_collection(solr: Connection, shards: int | None, replicas: int) -> int:
    """Returns the number of shards: one for each node, unless given."""
    if not (1 <= replicas <= MOST_REPLICAS and (shards is None or 1 <= shards <= MOST_SHARDS)):
        raise GaonengError(f"--shards is 1 to {MOST_SHARDS:,}, and --replicas 1 to {MOST_REPLICAS}")
    if not is_cloud(solr):
        raise GaonengError(
            f"{solr.name} is not SolrCloud; make a core with "
            f"bin/solr create -c {solr.core} -d {CONFIGSET}"
        )
    cluster = _cluster(solr)
    if solr.core in cluster["collections"]:
        raise GaonengError(f"{solr.name} exists already; use it, or end the address in a new name")
    nodes = len(cluster["live_nodes"])
    if replicas > nodes:
        raise GaonengError(f"{solr.name} has {nodes} live node(s); ask for no more --replicas")
    files = {path.name: path.read_bytes() for path in sorted((CONFIGSET / "conf").glob("*.xml"))}
    # Named by content, so that a later version never changes a collection that is in use.
    name = f"gaoneng-{zlib.crc32(b''.join(files.values())):08x}"
    if name not in solr.ask("admin/configs", {"action": "LIST"})["configSets"]:
        zipped = "application/octet-stream", _zipped(files)
        solr.ask("admin/configs", {"action": "UPLOAD", "name": name}, zipped)
    settings = {
        "action": "CREATE",
        "name": solr.core,
        "numShards": shards or nodes,
        "replicationFactor": replicas,
        "collection.configName": name,
        "waitForFinalState": "true",
    }
    solr.ask("admin/collections", settings, slow=True)
    return shards or nodes


def _zipped(files: dict[str, bytes]) -> bytes:
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def _cluster(solr: Connection) -> Any:
    return solr.ask("admin/collections", {"action": "CLUSTERSTATUS"})["cluster"]


def replicas_down(solr: Connection) -> list[str]:
    """Each replica of a collection that cannot serve, as 'shard1 on node'."""
    cluster = _cluster(solr)
    shards = cluster["collections"].get(solr.core, {}).get("shards", {})
    return [
        f"{name} on {replica['node_name']}"
        for name, shard in shards.items()
        for replica in shard["replicas"].values()
        if replica["state"] != "active" or replica["node_name"] not in cluster["live_nodes"]
    ]


def differences(solr: Connection) -> list[str]:
    """How the schema and configuration differ from the configset's, where that changes results."""
    ours = ElementTree.parse(CONFIGSET / "conf" / "schema.xml")
    theirs = solr.ask(f"{solr.core}/schema")["schema"]
    types = {kind["name"]: kind for kind in theirs["fieldTypes"]}
    fields = {each["name"]: types[each["type"]] | each for each in theirs["fields"]}
    found = []
    for field in ours.iter("field"):
        name = field.attrib["name"]
        if name not in fields:
            found.append(f"has no field {name}")
        elif field.attrib["type"] == "terms":
            analyser = fields[name].get("analyzer", {})
            if "whitespace" not in str(analyser).lower() or analyser.get("filters"):
                found.append(f"does not split {name} at white space alone")
            if not fields[name].get("omitNorms"):
                found.append(f"has a length norm on {name}")
    if "Classic" not in theirs.get("similarity", {}).get("class", ""):
        found.append("does not rank by classic TF-IDF")
    if is_cloud(solr) and "statsCache" not in solr.ask(f"{solr.core}/config")["config"]:
        found.append("counts IDF shard by shard")
    return found
