import shutil

import pysolr
import pytest

from gaoneng import api
from gaoneng.home import home_folder
from tests.faults.trials import as_on_disk, bookends, drafts, scores, stored, write_film


class Update:
    """A library of three films, and a folder in which one has changed and five are new."""

    def __init__(self, tmp_path):
        self.folder, self._saved = tmp_path / "in", tmp_path / "saved"
        self.command = ["index", self.folder, "--labels", self.folder]
        for number in range(3):
            write_film(self.folder, number)
        self.run()
        self.before = stored()
        shutil.copytree(home_folder(), self._saved)
        for number in range(2, 8):
            write_film(self.folder, number, version=1)
        self.run()
        self.after, self._scores = stored(), scores()
        assert {name: each[0] for name, each in self.after.items()} == as_on_disk(self.folder)

    def run(self, **options):
        assert api.index(self.folder, labels=self.folder, **options).failures == []

    def reset(self, solr=None):
        shutil.rmtree(home_folder())
        shutil.copytree(self._saved, home_folder())
        api.reindex(solr=solr)

    def check_nothing_is_lost(self):
        now = stored()
        assert now.keys() >= self.before.keys()
        for name, (comments, labels) in now.items():
            old, new = self.before.get(name, (None, [])), self.after[name]
            assert comments in (old[0], new[0])
            assert labels in (old[1], new[1])

    def check_search_is_whole(self, solr=None):
        if solr:
            pysolr.Solr(solr).commit()  # as any other user of the core may, at any time
        assert bookends(solr) == sorted(stored())

    def check_running_again_mends(self, solr=None):
        self.run(solr=solr)
        assert {c.state for c in api.doctor(solr=solr) if c.part in ("engine", "index")} == {"ok"}
        assert stored() == self.after
        assert scores(solr) == self._scores
        assert drafts(home_folder()) == []


@pytest.fixture
def update(tmp_path):
    return Update(tmp_path)
