"""Tell a dictionary's format by its content, and pick the wanted languages out of it."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from crossgloss.core.errors import InputError
from crossgloss.core.registry import Registry
from crossgloss.dictionary.formats.base import Equivalent, Languages, language_code
from crossgloss.dictionary.formats.pair_tables import read_pair_table
from crossgloss.files.formats import format_of
from crossgloss.files.opening import FilePath
from crossgloss.files.text_file import TextFile, open_text
from crossgloss.files.workbooks import is_workbook
from crossgloss.text.language_id import runs_backwards

logger = logging.getLogger(__name__)

XML_READERS: Registry[Callable[[TextFile], Iterator[Equivalent]]] = Registry(
    "crossgloss.dictionary_readers",
    {
        "tei": "crossgloss.dictionary.formats.tei:read_tei",
        "tei.2": "crossgloss.dictionary.formats.tei:read_tei",
        "lift": "crossgloss.dictionary.formats.lift:read_lift",
        "tbx": "crossgloss.dictionary.formats.tbx:read_tbx",
        "martif": "crossgloss.dictionary.formats.tbx:read_tbx",
    },
)
"""By the name of the root element, in lower case."""

_MANY_LANGUAGE_PAIRS = 12


def read_equivalents(
    path: FilePath,
    *,
    reverse: bool = False,
    languages: Languages | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    unreviewed: bool = False,
) -> list[Equivalent]:
    """Read a file in any format. Where it names its languages, `languages` overrules `reverse`."""
    wanted = languages or ((columns or {}).get("source"), (columns or {}).get("target"))
    wanted = language_code(wanted[0]), language_code(wanted[1])
    if format_of(path) == ".sqlite":
        advice = "write its pairs with `crossgloss dictionary export --accepted`, and give those."
        raise InputError(f"this is a draft or another database; {advice}", path)
    entries = None
    # A pipe can be read only once, so it is taken for a table.
    if Path(path).is_file() and not is_workbook(path):
        with open_text(path, encoding) as file:
            if (entries := _structured(file, wanted)) is not None:
                found, oriented = _in_languages(entries, wanted, path)
    if entries is None:
        rows, oriented = read_pair_table(path, columns, encoding, languages or (None, None))
        found = list(rows)
    if not found:
        advice = "write a word, a tab and its translation on each line."
        if entries is not None:
            advice = "no entry of this file has a headword with a translation."
        raise InputError(f"found no word pairs; {advice}", path)
    if reverse and not (oriented and languages):
        found = list(map(Equivalent.swapped, found))
    if languages and runs_backwards([each[:2] for each in found], languages, path):
        found = list(map(Equivalent.swapped, found))
    return found if unreviewed else _reviewed(found, path)


def _reviewed(found: list[Equivalent], path: FilePath) -> list[Equivalent]:
    """Leave out unreviewed guesses, which as seeds would pass for known translations."""
    kept = [each for each in found if not each.unreviewed]
    if not kept:
        raise InputError(
            "no pair is accepted here; review some and export them, or give other pairs.", path
        )
    if left_out := len(found) - len(kept):
        message = "%s: left out the pairs that are marked as unreviewed or deprecated: %s."
        logger.warning(message, path, f"{left_out:,}")
    return kept


def _structured(file: TextFile, wanted: Languages) -> Iterator[Equivalent] | None:
    from crossgloss.dictionary.formats import article_html, json_entries, stardict

    head = file.head.lstrip()
    if head.startswith(stardict.MAGIC):
        return stardict.read_stardict(file.path, wanted)
    if re.match(r'\{\s*"', head):
        return json_entries.read_json_entries(file.path, wanted, file.encoding)
    if file.root in XML_READERS:
        return XML_READERS[file.root](file)
    if file.root == "html":
        return article_html.equivalents_in(file.blocks())
    if file.root == "tmx":
        raise InputError("this is a translation memory; give it as parallel text.", file.path)
    if file.root and head.lower().startswith(("<?xml", "<!doctype")):
        raise InputError(f"this XML holds <{file.root:.40}>; give TEI, LIFT or TBX.", file.path)
    return None


def _in_languages(
    entries: Iterable[Equivalent], wanted: Languages, path: FilePath
) -> tuple[list[Equivalent], bool]:
    """Return the pairs of one pair of languages, and whether `wanted` settled their direction."""
    groups: dict[Languages, list[Equivalent]] = {}
    others: Counter[Languages] = Counter()
    oriented = False
    for each in (each for each in entries if each.source.strip() and each.target.strip()):
        forward, backward = (
            _agreement(each.languages, wanted),
            _agreement(each.languages[::-1], wanted),
        )
        if max(forward, backward) < 0:
            others[each.languages] += 1
            continue
        oriented |= forward != backward
        turned = each.swapped() if backward > forward else each
        groups.setdefault(turned.languages, []).append(turned)
        if len(groups) > _MANY_LANGUAGE_PAIRS:
            problem = f"this file has many languages ({_listed(groups)})"
            raise InputError(f"{problem}; name the two that you want with `languages`.", path)
    if others and not groups:
        listed = _listed(pair for pair, _ in others.most_common())
        raise InputError(f"this file has {listed}, and not {_listed([wanted])}.", path)
    chosen = max(groups, key=lambda pair: len(groups[pair]), default=wanted)
    left = [pair for pair in groups if _agreement(pair, chosen) < 0]
    if left:
        problem = "%s: reading %s, and not %s; `languages` chooses."
        logger.warning(problem, path, _listed([chosen]), _listed(left))
    return [each for pair in groups if pair not in left for each in groups[pair]], oriented


def _agreement(found: Languages, wanted: Languages) -> int:
    """Count the sides on which both name the same language; -1 if they differ on one."""
    named = [one == other for one, other in zip(found, wanted, strict=True) if one and other]
    return len(named) if all(named) else -1


def _listed(pairs: Iterable[Languages]) -> str:
    names = [f"{source or '?':.20}-{target or '?':.20}" for source, target in pairs]
    return ", ".join(names[:5]) + (" and more" if len(names) > 5 else "")
