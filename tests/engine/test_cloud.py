"""SolrCloud: two real nodes, behind TLS and a login."""

import logging

import pytest

import gaoneng
from gaoneng import api
from gaoneng.engine.embedded import EmbeddedEngine
from gaoneng.engine.interface import Documents
from gaoneng.engine.solr import SolrEngine, admin, engine
from gaoneng.engine.solr.connection import Connection
from gaoneng.progress import Progress
from scripts import local_cluster
from scripts.local_solr import wait_until
from tests import sample

QUERIES = ("假发", "我养你", "这段 经典", "23333")


@pytest.fixture(scope="module")
def cluster():
    with local_cluster.running() as cluster, pytest.MonkeyPatch.context() as patch:
        patch.setenv("REQUESTS_CA_BUNDLE", str(cluster.certificate))
        api.create_collection(solr=cluster.url("single"), shards=3)
        yield cluster


def scenes(url):
    return [
        (scene.video, scene.start, pytest.approx(scene.score, rel=1e-4))
        for text in QUERIES
        for scene in api.search(text, solr=url)
    ]


def test_shards_with_unlike_words_score_as_one_index_does(cluster, tmp_path):
    odd = ['"', "a,b", "a:b", "a!b", "%41", "a+b", "${x}", "😂"]
    videos = [
        Documents(
            f"v{n}!1", ["猫 " * n + "鱼", *["狗"] * n * n, odd[n]], *[["小猫"] * (n * n + 2)] * 2
        )
        for n in range(8)
    ]
    cloud, one = SolrEngine(cluster.url("single"), "odd"), EmbeddedEngine(tmp_path / "index")
    queries = [{"text": dict.fromkeys(["猫", "狗", *odd], 2.0), "comments": {"小猫": 1.0}}]
    for each in (cloud, one):
        each.add(videos)
        each.add(videos[:2])
        each.remove(["v5!1"])
    try:
        assert cloud.held() == one.held()
        for options in ({}, {"normed": True}, {"scope": {"v3!1": None, "v7!1": [0, 50]}}):
            (ours,), (theirs,) = (each.rank(queries, 300, **options) for each in (one, cloud))
            assert {h[:2]: h.score for h in theirs} == pytest.approx({h[:2]: h.score for h in ours})
        counts = cluster.get("single/select?q=*:*&rows=0&shards.info=true").json()["shards.info"]
        assert sum(shard["numFound"] > 0 for shard in counts.values()) > 1
    finally:
        cloud.clear()


def test_the_same_commands_work_on_a_collection(cluster, command, indexed_sample):
    url = cluster.url("single", node=1)
    assert scenes(url) == scenes(None)
    for method in ("tfidf", "nearest"):
        clips = (gaoneng.find(sample.NOODLES, method=method, solr=at).clips for at in (None, url))
        assert len({tuple(clip.span for clip in each) for each in clips}) == 1
    assert command("remove", "sample-last-ferry", "--solr", url).status == 0
    assert scenes(url) == scenes(None)
    assert "a collection with gaoneng's schema" in command("doctor", "--solr", url).out
    assert "exists already" in command("create-collection", "--solr", url).refusal
    assert "create-collection" in command("search", "猫", "--solr", cluster.url("absent")).refusal


def test_no_message_or_log_has_the_password(cluster, command, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    url = cluster.url("single")
    said = [command("index", sample.NOODLES, "--solr", url).err]
    for wrong, cause in [
        (url.replace("p@ss", "wrong"), "refused the login"),
        ("https://" + url.rpartition("@")[2], "refused the login"),
        (url.replace("https://", ""), "not an address"),
    ]:
        said.append(command("search", "假发", "--solr", wrong).refusal)
        assert cause in said[-1]
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    said.append(command("search", "假发", "--solr", cluster.url("other")).refusal)
    assert "not trusted" in said[-1]
    assert cluster.password[-16:] not in "".join([*said, caplog.text])


def test_with_a_node_killed_an_answer_is_whole_or_an_error(cluster, command, monkeypatch):
    single, doubled = cluster.url("single"), cluster.url("doubled")
    assert command("create-collection", "--solr", doubled, "--replicas", "2").status == 0
    SolrEngine(single, "x").connection.client.delete(q="*:*", commit=True)
    api.index(sample.FILES[:3], solr=single)
    before = scenes(None)
    assert scenes(single) == scenes(doubled) == before

    def whole_or_error(url, expected):
        try:
            assert scenes(url) == expected
        except gaoneng.GaonengError:
            return False
        return True

    def restart():
        cluster.nodes[1].start()
        down = lambda: [admin.replicas_down(Connection(url)) for url in (single, doubled)]  # noqa: E731
        wait_until(lambda: down() == [[], []] and cluster.get("single/select", 1).ok)

    # During a search: after the engine has ranked, and before the answer is checked.
    rank = SolrEngine.rank
    with monkeypatch.context() as patch:
        patch.setattr(SolrEngine, "rank", lambda *a: (rank(*a), cluster.nodes[1].kill())[0])
        assert not whole_or_error(single, before)
    assert not whole_or_error(single, before)
    cluster.notice_death(1)
    wait_until(lambda: whole_or_error(doubled, before))
    wait_until(lambda: "not serving" in command("doctor", "--solr", doubled).out)
    restart()

    class Killer(Progress):
        def update(self, task, done, total):
            if (task, done) == ("Indexing", 2):
                cluster.nodes[1].kill()

    monkeypatch.setattr(engine, "BATCH_WINDOWS", 20)
    with pytest.raises(gaoneng.GaonengError):
        api.index(sample.FILES, solr=single, progress=Killer())
    assert not whole_or_error(single, scenes(None))
    api.index(sample.FILES)
    after = scenes(None)
    # With a second replica, indexing goes on once it has taken over.
    cluster.notice_death(1)
    wait_until(lambda: whole_or_error(doubled, after))
    restart()
    assert api.index(sample.FILES, solr=single).failures == []
    assert scenes(single) == scenes(cluster.url("doubled", node=1)) == after != before
