import pytest

from gaoneng.comments import Reading, read_comments


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read bytes or text from a file whose name says nothing of its format."""
    path = tmp_path_factory.mktemp("comments") / "[直播] a ♪.dat"

    def read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_comments(path, Reading(**options))

    return read
