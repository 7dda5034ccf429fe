"""What macOS and Windows need, as far as Linux can show it."""

import mimetypes
import shutil
import sys
from pathlib import Path

import psutil
import pytest
from starlette.testclient import TestClient
from threadpoolctl import threadpool_info, threadpool_limits

import crossgloss
from crossgloss.dictionary import ranker
from crossgloss.files.partial import open_partial
from crossgloss.review.database import transaction

DRAFT = Path(__file__).parent / "released" / "draft-3" / "hu-en.draft"


def test_on_macos_the_trees_get_one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    ranker._shipped()
    with threadpool_limits(4, "openmp"), monkeypatch.context() as patch:
        patch.setattr(ranker, "sys", type("sys", (), {"platform": "darwin"}))
        with ranker._lightgbm():
            pools = [pool for pool in threadpool_info() if pool["user_api"] == "openmp"]
            assert {ranker._threads(), *(pool["num_threads"] for pool in pools)} == {1}


def test_a_missing_openmp_is_named(monkeypatch, write, tmp_path):
    write("raise OSError('Library not loaded: libomp.dylib')", "lightgbm.py")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "lightgbm", raising=False)
    with pytest.raises(crossgloss.InputError, match="brew install libomp"):
        ranker.Ranker.parse("[]")


def test_a_draft_is_flushed_through_the_drives_cache_under_any_name(tmp_path):
    path = shutil.copy(DRAFT, tmp_path / "\\\\server\\a b?c#d%41ő.draft")
    with transaction(path) as db:
        assert db.execute("PRAGMA fullfsync").fetchone() == (1,)
    assert len(crossgloss.Draft(path)) == 3


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("/", "text/html"),
        ("/static/workbench.js", "text/javascript"),
        ("/report/page.css", "text/css"),
        ("/viewer/swagger-ui-bundle.js", "text/javascript"),
    ],
)
def test_the_systems_media_types_are_not_trusted(monkeypatch, path, kind):
    mimetypes.init()
    for suffix in (".js", ".css", ".html"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    client = TestClient(crossgloss.create_app(), base_url="http://127.0.0.1")
    assert client.get(path).headers["content-type"].partition(";")[0] == kind


def test_a_server_holds_its_port_while_its_model_loads():
    from crossgloss.server.app import _bound_socket

    with _bound_socket("127.0.0.1", 0) as first, pytest.raises(crossgloss.InputError):
        _bound_socket(*first.getsockname())


def test_a_file_is_closed_before_it_is_deleted(tmp_path, monkeypatch):
    was_open, unlink = {}, Path.unlink

    def noting(path, **options):
        was_open[path.name] = str(path) in (file.path for file in psutil.Process().open_files())
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", noting)
    with pytest.raises(KeyboardInterrupt), open_partial(tmp_path / "out", {}):
        raise KeyboardInterrupt
    assert was_open["out.partial"] is False
