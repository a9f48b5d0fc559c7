import json
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from gaoneng import api, cli
from tests import sample

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

USES_SOLR = {"solr_core", "engine_url"}
LONGEST = {
    "test_cloud",
    "test_compose",
    "test_index",
    "test_training",
    "test_models",
    "test_compare",
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Give each file to one worker, and all Solr tests to one: they share a core's IDF."""
    for item in items:
        uses_solr = USES_SOLR & set(item.fixturenames)
        item.add_marker(pytest.mark.xdist_group("solr" if uses_solr else item.path.as_posix()))
    # The longest groups go first, so that no worker is left alone with one at the end.
    items.sort(
        key=lambda item: item.path.stem not in LONGEST and not USES_SOLR & {*item.fixturenames}
    )


@pytest.fixture(autouse=True)
def own_library(tmp_path, monkeypatch):
    """Keep every test away from the library and the Solr of whoever runs it."""
    monkeypatch.setenv("GAONENG_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("GAONENG_SOLR_URL", raising=False)
    monkeypatch.delenv("GAONENG_CLUSTER", raising=False)
    monkeypatch.setenv("LANGUAGE", "en")


@pytest.fixture(scope="session")
def solr_core():
    from tests.solr import real_solr

    with real_solr() as url:
        yield url


@pytest.fixture
def solr_url(solr_core, tmp_path):
    """Solr, cleared afterwards of what the test's library put there."""
    from gaoneng.indexing.index import engine_of
    from gaoneng.library import Library

    yield solr_core
    with Library.open(tmp_path / "home") as library:
        engine_of(library, solr_core).clear()


@pytest.fixture(params=["embedded", "solr"])
def engine_url(request, monkeypatch):
    """Runs a test once with each engine selected, as a user would select it."""
    if request.param == "embedded":
        return None
    url = request.getfixturevalue("solr_url")
    monkeypatch.setenv("GAONENG_SOLR_URL", url)
    return url


@pytest.fixture
def indexed_sample():
    return api.index(sample.FILES, labels=sample.LABELS, progress=sample.Heard())


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def refusal(self):
        """The one line of a command that failed."""
        assert self.status != 0
        (line,) = self.err.splitlines()
        return line


@pytest.fixture
def command(capsys):
    """Runs `gaoneng` with these arguments, in this process."""

    def run(*arguments):
        capsys.readouterr()
        return Outcome(cli.run([str(argument) for argument in arguments]), *capsys.readouterr())

    return run
