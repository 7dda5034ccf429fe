"""Ask the `hunspell` program which words are well spelt, and for their stems."""

import hashlib
import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import regex
from rapidfuzz.distance import Prefix

from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step, no_progress
from crossgloss.text.languages import language_tag, primary_language, supported_language
from crossgloss.text.words import compose, is_letters, search_key

_ONE_WORD = regex.compile(r"[\p{L}\p{N}](?:[-'’·\u200c\u200d]?[\p{L}\p{M}\p{N}])*")
_WITHIN_WORDS = regex.compile(r"[\p{M}\u200c\u200d]")
_CLASS_TAG = re.compile(r"\b(?:po|ds):\S+")
_STEM_TAG = re.compile(r"\bs[pt]:(\S+)")
_COMPOUNDING = re.compile(rb"^COMPOUND(?:FLAG|BEGIN|MIDDLE|END|RULE|FIRST|LAST)\b.*", re.MULTILINE)
_WORDS_PER_RUN = 25_000
_SHORTEST_PART = 3
_MOST_STEMS_SPELT = 2500
# Hunspell cuts a long line into pieces, and no real word is this long.
_MAX_WORD_LENGTH = 100


class Speller:
    """One Hunspell dictionary, named by language (`hu`, `hu_HU`, `hungarian`) or by path."""

    def __init__(self, language: str) -> None:
        if not shutil.which("hunspell"):
            raise InputError(
                "the hunspell program is missing; install it with `sudo apt install hunspell` "
                "(on macOS, `brew install hunspell`)."
            )
        self._dictionary = _find_dictionary(language)
        characters, encoding = _characters(self._dictionary)
        self._alphabet = set(filter(str.isalpha, characters.lower()))
        self._marks = "".join(_WITHIN_WORDS.findall(characters)).encode(encoding)

    @cached_property
    def key(self) -> str:
        """A digest of the dictionary, under which what follows from it can be cached."""
        parts = (Path(f"{self._dictionary}{suffix}").read_bytes() for suffix in (".aff", ".dic"))
        return hashlib.sha256(b"".join(parts)).hexdigest()[:20]

    def accepted(self, words: Sequence[str], progress: Progress = no_progress) -> dict[str, str]:
        """Return each well-spelt word with the capitals under which Hunspell accepts it.

        Most vectors are in lower case, so `budapest`, `nagy-britannia` and `nato` all pass.
        """
        spellings: dict[str, str] = {}
        doubtful = [word for word in words if self._can_judge(compose(word))]
        wrong: set[str] = set()
        for recase in (str, str.capitalize, str.title, str.upper, _with_dotted_capital):
            forms = {word: recase(compose(word)) for word in doubtful}
            untried = [form for form in forms.values() if form not in wrong]
            # -L prints whole lines, so a word that Hunspell splits at a hyphen is judged as one.
            wrong.update(self._answers("-L", untried, "Checking spelling", progress))
            spellings |= {word: form for word, form in forms.items() if form not in wrong}
            doubtful = [word for word in doubtful if word not in spellings]
        return spellings

    def stems(self, words: Sequence[str], progress: Progress = no_progress) -> dict[str, list[str]]:
        """Return the stems that Hunspell offers for each word, which may be none or several."""
        plain = [word for word in words if is_letters(word) and self._can_judge(word)]
        # Hunspell looks for a compound in every word, which takes nine tenths of its time.
        stems = self._simple_stems(plain, progress)
        spellings = self.accepted([word for word in words if word not in stems], progress)
        # Of a hyphenated word only the last part inflects.
        parts = {word: form.rpartition("-") for word, form in spellings.items()}
        found = {
            last: stems.get(last) or _compound_stems(last, stems) for *_, last in parts.values()
        }
        found |= self._analyses("-s", [last for last, own in found.items() if not own], progress)
        for word, (first, hyphen, last) in parts.items():
            whole = [first + hyphen + s for s in found.get(last, ()) if _starts_alike(s, last)]
            stems[word] = [first] if first.isdigit() else whole
        return {
            word: [stem for stem in dict.fromkeys(stems.get(word, ())) if _is_sound(stem, word)]
            for word in words
        }

    def tags(self, words: Sequence[str], *, as_stems: bool) -> list[set[str]]:
        """Name each word's classes or last derivations, or only those that it has `as_stems`.

        Few dictionaries tell those.
        """
        has_tags = b"po:" in Path(f"{self._dictionary}.aff").read_bytes()
        asked = [word for word in words if has_tags and is_letters(word) and self._can_judge(word)]
        found = self._analyses("-m", asked, no_progress, compounds=False) if asked else {}
        return [
            {
                tags[-1]
                for analysis in found.get(word, ())
                if (tags := _CLASS_TAG.findall(analysis))
                and (not as_stems or f"st:{word}" in analysis.split())
            }
            for word in words
        ]

    def _simple_stems(self, words: Sequence[str], progress: Progress) -> dict[str, list[str]]:
        """Read the stems off the analyses, since Hunspell takes milliseconds to spell one.

        The stem of a derived word is that of the `words` which has the same tags and no inflection.
        Where there is none, Hunspell is asked once for all the words with the same tags. That is
        left undone for the stems with the fewest forms, if there are very many.
        """
        analyses = self._analyses("-m", words, progress, compounds=False)
        uninflected = defaultdict(list)
        for word, own in analyses.items():
            for analysis in (each for each in own if "ds:" in each and " is:" not in each):
                uninflected[analysis].append(word)

        def stem(word: str, analysis: str) -> str | None:
            if "ds:" not in analysis:
                return "".join(_STEM_TAG.findall(analysis))
            alike = uninflected.get(analysis.partition(" is:")[0], ())
            alike = [each for each in alike if each[:2] == word[:2]]
            return max(alike, key=lambda s: (Prefix.similarity(s, word), -len(s)), default=None)

        stems, unknown = {}, defaultdict(list)
        for word, own in analyses.items():
            found = [stem(word, analysis) for analysis in own]
            stems[word] = [*filter(None, found)]
            if None in found:
                unknown[word[:2], *(each.partition(" is:")[0] for each in own)].append(word)
        asked = sorted(unknown.values(), key=len, reverse=True)[:_MOST_STEMS_SPELT]
        spelt = self._analyses("-s", [alike[0] for alike in asked], progress, compounds=False)
        return stems | {word: spelt.get(alike[0], []) for alike in asked for word in alike}

    def _analyses(
        self, mode: str, words: Sequence[str], progress: Progress, *, compounds: bool = True
    ) -> dict[str, list[str]]:
        found = defaultdict(list)
        for line in self._answers(mode, words, "Finding stems", progress, compounds=compounds):
            form, _, analysis = line.partition(" ")
            if analysis:
                found[form].append(analysis)
        return dict(found)

    def _can_judge(self, word: str) -> bool:
        """Hunspell never rejects numbers, addresses, or letters that its dictionary cannot hold."""
        letters = set(filter(str.isalpha, word.lower()))
        return (
            bool(letters)
            and letters <= self._alphabet
            and len(word) <= _MAX_WORD_LENGTH
            and _ONE_WORD.fullmatch(word) is not None
        )

    def _answers(
        self,
        mode: str,
        words: Sequence[str],
        task: str,
        progress: Progress,
        *,
        compounds: bool = True,
    ) -> Iterator[str]:
        def ask(start: int) -> str:
            lines = "".join(f"{word}\n" for word in words[start : start + _WORDS_PER_RUN])
            run = _hunspell([mode, "-d", "./copy"], lines, folder)
            if run.returncode:
                raise InputError(f"hunspell failed: {run.stderr.strip()}", self._dictionary)
            return run.stdout

        starts = range(0, len(words), _WORDS_PER_RUN)
        with TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
            self._copy_dictionary(Path(folder, "copy"), compounds)
            for start, output in zip(starts, pool.map(ask, starts), strict=True):
                progress(Step(task, min(start + _WORDS_PER_RUN, len(words)), len(words), "words"))
                yield from output.split("\n")

    def _copy_dictionary(self, copy: Path, compounds: bool) -> None:
        """Declare the marks as parts of words, or Hunspell cuts Hindi at its vowel signs."""
        affixes = Path(f"{self._dictionary}.aff").read_bytes()
        if declared := re.search(rb"^WORDCHARS[ \t]+", affixes, re.MULTILINE):
            affixes = affixes[: declared.end()] + self._marks + affixes[declared.end() :]
        elif self._marks:
            affixes += b"\nWORDCHARS %b\n" % self._marks
        Path(f"{copy}.aff").write_bytes(affixes if compounds else _COMPOUNDING.sub(b"", affixes))
        shutil.copyfile(f"{self._dictionary}.dic", f"{copy}.dic")


