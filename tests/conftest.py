import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_library(tmp_path, monkeypatch):
    """Keep every test away from the library and the Solr of whoever runs it."""
    monkeypatch.setenv("GAONENG_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("GAONENG_SOLR_URL", raising=False)
