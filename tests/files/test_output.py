import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from crossgloss import InputError
from crossgloss.files.manifest import read_manifest, write_manifest
from crossgloss.files.output import claiming, replacing_file, replacing_folder, require_output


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
        "import os, sys; from crossgloss.files.output import replacing_file\n"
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


def test_threads_that_save_to_one_path_leave_one_whole_result(tmp_path):
    def save(number):
        with replacing_folder(tmp_path / "out", "vectors") as folder:
            write_manifest(folder, "vectors", 1, {})
            for name in "ab":
                (folder / name).write_text(str(number))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(save, range(30)))
    assert (tmp_path / "out/a").read_text() == (tmp_path / "out/b").read_text()
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_users_file_outlives_two_runs_that_replace_its_folder_at_once(tmp_path, monkeypatch):
    out, rename, finishing = tmp_path / "out", Path.rename, []
    save_folder(out, "old")
    (out / "notes.txt").write_text("the user's")

    def pause_with_the_folder_moved_aside(path, target):
        rename(path, target)
        if path == out and not finishing:
            finishing.append(pool.submit(second.__exit__, None, None, None))
            wait(finishing, timeout=0.3)

    second = replacing_folder(out, "test", parts=())
    write_manifest(second.__enter__(), "test", 1, {"text": "second"})
    monkeypatch.setattr(Path, "rename", pause_with_the_folder_moved_aside)
    with ThreadPoolExecutor(1) as pool, replacing_folder(out, "test", parts=()) as first:
        write_manifest(first, "test", 1, {"text": "first"})
    finishing[0].result()
    assert read_manifest(out, "test", 1)["text"] == "second"
    assert (out / "notes.txt").read_text() == "the user's"


def test_a_second_run_on_one_output_is_refused(tmp_path):
    with claiming(tmp_path / "out"), pytest.raises(InputError, match="another run"):
        claiming(tmp_path / "out").__enter__()
    with claiming(tmp_path / "out"):
        pass
    assert not list(tmp_path.iterdir())


def test_a_private_file_stays_private(write):
    path = write("secret")
    path.chmod(0o600)
    with replacing_file(path) as draft:
        draft.write_text("new")
    assert path.stat().st_mode & 0o777 == 0o600


def test_no_output_replaces_a_part_of_a_model(tmp_path, write):
    config = write("{}", "config.json")
    with pytest.raises(InputError, match="replace an input"):
        require_output(config, inputs=[tmp_path])
    write_manifest(tmp_path, "model", 2, {})
    with pytest.raises(InputError, match="part of a crossgloss folder"):
        require_output(write("", "weights.safetensors"))