def _with_dotted_capital(word: str) -> str:
    """Capitalise as Turkish does."""
    return f"İ{word[1:]}" if word.startswith("i") else word


def _hunspell(
    arguments: Sequence[str], text: str = "", folder: str | None = None
) -> subprocess.CompletedProcess[str]:
    # -i names the input's encoding, the locale the output's; -p keeps a personal word list out.
    return subprocess.run(
        ["hunspell", "-i", "utf-8", "-p", os.devnull, *arguments],
        input=text,
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env={**os.environ, "LC_ALL": "C.UTF-8"},
        check=False,
    )


def _find_dictionary(language: str) -> Path:
    """Return the path of a dictionary without its suffix, as Hunspell takes it."""
    path = Path(language.removesuffix(".dic").removesuffix(".aff"))
    if _is_dictionary(path):
        return path.resolve()
    if Path(language).name != language:
        raise InputError(f"a Hunspell dictionary needs both {path}.aff and {path}.dic.", language)

    listed = map(Path, _hunspell(["-D", "-l"]).stderr.splitlines())
    installed = {path.name: path for path in sorted(listed) if _is_dictionary(path)}
    tag, code = language_tag(language), primary_language(language)
    # A bare code means the language's own country, if its dictionary is there.
    usual = "en-US" if code == "en" else f"{code}-{code}"
    by_tag = {language_tag(name): name for name in installed}
    names = [language, by_tag.get(tag)]
    if tag == code:
        codes = {primary_language(name): name for name in reversed(installed)}
        names += by_tag.get(language_tag(usual)), codes.get(supported_language(code, codes) or "")
    if found := next((name for name in names if name in installed), None):
        return installed[found]
    # Debian splits only these two by country.
    package = (usual if tag == code else tag).lower() if code in ("de", "en") else code
    raise InputError(
        f"Hunspell has no dictionary for {language!r} (installed: "
        f"{', '.join(installed) or 'none'}); install it with "
        f"`sudo apt install hunspell-{package}`, or give the path of its .dic file."
    )


