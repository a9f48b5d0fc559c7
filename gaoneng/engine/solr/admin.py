"""Making a SolrCloud collection from the configset, and examining what a Solr has made of it."""

import io
import zlib
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from gaoneng.engine.solr.connection import COMPOSE_UPDATE, Connection
from gaoneng.errors import GaonengError

MOST_SHARDS, MOST_REPLICAS = 1024, 16
# For each type of field: a part of its similarity's class name, and what users call it.
RANKINGS = {"terms": ("Classic", "classic TF-IDF"), "search_terms": ("BM25", "BM25")}
COMPOSE_CORE = "/var/solr/data/windows"
_PACKAGE = Path(__file__).parents[2]
_SHIPPED = _PACKAGE / "configsets"
CONFIGSET = (_SHIPPED if _SHIPPED.is_dir() else _PACKAGE.parent / "solr/configsets") / "windows"


def is_cloud(solr: Connection) -> bool:
    with solr.answering():
        return bool(solr.ask("admin/info/system")["mode"] == "solrcloud")


def create_collection(solr: Connection, shards: int | None, replicas: int) -> int:
    """Returns the number of shards: one for each node, unless given.

    A collection that an earlier gaoneng made only gets the new configset, and 0 is returned.
    """
    if not (1 <= replicas <= MOST_REPLICAS and (shards is None or 1 <= shards <= MOST_SHARDS)):
        raise GaonengError(f"--shards is 1 to {MOST_SHARDS:,}, and --replicas 1 to {MOST_REPLICAS}")
    if not is_cloud(solr):
        raise GaonengError(
            f"{solr.name} is not SolrCloud; make a core with "
            f"bin/solr create -c {solr.core} -d {CONFIGSET}"
        )
    cluster = _cluster(solr)
    if collection := cluster["collections"].get(solr.core):
        used = collection["configName"]
        if used.startswith("gaoneng-") and used != (name := _uploaded_configset(solr)):
            change = {"collection": solr.core, "collection.configName": name}
            solr.ask("admin/collections", {"action": "MODIFYCOLLECTION", **change}, slow=True)
            solr.ask("admin/collections", {"action": "RELOAD", "name": solr.core}, slow=True)
            return 0
        raise GaonengError(f"{solr.name} exists already; use it, or end the address in a new name")
    nodes = len(cluster["live_nodes"])
    if replicas > nodes:
        raise GaonengError(f"{solr.name} has {nodes} live node(s); ask for no more --replicas")
    settings = {
        "action": "CREATE",
        "name": solr.core,
        "numShards": shards or nodes,
        "replicationFactor": replicas,
        "collection.configName": _uploaded_configset(solr),
        "waitForFinalState": "true",
    }
    solr.ask("admin/collections", settings, slow=True)
    return shards or nodes


def update_command(solr: Connection) -> str:
    """The command that gives a core or a collection this version's configset."""
    is_ours = solr.ask(f"{solr.core}/schema/name")["name"] == CONFIGSET.name
    if is_cloud(solr):
        return "gaoneng create-collection" + ("" if is_ours else ", with a new name in the address")
    if not is_ours:  # it may hold somebody's data
        return f"bin/solr create -c NAME -d {CONFIGSET}, and end the address in that name"
    status = solr.ask("admin/cores", {"core": solr.core, "indexInfo": "false"})["status"]
    if status[solr.core].get("instanceDir") == COMPOSE_CORE:
        return COMPOSE_UPDATE
    return f"bin/solr delete -c {solr.core} && bin/solr create -c {solr.core} -d {CONFIGSET}"


def _uploaded_configset(solr: Connection) -> str:
    """Its name on the cluster."""
    files = {path.name: path.read_bytes() for path in sorted((CONFIGSET / "conf").glob("*.xml"))}
    # Named by content, so that an upload never changes a collection that is in use.
    name = f"gaoneng-{zlib.crc32(b''.join(files.values())):08x}"
    if name not in solr.ask("admin/configs", {"action": "LIST"})["configSets"]:
        zipped = "application/octet-stream", _zipped(files)
        solr.ask("admin/configs", {"action": "UPLOAD", "name": name}, zipped)
    return name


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
        elif ranking := RANKINGS.get(field.attrib["type"]):
            analyser = fields[name].get("analyzer", {})
            if "whitespace" not in str(analyser).lower() or analyser.get("filters"):
                found.append(f"does not split {name} at white space alone")
            if not fields[name].get("omitNorms"):
                found.append(f"has a length norm on {name}")
            similarity = fields[name].get("similarity") or theirs.get("similarity", {})
            if ranking[0] not in similarity.get("class", ""):
                found.append(f"does not rank {name} by {ranking[1]}")
    if is_cloud(solr) and "statsCache" not in solr.ask(f"{solr.core}/config")["config"]:
        found.append("counts IDF shard by shard")
    return found
