import subprocess
import sys
from pathlib import Path

import pytest

from crossgloss import InputError
from crossgloss.text.manifest import read_manifest, write_manifest
from crossgloss.text.output import replacing_file, replacing_folder, require_output


def save_folder(path, text):
    with replacing_folder(path, "test") as folder:
        write_manifest(folder, "test", 1, {"text": text})


def test_a_failure_leaves_the_old_file_and_no_litter(write, tmp_path):
    path = write("old")

    def fail_halfway():
        with replacing_file(path) as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_halfway()
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_is_replaced_whole(tmp_path):
    save_folder(tmp_path / "result", "old")
    (tmp_path / "result" / "stale").touch()
    save_folder(tmp_path / "result", "new")
    assert read_manifest(tmp_path / "result", "test", 1)["text"] == "new"
    assert [path.name for path in tmp_path.rglob("*")] == ["result", "crossgloss.json"]


def test_an_interruption_between_the_two_renames_brings_the_old_folder_back(tmp_path, monkeypatch):
    save_folder(tmp_path / "result", "old")
    rename = Path.rename

    def interrupted(path, target):
        if path.name == "new":
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        save_folder(tmp_path / "result", "new")
    assert read_manifest(tmp_path / "result", "test", 1)["text"] == "old"


def test_what_a_killed_writer_left_is_cleared_by_the_next(tmp_path):
    killed = (
        "import os, sys; from crossgloss.text.output import replacing_file\n"
        "with replacing_file(sys.argv[1]) as draft: draft.write_text('half'); os._exit(9)"
    )
    path = tmp_path / "result[1].txt"
    subprocess.run([sys.executable, "-c", killed, path], check=False)
    assert not path.exists()
    assert len(list(tmp_path.iterdir())) == 1
    with replacing_file(path) as draft:
        draft.write_text("whole")
    assert list(tmp_path.iterdir()) == [path]


def test_outputs_that_would_destroy_something_are_refused(write, tmp_path):
    source = write("text")
    (tmp_path / "link").symlink_to(source)
    with pytest.raises(InputError, match="replace an input"):
        require_output(tmp_path / "link", inputs=[source])
    with pytest.raises(InputError, match="not a crossgloss folder"):
        require_output(tmp_path, folder="test")
    with pytest.raises(InputError, match="does not exist"):
        require_output(tmp_path / "missing" / "out")


def test_a_folder_of_another_kind_and_the_parts_of_an_input_are_safe(tmp_path):
    save_folder(tmp_path / "kept", "text")
    with pytest.raises(InputError, match="this is a test folder, which would be lost"):
        require_output(tmp_path / "kept", folder="vectors")
    with pytest.raises(InputError, match="replace an input"):
        require_output(tmp_path / "kept" / "crossgloss.json", inputs=[tmp_path / "kept"])


def test_other_kinds_and_newer_formats_are_refused_by_name(tmp_path):
    write_manifest(tmp_path, "vectors", 2, {})
    with pytest.raises(InputError, match="vectors format 2, and this release reads up to 1"):
        read_manifest(tmp_path, "vectors", 1)
    with pytest.raises(InputError, match="this is a vectors folder; give a model folder"):
        read_manifest(tmp_path, "model", 1)
