"""Build an analogy set as Makrai (2015) does: frequent pairs, each against every other."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike

from crossgloss.core.errors import InputError, require_range
from crossgloss.core.options import takes
from crossgloss.files.opening import FilePath, require_file
from crossgloss.text.words import fold, split_words
from crossgloss.vectors.options import MAX_PAIRS, MAX_WORDS, QuestionOptions
from crossgloss.vectors.questions.files import QuestionSet, QuestionSource, Sections, read_questions
from crossgloss.vectors.questions.rules import Rule, read_relations
from crossgloss.vectors.questions.sources import Analysis, Findings, WordPair, read_source
from crossgloss.vectors.vectors import Vectors, VectorSource, as_vectors

logger = logging.getLogger(__name__)

_COMMON_SHARE = 0.25


@takes(QuestionOptions)
def build_questions(
    sources: FilePath | Sequence[FilePath] | Mapping[str, Iterable[WordPair]],
    *,
    relations: FilePath = "general",
    vectors: VectorSource | None = None,
    pairs: int = 40,
    ordered: bool = False,
    exclude: QuestionSource | None = None,
    encoding: str | None = None,
) -> QuestionSet:
    """Build analogy questions for a language.

    A morphological section takes the most frequent forms of a relation, each before its base.

    Args:
        sources: Files of CoNLL-U, UniMorph, counted forms or listed pairs; or the pairs of each
            section, by its name.

    Returns:
        The questions, which can be saved or scored as they are.

    Example:
        ```python
        crossgloss.build_questions("treebank.conllu", relations="hu").save("mine.txt")
        ```
    """
    pairs = QuestionOptions.among(locals()).pairs
    findings = Findings()
    if isinstance(sources, Mapping):
        findings.lists = {name: [(a, b) for a, b in listed] for name, listed in sources.items()}
        sources = []
    paths = [sources] if isinstance(sources, str | PathLike) else sources
    for path in paths:
        require_file(path)
    language = read_relations(relations)
    usable = _PairFilter(
        None if vectors is None else as_vectors(vectors, encoding=encoding),
        {} if exclude is None else read_questions(exclude, encoding),
    )
    for path in paths:
        read_source(path, findings, language.unstress, encoding)

    sections = {name: usable.filter_list(name, listed) for name, listed in findings.lists.items()}
    if findings.analyses:
        if not findings.analyses.total() and vectors is None:
            raise InputError(
                "three columns are read as UniMorph, which has no frequencies; add `vectors`, or a "
                "treebank. For a list of pairs, keep its two columns alone."
            )
        analyses = _common_readings(findings.analyses)
        for name in dict.fromkeys(rule.section for rule in language.rules):
            rules = [rule for rule in language.rules if rule.section == name]
            listed = usable.filter_list(name, [pair for rule in rules for pair in rule.pairs])
            found = _distinct([*listed, *usable.rank(rules, analyses)])
            sections[name] = [*sections.get(name, []), *found[: max(pairs, len(listed))]]
    for name in [name for name, found in sections.items() if len(found) < 2]:
        logger.warning("Section %s is left out: it has fewer than two pairs.", name)
        del sections[name]
    if not sections:
        raise InputError("no section has two pairs; check that `relations` fits the sources' tags.")
    return QuestionSet(sections, ordered)


class _PairFilter:
    """Knows which pairs can be asked about, and which are the most frequent."""

    def __init__(self, vectors: Vectors | None, excluded: Sections) -> None:
        self._vectors = vectors
        self._excluded = {
            frozenset(map(fold, pair))
            for questions in excluded.values()
            for question in questions
            for pair in (question[:2], question[2:])
        }

    def _fault(self, pair: WordPair) -> str | None:
        words = frozenset(map(fold, pair))
        if len(words) < 2 or any(word.split() != [word] for word in pair):
            return "a phrase or one word twice"
        if words in self._excluded:
            return "excluded"
        if self._vectors is not None and not all(word in self._vectors for word in pair):
            return "without a vector"
        return None

    def filter_list(self, section: str, pairs: Sequence[WordPair]) -> list[WordPair]:
        """Keep the usable pairs of a list in their order, and report the others."""
        faults = {pair: self._fault(pair) for pair in pairs}
        counts = Counter(filter(None, faults.values())) + Counter(repeated=len(pairs) - len(faults))
        if counts:
            reasons = ", ".join(f"{fault} ({count})" for fault, count in counts.items())
            logger.warning("Section %s: listed pairs left out: %s.", section, reasons)
        usable = [pair for pair, fault in faults.items() if not fault]
        require_range(f"The number of pairs in {section}", len(usable), 0, MAX_PAIRS)
        return usable

    def rank(self, rules: Sequence[Rule], counts: Counter[Analysis]) -> list[WordPair]:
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


def _distinct(pairs: Iterable[WordPair]) -> list[WordPair]:
    """Use each word once: a question whose answer stands in it could never be answered."""
    used: set[str] = set()
    kept = []
    for pair in pairs:
        if used.isdisjoint(map(fold, pair)):
            used.update(map(fold, pair))
            kept.append(pair)
    return kept
