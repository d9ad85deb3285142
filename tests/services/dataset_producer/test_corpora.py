import functools
import http.server
import tarfile
import threading

import pytest

from butfor_services.dataset_producer.corpora import CORPORA
from tests.support import cli


@pytest.fixture
def mirror(data, tmp_path, monkeypatch):
    """Serves the corpora as GitHub serves a commit's archive."""
    for name, corpus in CORPORA.items():
        path = tmp_path / "mirror" / corpus.repository / "archive" / f"{corpus.commit}.tar.gz"
        path.parent.mkdir(parents=True)
        with tarfile.open(path, "w:gz", compresslevel=1) as archive:
            archive.add(data / name, f"repository-{corpus.commit}/{corpus.under}".rstrip("/"))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        monkeypatch.setenv("BUTFOR_DATA_MIRROR", f"http://127.0.0.1:{server.server_port}")
        yield tmp_path / "mirror"
        server.shutdown()


def test_fetch_downloads_and_later_notices_a_changed_file(mirror, tmp_path):
    assert cli("data", "fetch", "--data", "d").returncode == 0
    next((tmp_path / "d").rglob("*.tab")).write_text("")
    done = cli("data", "fetch", "--data", "d")
    assert (done.returncode, "differs from the published corpus" in done.stderr) == (2, True)


def test_audit_fetches_what_is_missing(mirror, provider, tmp_path):
    done = cli("audit", "text-length", "--model", "openai/m", "--limit", 6, "--data", "d")
    assert done.returncode == 0
    assert [path.name for path in (tmp_path / "d").iterdir()] == ["eventstoryline"]


def test_an_archive_with_other_content_is_not_kept(mirror, tmp_path):
    first, second, _ = (next((mirror / c.repository).rglob("*.gz")) for c in CORPORA.values())
    first.write_bytes(second.read_bytes())
    done = cli("data", "fetch", "--data", "d")
    assert (done.returncode, "digest" in done.stderr) == (2, True)
    assert list((tmp_path / "d").iterdir()) == []


def test_no_network_is_a_clear_error(tmp_path):
    done = cli("data", "fetch", "--data", "d")
    assert (done.returncode, "--data" in done.stderr) == (2, True)
    assert not (tmp_path / "d").exists()
