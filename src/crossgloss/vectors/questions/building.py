"""Build an analogy set as Makrai (2015) does: frequent pairs, each against every other."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from os import PathLike

from crossgloss.errors import InputError, require_range
from crossgloss.text.files import FilePath, require_file
from crossgloss.text.words import fold, split_words
from crossgloss.vectors.questions.files import Sections, read_questions, write_questions
from crossgloss.vectors.questions.rules import Rule, read_relations
from crossgloss.vectors.questions.sources import Analysis, Material, Pair, read_source
from crossgloss.vectors.vectors import MAX_WORDS, Vectors, as_vectors

logger = logging.getLogger(__name__)

MAX_PAIRS = 2000
_COMMON_SHARE = 0.25


@dataclass(frozen=True)
class QuestionSet:
    """The word pairs of each section, and whether each two of them are asked in both orders."""

    pairs: Mapping[str, Sequence[Pair]]
    ordered: bool

    @property
    def sections(self) -> Sections:
        """The questions: n(n - 1) / 2 from n pairs, or n(n - 1) if they are ordered."""
        meet = permutations if self.ordered else combinations
        return {
            name: [(*first, *second) for first, second in meet(pairs, 2)]
            for name, pairs in self.pairs.items()
        }

    def save(self, path: FilePath) -> None:
        """Write the questions in word2vec's format."""
        write_questions(self.sections, path)


def build_questions(
    sources: FilePath | Sequence[FilePath],
    *,
    relations: FilePath = "general",
    vectors: Vectors | FilePath | None = None,
    pairs: int = 40,
    ordered: bool = False,
    exclude: FilePath | None = None,
    encoding: str | None = None,
) -> QuestionSet:
    """Build questions from CoNLL-U, UniMorph, tables of counted forms, and lists of pairs.

    A morphological section takes the `pairs` most frequent forms of a relation, each before its
    base. With `vectors`, frequency is their order and other words are left out. No pair of the
    question file `exclude` is used, which gives a set to tune on.
    """
    require_range("--pairs", pairs, 2, MAX_PAIRS)
    paths = [sources] if isinstance(sources, str | PathLike) else sources
    for path in paths:
        require_file(path)
    language = read_relations(relations)
    judge = _Judge(
        None if vectors is None else as_vectors(vectors, encoding=encoding),
        {} if exclude is None else read_questions(exclude, encoding),
    )
    material = Material()
    for path in paths:
        read_source(path, material, language.unstress, encoding)

    sections = {name: judge.filter_list(name, listed) for name, listed in material.lists.items()}
    if material.analyses:
        if not material.analyses.total() and vectors is None:
            raise InputError(
                "three columns are read as UniMorph, which has no frequencies; add --vectors, or a "
                "treebank. For a list of pairs, keep its two columns alone."
            )
        analyses = _common_readings(material.analyses)
        for name in dict.fromkeys(rule.section for rule in language.rules):
            rules = [rule for rule in language.rules if rule.section == name]
            listed = judge.filter_list(name, [pair for rule in rules for pair in rule.pairs])
            found = _distinct([*listed, *judge.rank(rules, analyses)])
            sections[name] = [*sections.get(name, []), *found[: max(pairs, len(listed))]]
    for name in [name for name, found in sections.items() if len(found) < 2]:
        logger.warning("Section %s is left out: it has fewer than two pairs.", name)
        del sections[name]
    if not sections:
        raise InputError("no section has two pairs; check that --relations fits the sources' tags.")
    return QuestionSet(sections, ordered)


class _Judge:
    """Knows which pairs can be asked about, and which are the most frequent."""

    def __init__(self, vectors: Vectors | None, excluded: Sections) -> None:
        self._vectors = vectors
        self._excluded = {
            frozenset(map(fold, pair))
            for questions in excluded.values()
            for question in questions
            for pair in (question[:2], question[2:])
        }

    def _fault(self, pair: Pair) -> str | None:
        words = frozenset(map(fold, pair))
        if len(words) < 2 or any(word.split() != [word] for word in pair):
            return "a phrase or one word twice"
        if words in self._excluded:
            return "excluded"
        if self._vectors is not None and not all(word in self._vectors for word in pair):
            return "without a vector"
        return None

    def filter_list(self, section: str, pairs: Sequence[Pair]) -> list[Pair]:
        """Keep the usable pairs of a list in their order, and report the others."""
        faults = {pair: self._fault(pair) for pair in pairs}
        counts = Counter(filter(None, faults.values())) + Counter(repeated=len(pairs) - len(faults))
        if counts:
            reasons = ", ".join(f"{fault} ({count})" for fault, count in counts.items())
            logger.warning("Section %s: listed pairs left out: %s.", section, reasons)
        usable = [pair for pair, fault in faults.items() if not fault]
        require_range(f"The number of pairs in {section}", len(usable), 0, MAX_PAIRS)
        return usable

    def rank(self, rules: Sequence[Rule], counts: Counter[Analysis]) -> list[Pair]:
        """List the usable pairs that the rules find, the most frequent form first."""

        def row(analysis: Analysis) -> int:
            found = self._vectors.row(analysis.form) if self._vectors else None
            return MAX_WORDS if found is None else found

        matches = [
            (form, base)
            for rule in rules
            for form, base in rule.matches(counts)
            if _is_spelt_out(form.form)
        ]
        matches.sort(key=lambda pair: (-counts[pair[1]], row(pair[1]), pair[1].form))
        matches.sort(key=lambda pair: (row(pair[0]), -counts[pair[0]], pair[0].form))
        # A form keeps its likeliest base even if that pair is unusable: the others are slips.
        bases: dict[str, str] = {}
        for form, base in matches:
            bases.setdefault(form.form, base.form)
        return [pair for pair in bases.items() if not self._fault(pair)]


def _common_readings(counts: Counter[Analysis]) -> Counter[Analysis]:
    """Drop the rare readings of ambiguous forms: a vector stands for the common ones.

    An analysis with no count of its own, from UniMorph, is judged by that of its lemma.
    """
    totals: Counter[str | tuple[str, str]] = Counter()
    for analysis, count in counts.items():
        totals[analysis.form] += count
        totals[analysis.form, analysis.lemma] += count
    return Counter(
        {
            each: count
            for each, count in counts.items()
            if (count or totals[each.form, each.lemma]) >= _COMMON_SHARE * totals[each.form]
        }
    )


def _is_spelt_out(form: str) -> bool:
    return split_words(form) == [form] and not any(map(str.isdigit, form))


def _distinct(pairs: Iterable[Pair]) -> list[Pair]:
    """Use each word once: a question whose answer stands in it could never be answered."""
    used: set[str] = set()
    kept = []
    for pair in pairs:
        if used.isdisjoint(map(fold, pair)):
            used.update(map(fold, pair))
            kept.append(pair)
    return kept
