"""Ask the `hunspell` program which words are well spelt, and for their stems."""

import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import regex

from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step, no_progress
from crossgloss.text.languages import language_tag, primary_language, supported_language
from crossgloss.text.words import compose

_ONE_WORD = regex.compile(r"[\p{L}\p{N}](?:[-'’·\u200c\u200d]?[\p{L}\p{M}\p{N}])*")
_WITHIN_WORDS = regex.compile(r"[\p{M}\u200c\u200d]")
_WORDS_PER_RUN = 5000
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

    def accepted(self, words: Sequence[str], progress: Progress = no_progress) -> dict[str, str]:
        """Return each well-spelt word with the capitals under which Hunspell accepts it.

        Most vectors are in lower case, so `budapest`, `nagy-britannia` and `nato` all pass.
        """
        spellings: dict[str, str] = {}
        doubtful = [word for word in words if self._can_judge(compose(word))]
        for recase in (str, str.capitalize, str.title, str.upper, _with_dotted_capital):
            forms = {word: recase(compose(word)) for word in doubtful}
            # -L prints whole lines, so a word that Hunspell splits at a hyphen is judged as one.
            wrong = set(self._answers("-L", list(forms.values()), "Checking spelling", progress))
            spellings |= {word: form for word, form in forms.items() if form not in wrong}
            doubtful = [word for word in doubtful if word not in spellings]
        return spellings

    def stems(self, words: Sequence[str], progress: Progress = no_progress) -> dict[str, list[str]]:
        """Return the stems that Hunspell offers for each word, which may be none or several."""
        spellings = self.accepted(words, progress)
        found = defaultdict(list)
        # Of a hyphenated word only the last part inflects.
        parts = {word: form.rpartition("-") for word, form in spellings.items()}
        asked = list({last: None for _, _, last in parts.values()})
        for line in self._answers("-s", asked, "Finding stems", progress):
            form, _, stem = line.partition(" ")
            if stem:
                found[form].append(stem)
        stems = {
            word: [first] if first.isdigit() else [first + hyphen + stem for stem in found[last]]
            for word, (first, hyphen, last) in parts.items()
        }
        return {word: list(dict.fromkeys(stems.get(word, ()))) for word in words}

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
        self, mode: str, words: Sequence[str], task: str, progress: Progress
    ) -> Iterator[str]:
        def ask(start: int) -> str:
            lines = "".join(f"{word}\n" for word in words[start : start + _WORDS_PER_RUN])
            run = _hunspell([mode, "-d", "./copy"], lines, folder)
            if run.returncode:
                raise InputError(f"hunspell failed: {run.stderr.strip()}", self._dictionary)
            return run.stdout

        starts = range(0, len(words), _WORDS_PER_RUN)
        with TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
            self._copy_dictionary(Path(folder, "copy"))
            for start, output in zip(starts, pool.map(ask, starts), strict=True):
                progress(Step(task, min(start + _WORDS_PER_RUN, len(words)), len(words), "words"))
                yield from output.split("\n")

    def _copy_dictionary(self, copy: Path) -> None:
        """Declare the marks as parts of words, or Hunspell cuts Hindi at its vowel signs."""
        affixes = Path(f"{self._dictionary}.aff").read_bytes()
        if declared := re.search(rb"^WORDCHARS[ \t]+", affixes, re.MULTILINE):
            affixes = affixes[: declared.end()] + self._marks + affixes[declared.end() :]
        elif self._marks:
            affixes += b"\nWORDCHARS %b\n" % self._marks
        Path(f"{copy}.aff").write_bytes(affixes)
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