def _is_dictionary(path: Path) -> bool:
    return all(os.path.isfile(f"{path}{suffix}") for suffix in (".aff", ".dic"))  # noqa: PTH113


def _characters(dictionary: Path) -> tuple[str, str]:
    """Give the characters that a dictionary's stems and affixes use, and its encoding."""
    affixes, stems = (Path(f"{dictionary}{suffix}").read_bytes() for suffix in (".aff", ".dic"))
    declared = re.search(rb"^(?:\xef\xbb\xbf)?SET\s+(?:microsoft-)?([\w-]+)", affixes, re.MULTILINE)
    encoding = declared[1].decode() if declared else "iso8859-1"
    try:
        return "".join(sorted(set((affixes + stems).decode(encoding, "ignore")))), encoding
    except LookupError as error:
        problem = f"the encoding {encoding} is unknown; convert the dictionary to UTF-8."
        raise InputError(problem, f"{dictionary}.aff") from error


def installed_speller(language: str) -> Speller | None:
    """Return the speller of a language, or else of any of its countries, if one is installed."""
    try:
        return Speller(language)
    except InputError:
        code = primary_language(language)
        return None if code == language else installed_speller(code)


def _compound_stems(word: str, stems: Mapping[str, list[str]]) -> list[str]:
    """Stem a compound by its longest known end, if that has one stem and the rest is a stem."""
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
        head, tail = word[:cut], word[cut:]
        if tail in stems and head in stems.get(head, ()):
            return [head + stems[tail][0].lower()] if len(set(stems[tail])) == 1 else []
    return []


def _starts_alike(stem: str, compound: str) -> bool:
    """Say no where Hunspell has dropped a compound's first part."""
    return search_key(stem[0]) == search_key(compound[0])


def _is_sound(stem: str, word: str) -> bool:
    """Say no where Hunspell 1.7 has repeated a part of a compound, or left a tag in it."""
    return ":" not in stem and len(stem) <= len(word) + 3
