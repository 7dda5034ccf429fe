"""Read documents that others made, and compare with what a person sees in them.

    python benchmarks/documents.py FOLDER

FOLDER holds the files and `expected.json`, which lists for each file the strings that must stand
`together` in one sentence or row, perhaps on a `page`, and those that must be `absent`.
"""

import json
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crossgloss import InputError, read_document


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def misses(path: Path, expectations: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yield what is not met. A file that is refused, or read as empty, meets nothing."""
    try:
        read = read_document(path).sentences()
    except InputError:
        read = []
    sentences = [(plain(" ".join([*each.headings, each.wording])), each.page) for each in read]
    for expected in expectations:
        absent, together = (
            list(map(plain, expected.get(key, ()))) for key in ("absent", "together")
        )
        if any(part in text for part in absent for text, _ in sentences) or not any(
            all(part in text for part in together) and expected.get("page", page) == page
            for text, page in sentences
        ):
            yield expected


def main(folder: Path) -> None:
    met: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for name, expectations in json.loads((folder / "expected.json").read_text("utf-8")).items():
        missed = list(misses(folder / name, expectations))
        for expected in missed:
            print(f"{name}: {json.dumps(expected, ensure_ascii=False)}")
        asked[Path(name).suffix] += len(expectations)
        met[Path(name).suffix] += len(expectations) - len(missed)
    for suffix, count in asked.most_common():
        print(f"{suffix:6} {met[suffix]:3} of {count}")
    print(f"all    {met.total():3} of {asked.total()} ({met.total() / asked.total():.1%})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
