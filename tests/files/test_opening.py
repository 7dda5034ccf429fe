import bz2
import gzip
import io
import lzma
import sys
import zipfile

import pytest

from crossgloss import InputError
from crossgloss.files import opening as files
from crossgloss.files.manifest import read_toml
from crossgloss.files.opening import read_lines, read_text

LINES = ["tűz és eső", "", "a\u2028b\x85c"]
TEXT = "\n".join(LINES)


def zipped(data, *other_names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in ("text", *other_names):
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, zipped])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_wrapping_gives_the_same_lines(write, pack, encoding, line_end):
    path = write(pack(TEXT.replace("\n", line_end).encode(encoding)), "név with spaces")
    assert list(read_lines(path)) == LINES


def test_blocks_may_end_inside_a_character_or_a_line_end(write, monkeypatch):
    path = write(TEXT.replace("\n", "\r\n"))
    for size in range(1, 12):
        monkeypatch.setattr(files, "BLOCK_BYTES", size)
        assert list(read_lines(path)) == LINES


def test_compressed_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(TEXT.encode()))))
    assert list(read_lines("-")) == LINES


def test_a_legacy_encoding_is_never_guessed(write):
    path = write(b"first\nt\xfbz \xe9s es\xf5\n")
    with pytest.raises(InputError, match=r"line 2: this is not UTF-8.*`encoding`"):
        list(read_lines(path))
    assert list(read_lines(path, "iso-8859-2")) == ["first", "tűz és eső"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_outranks_the_named_encoding(write, encoding):
    assert list(read_lines(write(TEXT.encode(encoding)), "cp1250")) == LINES


def test_utf_16_without_a_mark_is_read_when_named(write):
    assert list(read_lines(write("аб в".encode("utf-16-le")), "utf-16-le")) == ["аб в"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b"many words " * 99)[:-12], "cut short"),
        (lzma.compress(b"many words " * 99)[:-12], "cut short"),
        (zipped(b"a", "other"), "holds 2 files"),
        (zipped(b"a")[:20], "cannot open this zip"),
        (zipped(b"a", "word/document.xml"), "an Office document"),
        ("ősz és tél".encode("utf-16-le").replace(b"\xe9", b"e"), "utf-16-le"),
    ],
)
def test_unreadable_files_name_their_fault(write, content, message):
    with pytest.raises(InputError, match=message):
        list(read_lines(write(content)))


def test_wrong_paths_and_encodings_are_named(tmp_path, write):
    with pytest.raises(InputError, match="no such file"):
        list(read_lines(tmp_path / "missing"))
    with pytest.raises(InputError, match="this is a folder"):
        list(read_lines(tmp_path))
    with pytest.raises(InputError, match="unknown encoding 'rot13'"):
        list(read_lines(write("a"), "rot13"))


def test_an_endless_line_is_refused(write, monkeypatch):
    monkeypatch.setattr(files, "MAX_CHARACTERS", 100)
    with pytest.raises(InputError, match="line 2: the line passes 100"):
        list(read_lines(write("short\n" + "x" * 200)))
    with pytest.raises(InputError, match="the file passes 100"):
        read_text(write("short\n" * 20))


def test_toml_in_a_legacy_encoding_is_not_told_of_a_flag(write):
    with pytest.raises(InputError, match="line 2: TOML must be UTF-8"):
        read_toml(write('a = 1\nb = "eső"'.encode("cp1250")), 1)
